package files

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// passedLines are lines with no codes. They get one message together, and not a rejection each.
type passedLines struct {
	first, last int
	// cause is why the first cell that looks like a code was rejected. It may be a product's bar code, for example.
	cause     error
	causeLine int

	endsInHeader bool
}

func (p *passedLines) add(lines []line, sample splitSample, parser cis.Parser) {
	p.first = cmp.Or(p.first, lines[0].number)
	p.last = lines[len(lines)-1].number
	p.endsInHeader = sample.endsInHeader()
	for row := range sample.eachRow() {
		for _, cell := range row.cells {
			if p.cause != nil {
				return
			}
			if damagedCode.MatchString(cell) && !isOtherText(cell) && !row.has(detailsWord) {
				_, p.cause = parser.Parse(cell)
				p.causeLine = row.number
			}
		}
	}
}

// rejectPassed gives the passed lines their one rejection, and forgets them.
func (f file) rejectPassed(p *passedLines) error {
	if p.first == 0 {
		return nil
	}
	entry := Entry{Line: p.first, Err: message.New("no_codes_to_line", "no marking codes from here to line %d", p.last)}
	entry.MoreLines = p.last - p.first
	*p = passedLines{}
	return f.emit(entry)
}

// isHopeless reports whether a sample with no sign of a known shape should get one rejection for all its lines.
// A long sample does if under a tenth of its rows may be codes. A short one does only if it follows
// such lines, or is the whole file and has nothing like a code. Otherwise each line gets its own cause.
func (r splitSample) isHopeless(wholeFile, followsPassed bool) bool {
	const fewRows = 20
	possible := 0
	for _, c := range r.columns {
		possible = max(possible, len(c.widths))
	}
	if r.rows > fewRows {
		return 10*possible < r.rows
	}
	return followsPassed || wholeFile && len(r.columns) == 0 && r.rows > 1
}

// isListOfUnrecognized reports whether the sample has codes of no known shape, and most of them hold a number.
// One of several members or sheets needs that, or a column that is headed as codes, since it may hold any text.
func (r splitSample) isListOfUnrecognized() bool {
	return r.isPlainList() && 2*r.bestColumn().numbered > r.rows
}

// endsInHeader reports whether the sample has no codes, and its last row names a column of them.
func (r splitSample) endsInHeader() (found bool) {
	for row := range r.eachRow() {
		found = row.namesCodes() && !strings.ContainsFunc(row.cell(0), unicode.IsDigit)
	}
	return found && !r.showsCodes && len(r.bestColumn().widths) == 0
}

// explain returns the error for a file that has nothing but these lines.
func (p *passedLines) explain() error {
	switch {
	case p.endsInHeader:
		return errOnlyHeader
	case p.cause != nil:
		return fmt.Errorf("%w; line %d: %w", errNoCodesInFile, p.causeLine, p.cause)
	}
	return errNoCodesInFile
}
