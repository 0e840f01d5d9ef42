package files

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// errReadAgain means that a part of the file was passed over for having no codes, and codes came later.
var errReadAgain = errors.New("read it again, and skip nothing")

// readTable reads the lines of a text or a sheet. How to split them, and which column
// holds the codes, is decided from a sample at the start.
func (f file) readTable(lines *lineReader) error {
	first, _ := lines.peek(0)
	if own, ok := ownLayout(first, f.Options); ok {
		return f.readOwnTable(lines, own)
	}
	exported := slices.ContainsFunc(lines.sample(), line.isExportStart)
	if exported {
		if hasCodes, err := f.startExport(lines); !hasCodes {
			return err
		}
	}
	entriesBefore := f.entries
	// A sample with no code in it says nothing about the lines below, so those get a sample of their own.
	var passed passedLines
	for sample := lines.sample(); len(sample) > 0; sample = lines.sample() {
		best := chooseSeparator(sample, f.Options)
		wholeFile := f.entries == entriesBefore && errors.Is(lines.err, io.EOF)
		switch {
		case f.skipWithoutCodes && !best.showsCodes && !best.isListOfUnrecognized(),
			!best.showsCodes && best.isHopeless(wholeFile, passed.first > 0):
			passed.add(sample, best, f.Parser)
			lines.ahead = nil
			continue
		case f.skipWithoutCodes && passed.first > 0:
			return errReadAgain
		}
		f.skipWithoutCodes = false
		if err := f.rejectPassed(&passed); err != nil {
			return err
		}
		if err := f.readRows(lines, best, exported); err != nil {
			return err
		}
	}
	if err := lines.failure(); err != nil {
		return err
	}
	switch {
	case passed.first == 0, f.skipWithoutCodes:
		return nil
	case f.entries > entriesBefore:
		return f.rejectPassed(&passed)
	case passed.cause != nil:
		return fmt.Errorf("%w; line %d: %w", errNoCodesInFile, passed.causeLine, passed.cause)
	}
	return errNoCodesInFile
}

// readRows reads rows with the sample's layout. If the sample has a code, it reads to the end of
// the file. Otherwise it reads only the sample's rows.
func (f file) readRows(lines *lineReader, sample splitSample, exported bool) error {
	if exported && f.Column == 0 {
		f.Column = exportColumn(sample)
	}
	layout, err := sample.layout(f.Options)
	if err != nil {
		return err
	}
	f.expectsKnownShapes = 2*sample.known > sample.rows
	var (
		top     = newHeadings(layout, sample)
		others  = newOtherColumns(layout, sample, f.Column > 0)
		entries []Entry
	)
	for row := range lines.rows(layout.separator) {
		entries = layout.appendEntries(entries[:0], row)
		switch {
		case exported && entries[0].Err != nil && exportErrors.MatchString(row.text):
			return exportError(lines.sample())
		case top.skip(row, entries[0]):
			others.readHeading(row)
			if top.mayBeMistypedCode(row) {
				f.skip(row.number, errTitle)
			}
			continue
		case entries[0].Err != nil && layout.isTotals(row) && lines.atEnd():
			f.skip(row.number, errTotals)
			continue
		case !exported:
			entries = others.read(row, entries)
		}
		for _, entry := range entries {
			entry.Place = f.placeIn(row)
			if err := f.emit(entry); err != nil {
				return err
			}
		}
		if !layout.hasCodes && row.number >= sample.lines[len(sample.lines)-1].number {
			break
		}
	}
	return others.report(f)
}

// placeIn returns the text in the row's column of places. Russian Excel saves it in windows-1251.
func (f file) placeIn(r row) string {
	if f.PlaceColumn <= 0 {
		return ""
	}
	place := r.cell(f.PlaceColumn - 1)
	if !utf8.ValidString(place) {
		place, _ = charmap.Windows1251.NewDecoder().String(place)
	}
	return place
}
