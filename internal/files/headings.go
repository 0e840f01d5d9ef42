package files

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

var (
	asciiWord = regexp.MustCompile(`^[\x00-\x1f!-~]+$`)
	// smallNumber is a date or the number of a column.
	smallNumber = regexp.MustCompile(`^\d{1,4}([./-]\d{1,4})*$`)
	// longNumber is longer than a bar code, and is how most codes start.
	longNumber = regexp.MustCompile(`\d{16}|01\)\d{14}`)
	// mistypedCode starts with more digits than a date or a tax number has, with a few slips among them.
	mistypedCode = regexp.MustCompile(`^\D{0,3}(\d\D?){14}`)
	// damagedCode is what remains of a code: a run of digits, a rounded number or a GS.
	damagedCode = regexp.MustCompile(`^\S*\d{6}|^[\d ]{4,}$|^\d([.,]\d+)?[Ee]\+?\d+$|\x1d|` + longNumber.String())
)

// headings picks out the titles and headers above a file's first code.
type headings struct {
	layout      layout
	onlyCodes   bool // see Options.OnlyCodes
	headerLine  int  // the last line above the codes that is clearly a header
	pastHeader  bool // a heading as wide as the table has been read
	pastCode    bool
	skipped     int
	first, last int // the skipped lines that have had no note yet
}

// findHeader returns the line of the table's header in the sample, or 0. Above it may be anything: bank
// details, or a table about the document with tax numbers in it, as in the registry's upload templates.
func findHeader(l layout, sample splitSample) (headerLine int) {
	afterTitle := false
	titledHeader := 0 // the previous row's number, if it may be a header below a title
	for r := range sample.eachRow() {
		mayBeInTable := headerLine > 0 || !l.isTable() || !l.hasKnownShapes
		if r.showsCode(l.parser) || mayBeInTable && l.mayHoldCode(r) {
			return max(headerLine, titledHeader)
		}
		if l.isHeader(r) && !l.lacksCode(r) {
			headerLine = r.number
		}
		// A header with other names is known by its place: between a title and the codes.
		hasDigits := strings.ContainsFunc(r.text, unicode.IsDigit)
		titledHeader = 0
		if afterTitle && !hasDigits && r.filled() > 1 && r.width() >= l.width && !l.lacksCode(r) {
			titledHeader = r.number
		}
		afterTitle = r.filled() == 1 && !hasDigits
	}
	return headerLine
}

// isHeader reports whether a row names the column of codes, or gives a usual name to another column.
func (l layout) isHeader(r row) bool {
	cell := r.cell(l.column)
	return isColumnName(cell) || cell != "" && !strings.ContainsFunc(cell, unicode.IsDigit) && l.isTable() && r.has(goodsName)
}

// mayHoldCode reports whether the row's cell of codes has a code of any shape, or a long number.
func (l layout) mayHoldCode(r row) bool {
	cell := r.cell(l.column)
	return !l.isDetails(r) && (len(parseCell(l.parser, cell)) > 0 || hasLongNumber(cell))
}

// isDetails reports whether a row with no known shape in it is about the document, and not about goods.
func (l layout) isDetails(r row) bool {
	return bankAccount.MatchString(r.cell(l.column)) && l.isTable() || l.hasKnownShapes && l.standsApart(r)
}

// showsCode reports whether any cell has a code of a known shape, or what can only be left of one.
func (r row) showsCode(p cis.Parser) bool {
	if r.tooLong || r.looksLikeCode() {
		return true
	}
	hasKnownShape := func(code cis.Code) bool { return code.Shape.Known() }
	for _, cell := range r.firstCells() {
		if slices.ContainsFunc(parseCell(p, cell), hasKnownShape) {
			return true
		}
	}
	return false
}

// hasLongNumber reports whether text has a long number that is no bank account.
func hasLongNumber(text string) bool {
	return longNumber.MatchString(bankAccount.ReplaceAllString(text, ""))
}

// skip reports whether a row is a heading. It must be given every row, in order.
func (h *headings) skip(r row, e Entry) bool {
	if h.pastCode || !h.layout.hasCodes {
		return false
	}
	if !h.isHeading(r, e) {
		h.pastCode = e.Err == nil
		return false
	}
	if h.layout.isTable() && r.cell(h.layout.column) != "" && r.width() >= h.layout.width && !h.layout.isDetails(r) {
		h.pastHeader = true
	}
	h.skipped++
	if !r.isExportStart() && !h.layout.isHeader(r) && r.number != h.headerLine {
		h.first = cmp.Or(h.first, r.number)
		h.last = r.number
	}
	return true
}

// note tells of the rows that were skipped since the last note, except a header.
func (h *headings) note(f file) {
	switch h.first {
	case 0:
	case h.last:
		f.skip(h.first, errTitle)
	default:
		f.skip(h.first, message.New("above_table", "text above the table's codes, from here to line %d", h.last))
	}
	h.first = 0
}

// isHeading reports whether a row above the first code is a title or a header. When in doubt it
// returns false, because the user sees a wrong rejection, but would not see a dropped code.
func (h *headings) isHeading(r row, e Entry) bool {
	const (
		maxTitles = 3
		minName   = 18 // Shorter words may be a part of a serial.
	)
	cell := r.cell(h.layout.column)
	switch {
	case r.isExportStart(), r.number <= h.headerLine:
		return true
	case e.Code.Shape != cis.Unrecognized, r.showsCode(h.layout.parser):
		return false
	case h.onlyCodes && (h.headerLine > 0 || h.skipped == maxTitles):
		return false
	case h.layout.isDetails(r) && (!hasLongNumber(cell) || r.has(detailsWord)):
		return true
	case damagedCode.MatchString(cell), mistypedCode.MatchString(cell), hasLongNumber(r.text):
		return false
	case r.number == 1 && len(cell) >= minName && joinedWords.MatchString(cell):
		return true
	case isColumnName(cell), h.layout.isTable() && smallNumber.MatchString(cell):
		return true
	case h.pastHeader:
		return false
	case asciiWord.MatchString(cell):
		return h.layout.isTable() && !strings.ContainsFunc(cell, unicode.IsDigit)
	}
	return true
}
