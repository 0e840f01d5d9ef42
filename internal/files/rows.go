package files

import (
	"iter"
	"slices"
	"strings"

	"sverka/internal/code/cis"
)

const (
	separators = "\t;,|" // in order of preference
	wholeLines = "\n"    // the separator that leaves lines whole, because no line contains it

	// maxCellLines bounds the search for the end of a cell with line breaks. Lines of codes do not count.
	maxCellLines = 16
)

// A row is a line split into cells.
type row struct {
	line
	cells []string
}

func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

// cellAt returns the cell of a column that is counted from 1, or "" for 0.
func (r row) cellAt(number int) string {
	if number == 0 {
		return ""
	}
	return r.cell(number - 1)
}

// firstCells returns the cells that may hold codes.
func (r row) firstCells() []string { return r.cells[:min(len(r.cells), maxColumns)] }

// filled counts the cells that are not empty.
func (r row) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// width counts the cells up to the last that is not empty.
func (r row) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// rows consumes lines as rows. A row's cells are valid until the next row.
func (r *lineReader) rows(separator string) iter.Seq[row] {
	return func(yield func(row) bool) {
		var cells []string
		for l, ok := r.next(); ok; l, ok = r.next() {
			cells = append(cells[:0], l.cells...)
			if !l.tooLong && l.cells == nil {
				var q quoting
				cells, q = split(cells, l.text, separator)
				if q == unclosed {
					cells = r.continueRow(cells, l.text, separator)
				}
			}
			if !yield(row{l, cells}) {
				return
			}
		}
	}
}

// continueRow extends a row whose quote is left open over the following lines,
// if that is clearly a cell with line breaks. Otherwise the quote is just text:
// no line is consumed and cells comes back as it is.
func (r *lineReader) continueRow(cells []string, text, separator string) []string {
	whole := []byte(text)
	counted := 1
	for i := 0; counted < maxCellLines; i++ {
		l, ok := r.peek(i)
		if !ok || l.tooLong || len(whole)+len(l.text) > maxLineBytes {
			break
		}
		whole = append(whole, '\n')
		whole = append(whole, l.text...)
		if cis.MayHoldCode(l.text) && !strings.Contains(strings.ReplaceAll(l.text, `""`, ""), `"`) {
			continue
		}
		counted++
		joined, q := split(nil, string(whole), separator)
		if q == unclosed {
			continue
		}
		if q == stray || containsRows(joined, separator) {
			break
		}
		r.ahead = r.ahead[i+1:]
		return joined
	}
	return cells
}

// containsRows reports whether a cell with line breaks holds as many separators
// as a row does, or anything like a code. A cell of nothing but whole codes holds no rows.
func containsRows(cells []string, separator string) bool {
	for _, cell := range cells {
		if !strings.Contains(cell, "\n") || hasOnlyCodes(cell, separator) {
			continue
		}
		parts := strings.Split(strings.ReplaceAll(cell, "\n", separator), separator)
		if strings.Count(cell, separator) >= len(cells)-1 || slices.ContainsFunc(parts, isLikeCode) {
			return true
		}
	}
	return false
}

func isLikeCode(text string) bool {
	_, err := cis.Parser{}.Parse(text)
	return err == nil || damagedCode.MatchString(text)
}

// hasOnlyCodes reports whether each line of a cell is codes of a known shape, with no separator after them.
func hasOnlyCodes(cell, separator string) bool {
	texts := cis.Parser{}.Split(cell)
	if len(texts) <= strings.Count(cell, "\n") {
		return false
	}
	for _, text := range texts {
		code, _ := cis.Parser{}.Parse(text)
		afterCode := text[min(len(code.CIS), len(text)):]
		if !code.Shape.Known() || strings.Contains(afterCode, separator) {
			return false
		}
	}
	return true
}

// quoting tells how well the quotes in a line or a cell pair up, from best to worst.
type quoting int

const (
	paired   quoting = iota
	stray            // a quoted cell goes on after its closing quote
	unclosed         // a quoted cell has no closing quote
)

// split appends the cells of text to cells. Unlike encoding/csv it takes a
// quote that does not wrap a whole cell as text: serials hold quotes, and not
// every program that writes them escapes them.
func split(cells []string, text, separator string) ([]string, quoting) {
	worst := paired
	for more := true; more; {
		var cell string
		// ="…" is how a cell is kept from turning into a number in Excel.
		body, quoted := strings.CutPrefix(strings.TrimPrefix(strings.TrimLeft(text, " \ufeff"), "="), `"`)
		if quoted {
			value, rest, q := unquote(body, separator)
			worst = max(worst, q)
			if q == paired {
				cells = append(cells, strings.TrimSpace(value))
				text, more = strings.CutPrefix(rest, separator)
				continue
			}
		}
		cell, text, more = strings.Cut(text, separator)
		cells = append(cells, strings.TrimSpace(cell))
	}
	return cells, worst
}

// unquote reads a cell from just after its opening quote.
func unquote(body, separator string) (value, rest string, q quoting) {
	rest = body
	for {
		_, afterQuote, closed := strings.Cut(rest, `"`)
		if !closed {
			return "", "", unclosed
		}
		var isDoubled bool
		rest, isDoubled = strings.CutPrefix(afterQuote, `"`)
		if !isDoubled {
			break
		}
	}
	value = body[:len(body)-len(rest)-1]
	rest = strings.TrimLeft(rest, " ")
	if rest != "" && !strings.HasPrefix(rest, separator) {
		return "", "", stray
	}
	return strings.ReplaceAll(value, `""`, `"`), rest, paired
}
