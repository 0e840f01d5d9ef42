package files

import (
	"cmp"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// passedLines are lines with no codes. They get one message together, and not a rejection each.
type passedLines struct {
	first, last int
	// cause is why the first cell that looks like a code was rejected. It may be a product's bar code, for example.
	cause     error
	causeLine int
}

func (p *passedLines) add(lines []line, sample splitSample, parser cis.Parser) {
	p.first = cmp.Or(p.first, lines[0].number)
	p.last = lines[len(lines)-1].number
	for row := range sample.eachRow() {
		for _, cell := range row.cells {
			if p.cause != nil {
				return
			}
			if damagedCode.MatchString(cell) {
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

// isListOfUnrecognized reports whether the sample is a plain list of codes of no known shape. The lines
// of a signature in base64 would be accepted as such codes too, but few of them hold a number.
func (r splitSample) isListOfUnrecognized() bool {
	return r.multiCellRows == 0 && r.columns[0] != nil && 2*r.columns[0].numbered > r.rows
}
