package files

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sverka/internal/code/cis"
)

var (
	// columnName is a usual name for a column of codes, or Excel's sep= line.
	columnName = regexp.MustCompile(`(?i)^(sep=.?|((коды?|маркировки|идентификации|ки|киз|киту|км|` +
		`mark(ing)?|(bar)?code|kod|markirovki|cis|ki|kiz|km|uitu?|s?gtin|sscc|dm|qr|data|matrix|` +
		`identif(ier|ication)|id|serial|number|full|product|item|box|list|value|column)(e?s)?[ _.-]?)+\d?:?)$`)
	// joinedWords is any other name that would be accepted as a code of no known shape.
	joinedWords = regexp.MustCompile(`^([A-Za-z]+([_;,][A-Za-z]+)+|[A-Z]?[a-z]+([A-Z][a-z]+)+)$`)
	asciiWord   = regexp.MustCompile(`^[\x00-\x1f!-~]+$`)
	// smallNumber is a date or the number of a column.
	smallNumber = regexp.MustCompile(`^\d{1,4}([./-]\d{1,4})*$`)
	// totalsWord starts a row of totals. Excel saves the Russian words in windows-1251, which
	// is read here as five U+FFFD.
	totalsWord = regexp.MustCompile(`(?i)^((общий |grand )?(итого?|всего|totals?|sum)|\x{FFFD}{5})([\s:]|$)`)
	sum        = regexp.MustCompile(`^[\d \x{A0}.,]+\t*$`)
	// longNumber is longer than a bar code, and is how most codes start.
	longNumber = regexp.MustCompile(`\d{16}|01\)\d{14}`)
	// mistypedCode starts with more digits than a date or a tax number has, with a few slips among them.
	mistypedCode = regexp.MustCompile(`^\D{0,3}(\d\D?){14}`)
	// damagedCode is what remains of a code: a run of digits, a rounded number or a GS.
	damagedCode = regexp.MustCompile(`^\S*\d{6}|^[\d ]{4,}$|^\d([.,]\d+)?[Ee]\+?\d+$|\x1d|` + longNumber.String())
)

// headings picks out the titles and headers above a file's first code.
type headings struct {
	layout     layout
	headerLine int  // the last line above the codes that is clearly a header
	pastHeader bool // a heading as wide as the table has been read
	pastCode   bool
}

// newHeadings finds the table's header in the sample. Above it may be anything, even a table about the
// document with tax numbers in it, as in the registry's upload templates.
func newHeadings(l layout, sample splitSample) headings {
	h := headings{layout: l}
	afterTitle := false
	titledHeader := 0 // the previous row's number, if it may be a header below a title
	for r := range sample.eachRow() {
		if r.holdsCode(l) {
			h.headerLine = max(h.headerLine, titledHeader)
			break
		}
		hasDigits := strings.ContainsFunc(r.text, unicode.IsDigit)
		if columnName.MatchString(r.cell(l.column)) {
			h.headerLine = r.number
		}
		// In windows-1251 the names cannot be read. A header is then known by its place: between a title and the codes.
		titledHeader = 0
		if afterTitle && !hasDigits && r.filled() > 1 && r.width() >= l.width {
			titledHeader = r.number
		}
		afterTitle = r.filled() == 1 && !hasDigits
	}
	return h
}

// holdsCode reports whether the row has a code, or what is left of one.
func (r row) holdsCode(l layout) bool {
	return r.tooLong || r.looksLikeCode() || r.hasClearCode(l.parser) || len(parseCell(l.parser, r.cell(l.column))) > 0
}

// hasClearCode reports whether any cell has a code that cannot be a part of a title.
func (r row) hasClearCode(p cis.Parser) bool {
	if longNumber.MatchString(r.text) {
		return true
	}
	hasKnownShape := func(code cis.Code) bool { return code.Shape.Known() }
	for _, cell := range r.firstCells() {
		if cis.MayHoldCode(cell) && slices.ContainsFunc(parseCell(p, cell), hasKnownShape) {
			return true
		}
	}
	return false
}

// isTotals reports whether a row has a word for totals, or in a table nothing but one number.
func (l layout) isTotals(r row) bool {
	if !l.hasCodes || r.holdsCode(l) {
		return false
	}
	if cell := r.cell(l.column); damagedCode.MatchString(cell) && !totalsWord.MatchString(cell) {
		return false
	}
	first := strings.TrimLeft(strings.Join(r.cells, "\t"), "\t")
	return totalsWord.MatchString(first) || l.isTable() && r.filled() == 1 && sum.MatchString(first)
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
	if h.layout.isTable() && r.cell(h.layout.column) != "" && r.width() >= h.layout.width {
		h.pastHeader = true
	}
	return true
}

// mayBeMistypedCode reports whether a heading is worth a note: it stands above a plain list,
// and is no usual name of a column.
func (h *headings) mayBeMistypedCode(r row) bool {
	return !h.layout.isTable() && r.number > h.headerLine &&
		!r.isExportStart() && !columnName.MatchString(r.cell(h.layout.column))
}

// isHeading reports whether a row above the first code is a title or a header. When in doubt it
// returns false, because the user sees a wrong rejection, but would not see a dropped code.
func (h *headings) isHeading(r row, e Entry) bool {
	cell := r.cell(h.layout.column)
	switch {
	case r.isExportStart(), r.number <= h.headerLine:
		return true
	case r.tooLong, e.Code.Shape != cis.Unrecognized:
		return false
	case damagedCode.MatchString(cell), mistypedCode.MatchString(cell), r.hasClearCode(h.layout.parser):
		return false
	case columnName.MatchString(cell), h.layout.isTable() && smallNumber.MatchString(cell):
		return true
	case h.pastHeader:
		return false
	case asciiWord.MatchString(cell):
		return h.layout.isTable() && !strings.ContainsFunc(cell, unicode.IsDigit)
	}
	return true
}
