package files

import (
	"regexp"
	"strconv"
)

// Document is a delivery document (УПД).
type Document struct {
	Number, Date string
	// Revision and RevisionDate are set for a corrected document (УПДи).
	Revision, RevisionDate string
	// Seller and Buyer are tax numbers. Several have commas between them.
	Seller, Buyer string
}

// Goods is a line of a delivery document.
type Goods struct {
	Document       *Document
	Name, Quantity string
	// GTIN is the attribute for the product's GTIN, and Article the one for any other code of the product.
	GTIN, Article string
	// Unit is the quantity's unit as a code of the classifier ОКЕИ, or "" if the line gives none.
	Unit string
	// Uncoded are the parts of the line that are accounted for by their quantity, with no codes.
	Uncoded []Uncoded
	// Marked is the number of marked units that the line states beside its codes, or 0.
	Marked int
}

// Uncoded is so many items of one product, whose codes the document does not give.
type Uncoded struct {
	GTIN  string `json:"gtin" doc:"Empty if the document names none"`
	Items int    `json:"items"`
}

// The units of the goods that have a code each.
const (
	Pieces = "796"
	Pairs  = "715"
)

// unitsByName are for a line that gives only the unit's name.
var unitsByName = map[string]string{"шт": Pieces, "штука": Pieces, "штук": Pieces, "пар": Pairs, "пара": Pairs, "пары": Pairs}

// quantityForm is a pack's number that holds a GTIN, a count and perhaps a weight. Any longer text is a box.
var quantityForm = regexp.MustCompile(`^\(?02\)?(\d{14})\(?37\)?(\d{1,8}?)(\(?3103\)?\d{9})?$`)

func parseUncoded(text string) (_ Uncoded, ok bool) {
	match := quantityForm.FindStringSubmatch(text)
	if match == nil {
		return Uncoded{}, false
	}
	items, _ := strconv.Atoi(match[2])
	return Uncoded{GTIN: match[1], Items: items}, true
}
