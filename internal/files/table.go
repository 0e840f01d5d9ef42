package files

import (
	"errors"
	"io"
	"slices"
)

// readTable reads the lines of a text or a sheet. How to split them, and which column
// holds the codes, is decided from a sample at the start.
func (f file) readTable(lines *lineReader) error {
	first, _ := lines.peek(0)
	if own, ok := ownLayout(first, f.Options); ok {
		return f.readOwnTable(lines, own)
	}
	exported := slices.ContainsFunc(lines.sample(), line.isExportFilter)
	entriesBefore := f.entries
	// A sample with no code in it says nothing about the lines below, so those
	// get a sample of their own.
	for sample := lines.sample(); len(sample) > 0; sample = lines.sample() {
		best := chooseSeparator(sample, f.Parser)
		if best.known == 0 && !slices.ContainsFunc(sample, line.looksLikeCode) {
			if f.skipWithoutCodes {
				lines.ahead = nil
				continue
			}
			// A single line that is not a code is rejected with its cause. If the whole file has several
			// lines and nothing like a code, the user probably gave the wrong file.
			if len(best.columns) == 0 && len(sample) > 1 && f.entries == entriesBefore && errors.Is(lines.err, io.EOF) {
				return errNoCodesInFile
			}
		}
		if exported && f.Column == 0 {
			f.Column = exportColumn(sample, best.separator)
		}
		layout, err := best.layout(f.Options)
		if err != nil {
			return err
		}
		top := headings{layout: layout}
		for row := range lines.rows(layout.separator) {
			entry := layout.entry(row)
			if top.skip(row, entry) {
				continue
			}
			if err := f.emit(entry); err != nil {
				return err
			}
			if !layout.hasCodes && row.number >= sample[len(sample)-1].number {
				break
			}
		}
	}
	return lines.failure()
}

// exportColumn finds the codes of the registry's export by their heading, since other
// columns hold parent and child codes.
func exportColumn(sample []line, separator string) int {
	lines := lineReader{ahead: sample, err: io.EOF}
	for row := range lines.rows(separator) {
		if i := slices.Index(row.cells, "Код"); i >= 0 {
			return i + 1
		}
	}
	return 1
}
