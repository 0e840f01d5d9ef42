package files

import (
	"regexp"
	"slices"

	"sverka/internal/message"
)

const placeWords = `склад|магазин|место|филиал|подразделение|точка|warehouse|shop|store|place|location`

var (
	// placeWord is a word for a place, in a header or in a place's name.
	placeWord = regexp.MustCompile(`(?i)(^|\PL)(` + placeWords + `)(\PL|$)`)
	// anyPlaceWord also finds such a word with another ending.
	anyPlaceWord = regexp.MustCompile(`(?i)` + placeWords)
	// productHeader heads a column of products, alone or in a list such as "Склад / Номенклатура".
	productHeader = regexp.MustCompile(`(?i)(^|[/\\,;|>→\n]| и | - )\s*(номенклатура|товары?|наименование товара|продукция|артикул|` +
		`характеристика|products?|goods|item|sku|article)\s*($|[/\\,;|\n(])`)
)

// A placeCell is a row's text in the column of places.
type placeCell struct {
	line    int
	text    string
	hasCode bool
	// mayHeadGroup is set if the row has nothing else but amounts, and no code takes its text from above.
	mayHeadGroup bool
}

// refuseGrouped returns an error if the column of places holds products too. 1C writes a report that is
// grouped by warehouse so: a row for the warehouse, and its products below it in the same column.
// A row does not say which of the two it is, so a wrong reading would go unseen.
func (t *stockTable) refuseGrouped(sample splitSample) error {
	if t.place.number == 0 {
		return nil
	}
	var (
		cells     []placeCell
		firstCode int // its line
	)
	for r := range sample.eachRow() {
		text := readable(r.cellAt(t.place.number))
		hasCode := r.showsCode(t.layout.parser)
		if firstCode == 0 && hasCode {
			firstCode = r.number
		}
		if r.number == t.headerLine && isFlatHeader(r, text) {
			return nil
		}
		if text == "" && hasCode && len(cells) > 0 {
			cells[len(cells)-1].mayHeadGroup = false
		}
		if text != "" && !t.layout.isSubtotal(r) {
			mayHeadGroup := !hasCode && r.hasOnlyAmountsBeside(t.place.number)
			cells = append(cells, placeCell{line: r.number, text: text, hasCode: hasCode, mayHeadGroup: mayHeadGroup})
		}
	}
	for i, cell := range cells {
		if cell.line >= firstCode {
			break
		}
		nearHeader := cell.line > t.headerLine-headerRows && cell.line < t.headerLine+headerRows
		if nearHeader && productHeader.MatchString(cell.text) || t.startsGroups(cells[i:], firstCode) {
			return message.New("grouped_report",
				"column %d holds products, and not only places, as in a report that is grouped by warehouse (see %q in line %d): "+
					"save the report without grouping, with the warehouse in a column of its own, and give that column",
				t.place.number, shownName(cell.text), cell.line)
		}
	}
	return nil
}

// isFlatHeader reports whether a header gives the places and the products a column each.
func isFlatHeader(r row, placeHeader string) bool {
	return placeWord.MatchString(placeHeader) && !productHeader.MatchString(placeHeader) && r.has(productHeader)
}

// startsGroups reports whether the first of the cells heads the table's first group of products.
func (t *stockTable) startsGroups(cells []placeCell, firstCode int) bool {
	first := cells[0]
	if first.line <= t.headerLine || !headsGroup(cells) {
		return false
	}
	if t.headerLine > 0 || placeWord.MatchString(first.text) {
		return true
	}
	// With no header above it, the cell may be a title. Another group shows that it is not.
	for i, cell := range cells {
		if cell.line > firstCode && headsGroup(cells[i:]) {
			return true
		}
	}
	return false
}

// headsGroup reports whether the first of the cells has no codes of its own, and a product follows it.
func headsGroup(cells []placeCell) bool {
	first := cells[0]
	if !first.mayHeadGroup || len(cells) == 1 || placeWord.MatchString(cells[1].text) {
		return false
	}
	return !slices.ContainsFunc(cells, func(c placeCell) bool { return c.hasCode && c.text == first.text })
}

// hasOnlyAmountsBeside reports whether all cells but that of one column are empty or amounts.
func (r row) hasOnlyAmountsBeside(number int) bool {
	for i, cell := range r.cells {
		if i+1 != number && cell != "" && !amount.MatchString(readable(cell)) {
			return false
		}
	}
	return true
}
