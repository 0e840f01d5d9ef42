package files

import "regexp"

// noCodeText is what people and programs write in place of a code, for goods that have none.
var noCodeText = regexp.MustCompile(`(?i)^[<(\[]?([-‐‑‒–—―−_ ]*|нет( (кода|км|маркировки|данных))?|н/д|б/[кмн]|без (кода|км|маркировки)|` +
	`не ?(маркируется|маркирован(о|ный)?|подлежит маркировке|указано?|задано?|заполнено?|требуется)|отсутствует|пусто|пустое значение|` +
	`no( code)?|none|n/a|null|\\N)[>)\]]?$`)

// lacksCode reports whether a row of a stock table has no code, and nothing that may be left of one.
func (l layout) lacksCode(r row) bool {
	return l.listsStock && noCodeText.MatchString(readable(r.cell(l.column))) && !r.showsCode(l.parser)
}

// uncodedStart returns the sample and the layout of a stock table whose first rows all lack a code.
// Only the header can then say where the codes will be.
func (f file) uncodedStart(lines []line) (splitSample, layout, bool) {
	h := f.likeliestHeader(lines)
	if h.filled() < 2 {
		return splitSample{}, layout{}, false
	}
	sample := trySeparator(lines, h.separator, f.Parser)
	for i, name := range h.cells {
		isChosen := i+1 == f.chosen.codes
		isNamed := f.chosen.codes == 0 && namesMarkingCodes(name)
		l := layout{parser: f.Parser, separator: h.separator, column: i, width: h.width(), hasCodes: true, listsStock: true}
		if (isChosen || isNamed) && l.hasOnlyUncodedRows(sample, h.number) {
			return sample, l, true
		}
	}
	return splitSample{}, layout{}, false
}

// hasOnlyUncodedRows reports whether there are rows below the header, and all lack a code.
func (l layout) hasOnlyUncodedRows(sample splitSample, headerLine int) (found bool) {
	for r := range sample.eachRow() {
		if r.number <= headerLine || l.isSubtotal(r) {
			continue
		}
		if !l.lacksCode(r) {
			return false
		}
		found = true
	}
	return found
}
