package files

import (
	"slices"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

var errCut = message.New("cut_short",
	"the file seems to be cut short in this line: get it again, or end the line with Enter if the code is whole")

const (
	// sameStart is how many first characters codes of one kind have in common.
	sameStart = 4
	// manyCodes is how many codes show that a list has only longer ones.
	manyCodes = 10
)

// An ending finds out whether a file is cut short in its last line. What is left of a code
// there can be a well-formed code, so it is compared with the codes before it.
type ending struct {
	fullRows bool     // a program wrote the file, and gave each row all its cells
	recent   []string // the last codes, in no order
	codes    int
	cells    int // in the previous row
}

// check marks the last of a row's entries if the file is cut there. It must be given every row, in order.
func (n *ending) check(r row, entries []Entry) {
	for i := range entries {
		e := &entries[i]
		if r.unended && i == len(entries)-1 && n.isCut(r, *e) {
			e.Cut = true
		}
		switch {
		case e.Cut && e.Err == nil:
			*e = Entry{Line: e.Line, Text: cis.Redact(e.Code.CIS), Err: errCut, Cut: true}
		case e.Err == nil:
			n.remember(e.Code.CIS)
		}
	}
	n.cells = len(r.cells)
}

func (n *ending) remember(code string) {
	if len(n.recent) < sampleLines {
		n.recent = append(n.recent, code)
	}
	n.recent[n.codes%sampleLines] = code
	n.codes++
}

func (n *ending) isCut(r row, e Entry) bool {
	lacksCells := len(r.cells) < n.cells
	if lacksCells && n.fullRows {
		return true
	}
	if e.Err != nil {
		last := strings.TrimPrefix(r.cell(len(r.cells)-1), `"`)
		return (lacksCells || len(r.cells) == 1 || len(last) >= sameStart) && n.startsAsLonger(last)
	}
	const compared = 2 // The line may have brackets or quotes further up.
	code := e.Code.CIS
	endsTheLine := strings.HasSuffix(r.text, code[len(code)-compared:])
	return endsTheLine && n.isStump(e.Code, lacksCells)
}

// isStump reports whether a code has a length that the codes before it speak against.
func (n *ending) isStump(code cis.Code, lacksCells bool) bool {
	gtin := cis.GTIN(code.CIS)
	isAsLong := func(other string) bool { return len(other) == len(code.CIS) }
	isLonger := func(other string) bool { return len(other) > len(code.CIS) }
	// Where the GS is lost, the 9 that starts a tail can pass for a part of the serial.
	endsBeforeNine := func(other string) bool { return len(other) < len(code.CIS) && code.CIS[len(other)] == '9' }
	sameProduct := slices.DeleteFunc(slices.Clone(n.recent), func(other string) bool { return gtin == "" || cis.GTIN(other) != gtin })
	switch {
	case slices.ContainsFunc(sameProduct, isAsLong):
		return false
	case len(sameProduct) > 0:
		return slices.ContainsFunc(sameProduct, isLonger) || slices.ContainsFunc(sameProduct, endsBeforeNine)
	case code.Shape == cis.Box && code.Doubt() != nil:
		return n.startsAsLonger(code.CIS)
	case slices.ContainsFunc(n.recent, isAsLong):
		return false
	case code.Shape == cis.UnlistedItem:
		return slices.ContainsFunc(n.recent, isLonger)
	case code.Shape == cis.Item:
		return (lacksCells || len(n.recent) >= manyCodes) && n.startsAsLonger(code.CIS)
	}
	return n.startsAsLonger(code.CIS)
}

// startsAsLonger reports whether a longer code before it starts as the text does.
func (n *ending) startsAsLonger(text string) bool {
	start := text[:min(len(text), sameStart)]
	return start != "" && slices.ContainsFunc(n.recent, func(other string) bool {
		return len(other) > len(text) && strings.HasPrefix(other, start)
	})
}
