package files

import (
	"slices"
	"strings"
	"unicode"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// maxPieces is the most cells that one code is looked for in.
const maxPieces = 6

var errSplit = message.New("split_code", "a separator without quotes splits the code: quote it, or give one code per line")

// A usualRow is what a table's rows are like when no separator splits their code. Terminals
// write no quotes, and a serial may hold a comma or a semicolon.
type usualRow struct {
	cells, width int // 0 if the sample does not show them
	byHeader     bool
	lengths      map[int]bool // of the codes in such rows
}

// findUsualRow takes the header for the usual row, or else the shortest rows that have a code of a known shape.
func findUsualRow(l layout, sample splitSample, headerLine int) usualRow {
	usual := usualRow{lengths: map[int]bool{}}
	for r := range sample.eachRow() {
		if r.number == headerLine && r.filled() > 1 {
			usual = usualRow{cells: len(r.cells), width: r.width(), byHeader: true, lengths: map[int]bool{}}
		}
		code, _ := l.parser.Parse(r.cell(l.column))
		if !code.Shape.Known() {
			continue
		}
		if !usual.byHeader && (usual.cells == 0 || len(r.cells) < usual.cells) {
			usual = usualRow{cells: len(r.cells), lengths: map[int]bool{}}
		}
		if !usual.byHeader && len(r.cells) == usual.cells {
			usual.width = max(usual.width, r.width())
		}
		if !usual.isShorterThan(r) {
			usual.lengths[len(code.CIS)] = true
		}
	}
	return usual
}

func (u usualRow) isShorterThan(r row) bool { return len(r.cells) > u.cells || r.width() > u.width }

// joined returns the text of the cell of codes together with the next cells, and the code in it.
func (l layout) joined(r row, more int) (string, cis.Code) {
	text := strings.Join(r.cells[l.column:l.column+1+more], l.separator)
	code, _ := l.parser.Parse(text)
	return text, code
}

// mend returns the row with its code in one cell, if a separator has split the code and there is no doubt where it ends.
func (l layout) mend(r row) row {
	if !l.usual.isShorterThan(r) || l.separator != ";" && l.separator != "," {
		return r
	}
	piece, _ := l.parser.Parse(r.cell(l.column))
	mended := r
	found := 0
	for more := 1; more < min(maxPieces, len(r.cells)-l.column); more++ {
		text, whole := l.joined(r, more)
		if !whole.Shape.Known() || whole == piece || !strings.Contains(r.text, text) {
			continue
		}
		candidate := row{r.line, slices.Replace(slices.Clone(r.cells), l.column, l.column+1+more, text)}
		if l.usual.fits(candidate) && (!piece.Shape.Known() || l.usual.prefers(whole, piece)) {
			mended = candidate
			found++
		}
	}
	if found != 1 {
		return r
	}
	return mended
}

func (u usualRow) fits(r row) bool {
	if u.cells == 0 {
		return r.filled() > 1
	}
	return len(r.cells) == u.cells || r.width() == u.width
}

// prefers reports whether the whole is the code, although its first piece has a known shape too.
func (u usualRow) prefers(whole, piece cis.Code) bool {
	return u.lengths[len(whole.CIS)] && !u.lengths[len(piece.CIS)] || u.byHeader && goesOnInLetters(whole, piece)
}

// goesOnInLetters reports whether what follows the piece cannot be a price or a count.
func goesOnInLetters(whole, piece cis.Code) bool {
	return strings.ContainsFunc(strings.TrimPrefix(whole.CIS, piece.CIS), unicode.IsLetter)
}

// isSplitCode reports whether code is only the start of a code that continues in the next cells.
func (l layout) isSplitCode(r row, code cis.Code) bool {
	isSuspect := !code.Shape.Known() || r.width() > l.width || l.usual.byHeader && r.width() > l.usual.width
	if !isSuspect && !l.usual.isShorterThan(r) {
		return false
	}
	for more := 1; more < min(maxPieces, len(r.cells)-l.column); more++ {
		_, whole := l.joined(r, more)
		if whole.Shape.Known() && whole != code && (isSuspect || goesOnInLetters(whole, code)) {
			return true
		}
	}
	return false
}
