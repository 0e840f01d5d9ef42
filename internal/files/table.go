package files

import (
	"errors"
	"io"
	"slices"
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
	if err := wrappedJSON(lines.sample()); err != nil {
		return err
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
		if f.Column == 0 && best.hasUnclearCodes() {
			best = chooseSeparator(lines.sampleOf(longSample*sampleLines, longSample*sampleBytes), f.Options)
		}
		wholeFile := f.entries == entriesBefore && errors.Is(lines.err, io.EOF)
		switch {
		case f.hasNoCodes(best, wholeFile, passed.first > 0):
			passed.add(best.lines, best, f.Parser)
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
	}
	return passed.explain()
}

// hasNoCodes reports whether the lines of a sample are to be passed over together.
func (f file) hasNoCodes(sample splitSample, wholeFile, followsPassed bool) bool {
	switch {
	case sample.showsCodes:
		return false
	case f.skipWithoutCodes && !sample.hasNamedColumn() && !sample.isListOfUnrecognized():
		return true
	case f.Column == 0 && !sample.saysCodes(), wholeFile && sample.endsInHeader():
		return true
	}
	return sample.isHopeless(wholeFile, followsPassed)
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
	headerLine := findHeader(layout, sample)
	layout.usual = findUsualRow(layout, sample, headerLine)
	var (
		onlyCodes = exported || f.OnlyCodes
		top       = headings{layout: layout, headerLine: headerLine, onlyCodes: onlyCodes}
		bottom    = footer{layout: layout, hasHeader: headerLine > 0, onlyCodes: onlyCodes}
		end       = ending{fullRows: onlyCodes}
		others    = newOtherColumns(layout, sample, f.Column > 0)
		entries   []Entry
	)
	for row := range lines.rows(layout.separator) {
		row = layout.mend(row)
		entries = layout.appendEntries(entries[:0], row)
		switch {
		case exported && entries[0].Err != nil && exportErrors.MatchString(row.text):
			return exportError(lines.sample())
		case top.skip(row, entries[0]):
			others.readHeading(row)
			end.cells = len(row.cells)
			continue
		case !exported:
			entries = others.read(row, entries)
		}
		top.note(f)
		end.check(row, entries)
		for i := range entries {
			entries[i].Place = f.placeIn(row)
		}
		if len(entries) == 1 && bottom.hold(row, entries[0]) {
			continue
		}
		if err := f.emitAll(bottom.release()); err != nil {
			return err
		}
		if err := f.emitAll(entries); err != nil {
			return err
		}
		if !layout.hasCodes && row.number >= sample.lines[len(sample.lines)-1].number {
			break
		}
	}
	top.note(f)
	bottom.note(f)
	return others.report(f)
}

func (f file) emitAll(entries []Entry) error {
	for _, entry := range entries {
		if err := f.emit(entry); err != nil {
			return err
		}
	}
	return nil
}

// placeIn returns the text in the row's column of places.
func (f file) placeIn(r row) string {
	if f.PlaceColumn <= 0 {
		return ""
	}
	return readable(r.cell(f.PlaceColumn - 1))
}
