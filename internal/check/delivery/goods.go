package delivery

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
)

// Goods is one line of a delivery document, with the results of its codes.
type Goods struct {
	File     string `json:"file,omitempty"`
	Document string `json:"document" doc:"The document's number"`
	Date     string `json:"date" doc:"As the document has it"`
	Seller   string `json:"seller"`

	Line         int    `json:"line"`
	Name         string `json:"name"`
	GTIN         string `json:"gtin,omitempty" doc:"The line's GTIN, or else its other code of the product"`
	ExpectedGTIN string `json:"expected_gtin,omitempty" doc:"The GTIN that the codes must have. Absent unless the line names a sound one"`
	Declared     string `json:"declared" doc:"The quantity, as the document has it"`
	Unit         string `json:"unit,omitempty" doc:"The quantity's unit by the classifier OKEI, in which 796 is pieces"`
	ByQuantity   bool   `json:"by_quantity" doc:"The line, or a part of it, is accounted for by quantity and has no codes to check"`

	Found     int            `json:"found" doc:"Different items, with those inside boxes"`
	Scanned   *int           `json:"scanned,omitempty" doc:"How many of those were scanned, once the check has scans"`
	Differs   bool           `json:"differs" doc:"The quantity is not the number of the line's codes, packs or items. If its unit is pieces, the line has the reason quantity_differs"`
	Verdict   rules.Verdict  `json:"verdict,omitempty" doc:"The worst verdict of its reasons; absent if it has no codes"`
	Reasons   []rules.Reason `json:"reasons" nullable:"false" doc:"Its own, and those of its codes"`
	Counts    rules.Counts   `json:"counts" doc:"Of its codes, boxes too"`
	Simulated bool           `json:"simulated,omitempty" doc:"The registry's answers were made up by the simulator"`

	tally
}

// tally is what is collected about a line of goods while its codes are counted.
type tally struct {
	reasons     rules.Set
	codes       int  // that the line lists, without a box whose contents it lists too
	packs       int  // at any depth
	uncounted   bool // the number of items in some code is unknown
	sharesItems bool // some items may belong to this line or to another
}

// GoodsOf returns the lines of goods, with no results yet, given the first entry of each.
func GoodsOf(entries []files.Entry) []Goods {
	goods := make([]Goods, len(entries))
	for i, e := range entries {
		g, document := e.Goods, e.Goods.Document
		goods[i] = Goods{
			File: e.File, Document: document.Number, Date: document.Date, Seller: document.Seller,
			Line: e.Line, Name: g.Name, GTIN: cmp.Or(g.GTIN, g.Article), ExpectedGTIN: cis.SoundGTIN(g.GTIN),
			Declared: g.Quantity, Unit: g.Unit, ByQuantity: g.ByQuantity, Reasons: []rules.Reason{},
		}
	}
	return goods
}

// count adds one of the line's codes to its results. ownCode says that it counts in tally.codes.
func (g *Goods) count(code Code, ownCode bool) {
	*g.Counts.Of(code.Reasons.Verdict())++
	g.reasons |= code.Reasons
	g.uncounted = g.uncounted || g.reasons.Any(rules.Unknown) || (code.IsBox && code.Holds == 0)
	if code.Reasons.Has(rules.Duplicate) || code.Reasons.Has(rules.Unreadable) {
		return
	}
	if ownCode {
		g.codes++
	}
	switch {
	case code.Holds == 0 && !code.IsBox:
		g.Found++
	case !code.IsBox, code.GTIN != "" && code.GTIN == g.ExpectedGTIN: // The registry calls some packs boxes.
		g.packs++
	}
}

// clearResults leaves only what the document says.
func (g *Goods) clearResults() {
	g.Found = 0
	g.Differs = false
	g.Verdict = ""
	g.Reasons = []rules.Reason{}
	g.Counts = rules.Counts{}
}

// quantity returns the declared quantity, unless it cannot be compared with a number of codes.
func (g *Goods) quantity() (declared float64, ok bool) {
	declared, err := strconv.ParseFloat(strings.Replace(g.Declared, ",", ".", 1), 64)
	return declared, err == nil && !g.ByQuantity && (g.Unit == "" || g.Unit == files.Pieces)
}

// finish completes the results, after all codes are counted. addsUp says that the quantity is right
// if the lines that share items are taken together.
func (g *Goods) finish(addsUp bool) {
	if g.Counts.Total() == 0 && !g.sharesItems {
		return
	}
	declared, countable := g.quantity()
	matches := slices.ContainsFunc([]int{g.Found, g.codes, g.packs}, func(n int) bool { return n > 0 && float64(n) == declared })
	g.Differs = countable && !g.uncounted && !addsUp && !matches
	g.reasons |= rules.Amend(0, rules.Surroundings{OtherQuantity: g.Differs && g.Unit == files.Pieces})
	g.SetReasons(g.reasons)
}

// SetReasons gives the line the reasons, the worst first, and their verdict.
func (g *Goods) SetReasons(reasons rules.Set) {
	g.Verdict = reasons.Verdict()
	g.Reasons = reasons.List()
	rules.SortReasons(g.Reasons)
}

// WithoutCodes returns the first line of each document in which no line has codes. Nothing in such a document was checked.
func WithoutCodes(goods []Goods) (firstLines []Goods) {
	hasCodes := map[string]bool{}
	for _, g := range goods {
		hasCodes[g.File] = hasCodes[g.File] || g.Verdict != ""
	}
	for i, g := range goods {
		if !hasCodes[g.File] && (i == 0 || g.File != goods[i-1].File) {
			firstLines = append(firstLines, g)
		}
	}
	return firstLines
}

// Sellers returns the tax numbers of the documents' sellers, each once.
func Sellers(goods []Goods) (sellers []string) {
	for _, g := range goods {
		if g.Seller != "" && !slices.Contains(sellers, g.Seller) {
			sellers = append(sellers, g.Seller)
		}
	}
	return sellers
}
