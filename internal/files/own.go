package files

import (
	"cmp"
	"regexp"
)

// ownFormats are the CSV files that sverka itself writes. Each is recognised by the start of its
// header, in which the pattern's group is the separator.
var ownFormats = []struct {
	header *regexp.Regexp
	column int // of the codes, counted from 1
}{
	// an export, even if a spreadsheet saved it again
	{regexp.MustCompile(`^"?cis"?([\t;,|])"?lifecycle_num\b`), 1},
	// the report of a check
	{regexp.MustCompile(`^(?:Verdict;Why;Code|Решение;Причина;Код)(;)`), 3},
	// the report of a day's changes
	{regexp.MustCompile(`^(?:What happened;Code|Что произошло;Код)(;)`), 2},
	// discrepancies, or a stocktaking
	{regexp.MustCompile(`^(?:Place;(?:Why|What happened);Code|Место;(?:Причина|Что произошло);Код)(;)`), 3},
}

// ownLayout returns the layout of a file that sverka wrote, if the line is the header of one.
func (f file) ownLayout(first line) (layout, bool) {
	for _, format := range ownFormats {
		if match := format.header.FindStringSubmatch(first.text); match != nil {
			column := cmp.Or(f.chosen.codes, format.column) - 1
			return layout{parser: f.Parser, separator: match[1], column: column, bySverka: true}, true
		}
	}
	return layout{}, false
}

// readOwnTable reads the rows of a file that sverka wrote. Exports may have been joined, so a header may come again.
func (f file) readOwnTable(lines *lineReader, l layout) error {
	header, _ := lines.next()
	end := ending{fullRows: true}
	for row := range lines.rows(l.separator) {
		if row.text == header.text {
			continue
		}
		entries := []Entry{l.entry(row)}
		end.check(row, entries)
		// Sverka merges no cells: an empty place means that the code is in none.
		entries[0].Place = UnescapeFormula(readable(row.cellAt(f.chosen.place)))
		entries[0].Account = UnescapeFormula(readable(row.cellAt(f.chosen.account)))
		if err := f.emitAll(entries); err != nil {
			return err
		}
	}
	return lines.failure()
}
