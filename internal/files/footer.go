package files

import (
	"regexp"
	"strings"
	"unicode"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

var (
	// totalsWord starts a row of totals.
	totalsWord = regexp.MustCompile(`(?i)^(общий |grand )?(итого?|всего|totals?|sum)([\s:]|$)`)
	sum        = regexp.MustCompile(`^[\d \x{A0}.,]+\t*$`)
	rowNumber  = regexp.MustCompile(`^\d{1,7}\.?$`)
	// detailsWord starts the details of a company or of a signature.
	detailsWord = regexp.MustCompile(`(?i)^(инн|кпп|бик|огрн(ип)?|окпо|[рк]/сч?|(расч[её]тный |корр?\. ?)?сч[её]т|банк|тел(ефон)?|` +
		`сертификат|подпись|iban|swift|account|bank|phone|certificate|signature)([\s:./]|$)`)
)

// A footer holds back the rows that may stand below a table, such as totals, bank details and signatures.
// If a code follows them, they were inside the table after all.
type footer struct {
	layout     layout
	hasHeader  bool
	onlyCodes  bool // see Options.OnlyCodes
	held       []Entry
	pastTotals bool
}

// hold reports whether the row may be below the table, and then keeps its entry. It must be given every row, in order.
func (b *footer) hold(r row, e Entry) bool {
	if e.Code.Shape != cis.Unrecognized || e.Cut || e.NoCode || !b.layout.hasCodes || len(b.held) == sampleLines {
		return false
	}
	if b.onlyCodes && !b.layout.isTotals(r) || !b.mayBeBelow(r, e) {
		return false
	}
	if e.Err == nil && bankAccount.MatchString(e.Code.CIS) {
		e = Entry{Line: e.Line, Text: cis.Redact(e.Code.CIS), Err: errBankAccount}
	}
	b.held = append(b.held, e)
	return true
}

func (b *footer) mayBeBelow(r row, e Entry) bool {
	l := b.layout
	cell := r.cell(l.column)
	if e.Err == nil {
		return l.isTable() && (bankAccount.MatchString(cell) || l.hasKnownShapes && (isOtherText(cell) || b.isPastTable(r)))
	}
	switch {
	case r.showsCode(l.parser), hasLongNumber(cell) && !r.has(detailsWord):
		return false
	case l.isTotals(r):
		b.pastTotals = true
		return true
	case cell == "", b.isPastTable(r):
		return true
	case l.numbered && rowNumber.MatchString(r.cell(0)), damagedCode.MatchString(cell):
		return false
	case asciiWord.MatchString(cell):
		return l.isTable() && (smallNumber.MatchString(cell) || !strings.ContainsFunc(cell, unicode.IsDigit))
	}
	return l.isTable() || b.hasHeader
}

// isPastTable reports whether the row's place or its first words show that it lists no goods.
func (b *footer) isPastTable(r row) bool {
	if b.layout.numbered && rowNumber.MatchString(r.cell(0)) {
		return false
	}
	return b.pastTotals || b.layout.standsApart(r)
}

// release returns the entries that were held back, and forgets them.
func (b *footer) release() []Entry {
	held := b.held
	b.held = b.held[:0]
	b.pastTotals = false
	return held
}

// note tells of the rows that are still held back at the end of the file.
func (b *footer) note(f file) {
	switch {
	case len(b.held) == 1 && b.pastTotals:
		f.skip(b.held[0].Line, errTotals)
	case len(b.held) > 0:
		last := b.held[len(b.held)-1]
		f.skip(b.held[0].Line, message.New("below_table", "text below the table's codes, from here to line %d", last.Line))
	}
}

// isTotals reports whether a row has a word for totals, or in a table nothing but one number.
func (l layout) isTotals(r row) bool {
	if r.has(totalsWord) {
		return true
	}
	first := strings.TrimLeft(strings.Join(r.cells, "\t"), "\t")
	return l.isTable() && r.filled() == 1 && sum.MatchString(first) && !damagedCode.MatchString(r.cell(l.column))
}

// standsApart reports whether a row gives a company's details, or has words where the rows of goods have their numbers.
func (l layout) standsApart(r row) bool {
	first := r.cell(0)
	return r.has(detailsWord) || l.numbered && first != "" && !rowNumber.MatchString(first)
}
