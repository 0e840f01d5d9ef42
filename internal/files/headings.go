package files

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// columnName is a usual name for a column of codes, or Excel's sep= line.
	columnName = regexp.MustCompile(`(?i)^(sep=.?|((коды?|маркировки|идентификации|ки|киз|км|` +
		`mark(ing)?|(bar)?code|kod|markirovki|cis|ki|kiz|km|uitu?|s?gtin|sscc|dm|qr|data|matrix|` +
		`identif(ier|ication)|id|serial|number|full|product|item|box|list|value|column)(e?s)?[ _.-]?)+\d?:?)$`)
	// joinedWords is any other name that would be read as a transport code.
	joinedWords = regexp.MustCompile(`^([A-Za-z]+([_;,][A-Za-z]+)+|[A-Z]?[a-z]+([A-Z][a-z]+)+)$`)
	asciiWord   = regexp.MustCompile(`^[\x00-\x1f!-~]+$`)
	// smallNumber is a date or the number of a column.
	smallNumber = regexp.MustCompile(`^\d{1,4}([./-]\d{1,4})*$`)
	// longNumber is longer than a bar code, and is how most codes start.
	longNumber = regexp.MustCompile(`\d{16}|01\)\d{14}`)
	// damagedCode is what remains of a code: a run of digits, a rounded number or a GS.
	damagedCode = regexp.MustCompile(`^\S*\d{6}|^[\d ]{4,}$|^\d([.,]\d+)?[Ee]\+?\d+$|\x1d|` + longNumber.String())
)

// headings picks out the titles and headers above a file's first code.
type headings struct {
	layout     layout
	pastHeader bool // a heading as wide as the table has been read
	pastCode   bool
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

// isHeading returns false when in doubt: the user sees a wrong rejection, but would
// not see a dropped code.
func (h *headings) isHeading(r row, e Entry) bool {
	cell := r.cell(h.layout.column)
	switch {
	case r.isExportFilter():
		return true
	case r.tooLong, e.Code.KnownShape, damagedCode.MatchString(cell), slices.ContainsFunc(r.cells, longNumber.MatchString):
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
