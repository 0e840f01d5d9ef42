package files

import (
	"cmp"
	"errors"
	"io"
	"slices"
)

// errReadAgain means that a part of the file was passed over for having no codes, and codes came later.
var errReadAgain = errors.New("read it again, and skip nothing")

// readTable reads the lines of a text or a sheet. How to split them, and which column
// holds the codes, is decided from a sample at the start.
func (f file) readTable(lines *lineReader) error {
	first, hasLines := lines.peek(0)
	if !hasLines {
		return lines.failure()
	}
	var nameErr error
	f.chosen, nameErr = f.chooseColumns(lines.sample())
	if nameErr != nil {
		return f.failUnlessSkipped(lines, nameErr)
	}
	if f.Column.isName() {
		f.skipWithoutCodes = false // The part has the column, so it is meant.
	}
	if own, ok := f.ownLayout(first); ok {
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
	if f.Stock && !exported {
		if sample, l, ok := f.uncodedStart(lines.sample()); ok {
			return cmp.Or(f.readRows(lines, sample, l, false), lines.failure())
		}
	}
	return f.readSamples(lines, exported)
}

// failUnlessSkipped returns the error about a column's name, except for one of several parts that has no codes.
func (f file) failUnlessSkipped(lines *lineReader, nameErr error) error {
	if !f.skipWithoutCodes {
		return nameErr
	}
	for sample := lines.sample(); len(sample) > 0; sample = lines.sample() {
		if !f.hasNoCodes(f.chooseSeparator(sample), false, true) {
			return nameErr
		}
		lines.ahead = nil
	}
	return lines.failure()
}

// readSamples reads a table from the first sample that has codes.
func (f file) readSamples(lines *lineReader, exported bool) error {
	entriesBefore := f.entries
	// A sample with no code in it says nothing about the lines below, so those get a sample of their own.
	var passed passedLines
	for sample := lines.sample(); len(sample) > 0; sample = lines.sample() {
		best := f.chooseSeparator(sample)
		if f.chosen.codes == 0 && best.hasUnclearCodes() {
			best = f.chooseSeparator(lines.sampleOf(longSample*sampleLines, longSample*sampleBytes))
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
		layout, err := f.layoutOf(best, exported)
		if err != nil {
			return err
		}
		if err := f.readRows(lines, best, layout, exported); err != nil {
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
	case f.chosen.codes == 0 && !sample.saysCodes(), wholeFile && sample.endsInHeader():
		return true
	}
	return sample.isHopeless(wholeFile, followsPassed)
}

func (f file) layoutOf(sample splitSample, exported bool) (layout, error) {
	if exported {
		return sample.layout(f.Parser, cmp.Or(f.chosen.codes, exportColumn(sample)))
	}
	l, err := sample.layout(f.Parser, f.chosen.codes)
	l.listsStock = f.Stock && l.hasCodes
	return l, err
}

// readRows reads rows with the sample's layout. If the sample has a code, it reads to the end of
// the file. Otherwise it reads only the sample's rows.
func (f file) readRows(lines *lineReader, sample splitSample, layout layout, exported bool) error {
	f.expectsKnownShapes = 2*sample.known > sample.rows
	headerLine := max(findHeader(layout, sample), f.chosen.headerLine)
	layout.usual = findUsualRow(layout, sample, headerLine)
	var (
		onlyCodes = exported || f.OnlyCodes
		top       = headings{layout: layout, headerLine: headerLine, onlyCodes: onlyCodes}
		bottom    = footer{layout: layout, hasHeader: headerLine > 0, onlyCodes: onlyCodes}
		end       = ending{fullRows: onlyCodes}
		others    = newOtherColumns(layout, sample, f.chosen.codes > 0)
		stock     = newStockTable(layout, others, f.chosen, headerLine)
		entries   []Entry
	)
	if err := stock.refuseGrouped(sample); err != nil {
		return err
	}
	for row := range lines.rows(layout.separator) {
		row = layout.mend(row)
		entries = layout.appendEntries(entries[:0], row)
		switch {
		case exported && entries[0].Err != nil && exportErrors.MatchString(row.text):
			return exportError(lines.sample())
		case !stock.isUncodedGoods(row) && top.skip(row, entries[0]):
			stock.readHeading(row)
			others.readHeading(row)
			end.cells = len(row.cells)
			continue
		case !exported:
			entries = others.read(row, entries)
		}
		top.note(f)
		end.check(row, entries)
		entries = stock.read(row, entries)
		if len(entries) == 0 || len(entries) == 1 && bottom.hold(row, entries[0]) {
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
