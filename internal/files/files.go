// Package files reads marking codes from the text files that people have:
// plain lists, the ordering station's files, tables saved by Excel and the
// registry's export.
//
// It streams, in constant memory. How to split a line and which column holds
// the codes is decided from a sample at the start of the file, by what the
// cells hold. Apart from empty rows and the headings above the first code,
// every row comes out, either as a code or as a rejection.
package files

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"sverka/internal/cis"
)

// Options say how to read a file. The zero value suits most.
type Options struct {
	Parser cis.Parser
	// Column is the column that holds the codes, counted from 1. With 0 it is
	// found from the content.
	Column int
}

// An Entry is one row of a file: a code, or a rejection if Err is set.
type Entry struct {
	File string // its name, where a reader of several files sets it
	Line int    // counted from 1
	Code cis.Code
	Text string // of a rejection only, and already redacted
	Err  error  // why the row is rejected
}

// Read returns the entries of a file in order, duplicates included. An error
// in the second place ends the file, and may come after some entries. The
// sequence consumes r, so it can be ranged over only once.
func Read(r io.Reader, opts Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		err := read(r, opts, func(e Entry) bool { return yield(e, nil) })
		if err != nil && !errors.Is(err, io.EOF) {
			yield(Entry{}, err)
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

func read(r io.Reader, opts Options, yield func(Entry) bool) error {
	if opts.Column < 0 {
		return fmt.Errorf("--column counts from 1, got %d", opts.Column)
	}
	text, err := decode(r)
	if err != nil {
		return err
	}
	lines := &lineReader{text: text}
	if opts.Column == 0 && slices.ContainsFunc(lines.sample(), line.isExportFilter) {
		opts.Column = 1 // the other columns hold parent and child codes
	}
	// A sample with no code in it says nothing about the lines below, so those
	// get a sample of their own.
	for sample := lines.sample(); len(sample) > 0; sample = lines.sample() {
		layout, err := chooseLayout(sample, opts)
		if err != nil {
			return err
		}
		top := headings{layout: layout}
		for row := range lines.rows(layout.separator) {
			entry := layout.entry(row)
			if top.skip(row, entry) {
				continue
			}
			if !yield(entry) {
				return nil
			}
			if !layout.hasCodes && row.number >= sample[len(sample)-1].number {
				break
			}
		}
	}
	return lines.err
}
