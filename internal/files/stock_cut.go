package files

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// codeStart is the first characters of a code, or only the quote that opens it.
var codeStart = regexp.MustCompile(`^("|"?\(?\d+\)?)$`)

// A rowAbove is what is kept of the previous row of goods.
type rowAbove struct {
	text    string
	cells   int
	hasCode bool
}

// isCut reports whether a row of goods is the last of a file that is cut short. An empty cell is no
// fault in a stock table, so the row is compared with those above. A cut inside a code is found by ending.
func (t *stockTable) isCut(r row, e Entry) bool {
	if !r.unended {
		return false
	}
	lacksCells := len(r.cells) < t.above.cells
	if e.Err == nil {
		return t.place.isCut(r, lacksCells) || t.account.isCut(r, lacksCells)
	}
	if lacksCells {
		return true
	}
	endsAtCode := len(r.cells) == t.layout.column+1
	startsAsAbove := t.above.hasCode && strings.HasPrefix(t.above.text, r.text)
	return endsAtCode && (startsAsAbove || codeStart.MatchString(r.cell(t.layout.column)))
}

// isCut reports whether a last line with no line break ends before the column's text, or inside it.
func (c *mergedColumn) isCut(r row, lacksCells bool) bool {
	if c.number == 0 || len(r.cells) > c.number {
		return false
	}
	if lacksCells && c.emptyCells == 0 {
		return true
	}
	cell := r.cell(c.number - 1)
	if cell == "" {
		return c.emptyCells == 0 && c.filledCells > 1
	}
	hasOpenQuote := strings.HasPrefix(cell, `"`) && strings.Count(r.text, `"`)%2 == 1
	rest, isStart := strings.CutPrefix(c.cell, cell)
	next, _ := utf8.DecodeRuneInString(rest)
	endsInsideWord := rest != "" && (unicode.IsLetter(next) || next == utf8.RuneError)
	return hasOpenQuote || isStart && endsInsideWord
}
