// Package files reads marking codes from the files that people have: lists, tables as
// text or workbooks, delivery documents, and zip archives of these.
//
// It streams, and decides by what a file holds, never by its name. Apart from empty rows and
// the headings above the first code, every row comes out, as a code or as a rejection.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"sverka/internal/code/cis"
)

// Options say how to read a file. The zero value suits most files.
type Options struct {
	// Name is the file's, for its entries.
	Name   string
	Parser cis.Parser
	// Column is the column that holds the codes, counted from 1. With 0 it is
	// found from the content.
	Column int
	// AllGoods adds an entry with neither a code nor an error for each line of goods that has no codes.
	AllGoods bool
	// MaxUnpacked is the size in bytes that an archive or a workbook may unpack to; 4 GiB by default.
	MaxUnpacked int64
	// Skipped, if set, is told of each member of an archive, and each sheet, that is left out.
	Skipped func(note string)
}

// An Entry is a code and its place, or a rejection if Err is set.
type Entry struct {
	File  string // with the member's name, in an archive
	Sheet string
	Line  int // of a text or a sheet, or of goods; counted from 1
	Code  cis.Code
	Text  string // of a rejection only, and already redacted
	Err   error  // why the row is rejected

	// Goods is set in a delivery document. Its fields are complete once its last entry has passed.
	Goods *Goods
	// Box is set where the document names the code as a transport package.
	Box bool
}

// Place says where the entry is in its file.
func (e Entry) Place() string {
	switch {
	case e.Goods != nil:
		return fmt.Sprintf("%s, line of goods %d", e.File, e.Line)
	case e.Sheet != "":
		return fmt.Sprintf("%s, sheet %s, row %d", e.File, e.Sheet, e.Line)
	}
	return fmt.Sprintf("%s, line %d", e.File, e.Line)
}

// Read returns the entries of a file in order, duplicates included. An error
// as the second value ends the file, and may come after some entries. The
// sequence consumes r, so it can be ranged over only once. When ctx ends, so does the
// reading, with ctx's error.
func Read(ctx context.Context, r io.Reader, opts Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		if opts.Column < 0 {
			yield(Entry{}, fmt.Errorf("--column counts from 1, got %d", opts.Column))
			return
		}
		opts.MaxUnpacked = cmp.Or(opts.MaxUnpacked, 4<<30)
		f := file{Options: opts, progress: &progress{ctx: ctx, yield: yield}}
		if err := f.read(r); err != nil && !errors.Is(err, errStopped) {
			yield(Entry{}, cmp.Or(ctx.Err(), err)) // An interrupted read may look like a damaged file.
		}
	}
}

// List returns an entry for each of texts, which are not a file: none is a heading or an empty row.
func List(texts []string, opts Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for i, text := range texts {
			entry := Entry{Line: i + 1}
			if entry.Code, entry.Err = opts.Parser.Parse(text); entry.Err != nil {
				entry.Text = cis.Redact(text)
			}
			if !yield(entry, nil) {
				return
			}
		}
	}
}

// errStopped means that the caller wants no more entries.
var errStopped = errors.New("the caller stopped reading")

// file is what is being read: the given file, a member of an archive in it, or a sheet.
type file struct {
	Options
	*progress
	sheet string
	depth int // of the archives around it
	// skipWithoutCodes is set for one of several members or sheets, which may hold any text.
	// It is skipped if it has no codes.
	skipWithoutCodes bool
}

// progress is shared by all the parts of the given file.
type progress struct {
	ctx      context.Context
	yield    func(Entry, error) bool
	entries  int
	members  int
	unpacked int64
	hasGoods bool
}

func (f file) emit(e Entry) error {
	f.entries++
	if e.File, e.Sheet = f.Name, f.sheet; !f.yield(e, nil) {
		return errStopped
	}
	return nil
}

func (f file) skip(part string, why error) {
	if f.Skipped != nil {
		f.Skipped(fmt.Sprintf("skipped %s: %v", part, why))
	}
}

// countUnpacked counts bytes against the limit, before they are read.
func (f file) countUnpacked(size uint64) error {
	if size > uint64(f.MaxUnpacked-f.unpacked) {
		return fmt.Errorf("it unpacks to over %d MiB: split it into smaller files", f.MaxUnpacked>>20)
	}
	f.unpacked += int64(size)
	return f.ctx.Err()
}
