package files

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"sverka/internal/code/cis"

	"golang.org/x/text/encoding/charmap"
)

const (
	// markingWords can only mean a marking code or a box.
	markingWords = `маркировк[аи]|идентификации|ки|киз|киту?|км|уиту?|короба?|коробк[аи]|коробов|упаковк[аи]|упаковок|палл?ет[аы]?|` +
		`агрегата?|агрегации|честн(ый|ого) знака?|чз|датаматрикс|` +
		`mark(ing)?|markirovki|cis|ki|kiz|kitu|km|uitu?|sscc|dm|matrix|box|pallet|carton|package`
	// codeWords mean a marking code in a list of them, and an article number in a price list.
	codeWords = `коды?|code|kod|label|этикетка`
	// otherWords stand beside those in a column's name.
	otherWords = `марк[аи]|номера?|серийный|товара|товаров|полный|список|транспортн(ая|ой)|групповой|потребительской|средств[оа]|` +
		`идентификатор|штрих|barcode|s?gtin|gs1|qr|data|identif(ier|ication)|id|serial|number|full|product|item|list|value|column|` +
		`requested|unit|transport`
	wordEnd = `(e?s)?[ _./(),№-]*`
)

var (
	// columnName is a usual name for a column of codes, or Excel's sep= line.
	columnName = regexp.MustCompile(`(?i)^(sep=.?|((` + markingWords + `|` + codeWords + `|` + otherWords + `)` + wordEnd + `)+\d?:?)$`)
	// markingWord finds one of markingWords in a column's name.
	markingWord = regexp.MustCompile(`(?i)^((` + codeWords + `|` + otherWords + `)` + wordEnd + `)*(` + markingWords + `)`)
	// bareCodeName says "code", and does not say of what.
	bareCodeName = regexp.MustCompile(`(?i)^(` + codeWords + `)s?:?$`)
	// relatedColumn is the name of a column with the codes around a row's code, or inside it.
	relatedColumn = regexp.MustCompile(`(?i)^(parent|child|родител|вложенн|дочерн)`)
	priceName     = regexp.MustCompile(`(?i)^(цена|стоимость|сумма|price|cost|amount)`)
	// goodsName is a usual name for another column in a table of goods.
	goodsName = regexp.MustCompile(`(?i)^(№( ?п/?п)?|товар|наименование( товара)?|номенклатура|артикул|количество|кол-во|цена|` +
		`name|article|sku|quantity|qty|price|status|статус)$`)
	// otherDataName heads a list of something else than marking codes.
	otherDataName = regexp.MustCompile(`(?i)^(артикулы?|articles?|skus?|guids?|uuids?)$`)
	// joinedWords is any other name that would be accepted as a code of no known shape.
	joinedWords = regexp.MustCompile(`^([A-Za-z]+([_;,][A-Za-z]+)+|[A-Z]?[a-z]+([A-Z][a-z]+)+|[A-Z]?[a-z]+([.-][A-Z]?[a-z]+)+)$`)
)

// maxNameBytes is more than the name of a column takes.
const maxNameBytes = 200

// isColumnName reports whether a cell is a usual name for a column of codes.
func isColumnName(cell string) bool {
	return len(cell) <= maxNameBytes && columnName.MatchString(readable(cell))
}

// namesMarkingCodes reports whether a name says that its column holds marking codes, and can mean nothing else.
func namesMarkingCodes(cell string) bool {
	return isColumnName(cell) && markingWord.MatchString(readable(cell))
}

// namesCodes reports whether the row is a header with a usual name for a column of codes.
func (r row) namesCodes() bool {
	return !cis.MayHoldCode(r.text) && slices.ContainsFunc(r.firstCells(), isColumnName)
}

// has reports whether any cell of the row matches a pattern for names.
func (r row) has(name *regexp.Regexp) bool {
	for _, cell := range r.firstCells() {
		if cell != "" && name.MatchString(readable(cell)) {
			return true
		}
	}
	return false
}

// readable returns text as UTF-8. Russian Excel saves it in windows-1251.
func readable(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1251.NewDecoder().String(text)
	}
	return text
}
