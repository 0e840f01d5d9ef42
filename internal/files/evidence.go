package files

import (
	"regexp"
)

var (
	// bankAccount has its currency in digits 6 to 8.
	bankAccount = regexp.MustCompile(`\b(0[1-9]|[34]\d)\d{3}(810|643|840|978|156)\d{12}\b`)
	// otherIdentifier is a GUID, a hash, or a line of a signature in Base64 or hex.
	otherIdentifier = regexp.MustCompile(`^((urn:uuid:)?[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{32,}|` +
		`[A-Za-z0-9+/]{60,}=*|[A-Za-z0-9+/]+=+|-----.*)$`)
)

// isOtherText reports whether text of no known shape is clearly something else than a code.
func isOtherText(text string) bool {
	return bankAccount.MatchString(text) || otherIdentifier.MatchString(text)
}

// A name is what a column's header says about its text. A later value overrules an earlier one.
type name int

const (
	unnamed name = iota
	otherData
	someCodes
	markingCodes
	relatives // the codes around a row's code, or inside it
)

// with returns the name after one more cell above the codes has been read.
func (n name) with(cell string, r row) name {
	if len(cell) > maxNameBytes {
		return n
	}
	text := readable(cell)
	switch {
	case relatedColumn.MatchString(text) && r.filled() > 1 && r.namesCodes():
		return relatives
	case namesMarkingCodes(text):
		return max(n, markingCodes)
	case bareCodeName.MatchString(text) && !r.has(priceName):
		return max(n, someCodes)
	case otherDataName.MatchString(text):
		return max(n, otherData)
	}
	return n
}

func (c *column) hasKnownShapes() bool { return len(c.items)+len(c.boxes) > 0 }

// isNamed reports whether the column is headed as codes, and has some.
func (c *column) isNamed() bool {
	return c.name == markingCodes && len(c.widths)+c.damaged > 0 || c.name == someCodes && c.codes+c.damaged > c.others
}

// holdsCodes reports whether the column's content or its name says that its text is codes.
func (c *column) holdsCodes() bool { return c.hasKnownShapes() || c.fragments > 0 || c.isNamed() }

func (c *column) holdsOwnCodes() bool { return c.holdsCodes() && c.name != relatives }

// saysCodes reports whether anything in the sample says that it holds codes, even damaged ones. Its
// looks alone do not, since almost any long word may be the code of a box.
func (r splitSample) saysCodes() bool {
	return r.showsCodes || r.hasNamedColumn() || r.isPlainList() || r.isAllDamaged()
}

func (r splitSample) hasNamedColumn() bool {
	for _, c := range r.columns {
		if c.isNamed() {
			return true
		}
	}
	return false
}

// isPlainList reports whether the sample has one column, which is not mostly words or other text.
func (r splitSample) isPlainList() bool {
	const titles = 2
	c := r.bestColumn()
	switch {
	case c.others > c.codes+c.damaged, c.name == otherData, 2*(c.codes+c.damaged) < r.rows-titles:
		return false
	case c.codes == 0:
		return r.tableRows == 0 && c.others == 0 // Each line gets its own cause.
	}
	return 2*c.inTable < c.codes && r.tableRows <= c.codes
}

// isAllDamaged reports whether each row has what may be left of a code, such as a product's bar code, and no row has more.
func (r splitSample) isAllDamaged() bool {
	c := r.bestColumn()
	return len(c.widths) == 0 && c.damaged == r.rows
}

// hasUnclearCodes reports whether the sample has text that would be a code, if the input said so.
func (r splitSample) hasUnclearCodes() bool {
	return !r.saysCodes() && len(r.bestColumn().possible) > 0
}
