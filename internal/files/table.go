package files

import (
	"errors"
	"io"
	"slices"
)

// readTable reads the lines of a text or a sheet. How to split them, and which column
// holds the codes, is decided from a sample at the start.
func (f file) readTable(lines *lineReader) error {
	if f.Column == 0 && slices.ContainsFunc(lines.sample(), line.isExportFilter) {
		f.Column = 1 // the other columns hold parent and child codes
	}
	// A sample with no code in it says nothing about the lines below, so those
	// get a sample of their own.
	for sample := lines.sample(); len(sample) > 0; sample = lines.sample() {
		best := chooseReading(sample, f.Parser)
		if f.picky && best.known == 0 && !slices.ContainsFunc(sample, line.meantAsCode) {
			lines.ahead = nil
			continue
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
	if errors.Is(lines.err, io.EOF) {
		return nil
	}
	return lines.err
}
