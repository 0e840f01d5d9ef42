// Package files reads marking codes from the files that people have: lists, tables as
// text or workbooks, JSON, delivery documents, and zip archives of these.
//
// It streams, and decides by what a file holds, never by its name. Every row is returned as a
// code or as a rejection, except empty rows, a header, and the text above and below a table, which gets a note.
// Codes of a known shape that are left unread get a rejection too.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// Options say how to read a file. The zero value suits most files.
type Options struct {
	// Name is the file's name. It is copied to each Entry.
	Name   string
	Parser cis.Parser
	// Column is the column that holds the codes. If it is not given, it is found from the content.
	Column Column
	// PlaceColumn and AccountColumn, if given, name each code's place and its company.
	PlaceColumn, AccountColumn Column
	// Stock says that a table lists stock, in which some goods have no code. Such a row gives an entry
	// with NoCode, and not a rejection. Rows of totals and repeated headers give no entry.
	Stock bool
	// CheckFilter, if set, is given the first line of an export of the registry. Its error ends the file.
	CheckFilter func(line string) error
	// OnlyCodes says that a program wrote the file, so each row below the header is whole and has a code.
	OnlyCodes bool
	// AllGoods adds an entry with neither a code nor an error for each line of goods that has no codes.
	AllGoods bool
	// MaxUnpacked is the size in bytes that an archive or a workbook may unpack to; 4 GiB by default.
	MaxUnpacked int64
	// Skipped, if set, is called for each part that is skipped: a sheet, a file in an archive,
	// a column, or the rows above or below a table.
	Skipped func(note *message.Message)
}

// An Entry is a code and where it stands in its file, or a rejection if Err is set.
type Entry struct {
	File  string // with the member's name, in an archive
	Sheet string
	Line  int // the number of the line, the sheet's row or the line of goods, from 1
	Code  cis.Code
	Text  string // the rejected text, after cis.Redact
	Err   error  // why the row is rejected
	// Cut is set on a rejection if the file seems to be cut short there.
	Cut bool
	// MoreLines counts the lines after Line that the same rejection stands for.
	MoreLines int
	// Place is the text in Options.PlaceColumn. An empty cell takes the text above it.
	Place string
	// Account is the same for Options.AccountColumn.
	Account string
	// NoCode is set for a row of stock that has no code. The entry then has neither Code nor Err.
	NoCode bool
	// Warning says what is odd about a code that was accepted.
	Warning error

	// Goods is set in a delivery document. Its fields are complete only after its last entry has been returned.
	Goods *Goods
	// Box is set where the document names the code as a transport package.
	Box bool
	// Miswritten is set where the document gives the code with brackets, a tail or an encoding.
	Miswritten bool
	// Given is the text as it stands. It may hold a crypto tail, so it must be neither stored nor shown.
	Given string
}

// Typed returns the code as known.Records.Choose takes it.
func (e Entry) Typed() string { return e.Code.AsTyped(e.Given) }

// newEntry returns the code in text, or its rejection.
func newEntry(p cis.Parser, line int, text string) Entry {
	code, err := p.Parse(text)
	if err != nil {
		return Entry{Line: line, Text: cis.Redact(text), Err: err, Given: text}
	}
	return Entry{Line: line, Code: code, Given: text}
}

var errOddShape = message.New("odd_shape", "it has no known shape, unlike the other codes: it may be a typo, or no code at all")

// withWarning sets the warning. amongKnown says that the codes around the entry have known shapes.
func (e Entry) withWarning(amongKnown bool) Entry {
	e.Warning = e.Code.Doubt()
	if amongKnown && e.isUnrecognized() {
		e.Warning = errOddShape
	}
	return e
}

func (e Entry) isUnrecognized() bool { return e.Code.CIS != "" && e.Code.Shape == cis.Unrecognized }

// Where says where the entry is in its file.
func (e Entry) Where() string {
	switch {
	case e.Line == 0 && e.Sheet != "":
		return e.File + ", sheet " + e.Sheet
	case e.Line == 0:
		return e.File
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
		if err := opts.validateColumns(); err != nil {
			yield(Entry{}, err)
			return
		}
		opts.MaxUnpacked = cmp.Or(opts.MaxUnpacked, 4<<30)
		f := file{Options: opts, readState: &readState{ctx: ctx, yield: yield}}
		err := f.read(r)
		if f.emptyExport && f.entries == 0 && (err == nil || errors.Is(err, errNoCodesInFile)) {
			err = ErrEmptyExport
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Entry{}, cmp.Or(ctx.Err(), err)) // An interrupted read may look like a damaged file.
		}
	}
}

// errStopped means that the caller wants no more entries.
var errStopped = errors.New("the caller stopped reading")

// file is what is being read: the given file, a member of an archive in it, or a sheet.
type file struct {
	Options
	*readState
	sheet  string
	chosen chosenColumns // of the table that is being read
	depth  int           // the number of archives that contain it
	// skipWithoutCodes is set for one of several members or sheets, which may hold any text.
	// It is skipped if it has no codes.
	skipWithoutCodes bool
	// expectsKnownShapes is set where a code of no known shape is likely to be a mistake.
	expectsKnownShapes bool
}

// readState is the state of one call of Read. All sheets and archive members share it.
type readState struct {
	ctx         context.Context
	yield       func(Entry, error) bool
	entries     int
	members     int
	unpacked    int64
	hasGoods    bool
	emptyExport bool // some part said that the registry found no codes
}

func (f file) emit(e Entry) error {
	f.entries++
	e.File = f.Name
	e.Sheet = f.sheet
	if !f.yield(e.withWarning(f.expectsKnownShapes), nil) {
		return errStopped
	}
	return nil
}

// readOnePart reads one of several members or sheets. It starts again if the part turns out to have codes after all.
func (f file) readOnePart(read func(file) error) error {
	err := read(f)
	if errors.Is(err, errReadAgain) {
		f.skipWithoutCodes = false
		return read(f)
	}
	return err
}

// skip notes that a line is passed over, or with line 0 the whole file or sheet.
func (f file) skip(line int, why error) {
	if f.Skipped == nil {
		return
	}
	where := Entry{File: f.Name, Sheet: f.sheet, Line: line}.Where()
	note := message.New("skipped", "skipped %s: %w", strings.TrimPrefix(where, ", "), why)
	// The parameters go into translations, so they have no English words.
	note.Params = []string{strings.Trim(f.Name+" · "+f.sheet, " ·")}
	if line > 0 {
		note.Code = "skipped_line"
		note.Params = append(note.Params, strconv.Itoa(line))
	}
	f.Skipped(note)
}

// countUnpacked counts bytes against the limit, before they are read.
func (f file) countUnpacked(size uint64) error {
	if size > uint64(f.MaxUnpacked-f.unpacked) {
		return message.New("unpacks_too_large", "it unpacks to over %d MiB: split it into smaller files", f.MaxUnpacked>>20)
	}
	f.unpacked += int64(size)
	return f.ctx.Err()
}
