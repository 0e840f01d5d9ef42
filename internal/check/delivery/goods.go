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
	File         string `json:"file,omitempty"`
	Document     string `json:"document" doc:"The document's number"`
	Date         string `json:"date" doc:"As the document has it"`
	Revision     string `json:"revision,omitempty" doc:"Of a corrected document (УПДи), the number of the revision"`
	RevisionDate string `json:"revision_date,omitempty"`
	Seller       string `json:"seller"`
	Buyer        string `json:"buyer,omitempty"`
	Outgoing     bool   `json:"outgoing,omitempty" doc:"We are the seller of this document, though not of all the check's documents"`

	Line         int             `json:"line"`
	Name         string          `json:"name"`
	GTIN         string          `json:"gtin,omitempty" doc:"The line's GTIN, or else its other code of the product"`
	ExpectedGTIN string          `json:"expected_gtin,omitempty" doc:"The GTIN that the codes must have. Absent unless the line names a sound one"`
	Declared     string          `json:"declared" doc:"The quantity, as the document has it"`
	Unit         string          `json:"unit,omitempty" doc:"The quantity's unit by the classifier OKEI, in which 796 is pieces and 715 pairs"`
	ByQuantity   bool            `json:"by_quantity" doc:"The line, or a part of it, is accounted for by quantity and has no codes to check"`
	Uncoded      []files.Uncoded `json:"uncoded,omitempty" doc:"Those parts. Scans are matched to them by GTIN and count"`
	Marked       int             `json:"marked,omitempty" doc:"The number of marked units that the line states beside its codes"`

	Found     int            `json:"found" doc:"Different items, with those inside boxes"`
	Scanned   *int           `json:"scanned,omitempty" doc:"How many of those were scanned, once the check has scans"`
	Differs   bool           `json:"differs" doc:"The quantity is not the number of the line's codes, packs or items. If its unit is pieces or pairs, the line has the reason quantity_differs"`
	Verdict   rules.Verdict  `json:"verdict,omitempty" doc:"The worst verdict of its reasons"`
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
	pieces      int  // under the items' codes
	uncounted   bool // the number of items in some code is unknown
	sharesItems bool // some items may belong to this line or to another
}

// GoodsOf returns the lines of goods, with no results yet, given the first entry of each.
func GoodsOf(entries []files.Entry) []Goods {
	goods := make([]Goods, len(entries))
	for i, e := range entries {
		g, document := e.Goods, e.Goods.Document
		goods[i] = Goods{
			File: e.File, Document: document.Number, Date: document.Date, Seller: document.Seller, Buyer: document.Buyer,
			Revision: document.Revision, RevisionDate: document.RevisionDate,
			Line: e.Line, Name: g.Name, GTIN: cmp.Or(g.GTIN, g.Article), ExpectedGTIN: cis.SoundGTIN(g.GTIN),
			Declared: g.Quantity, Unit: g.Unit, ByQuantity: len(g.Uncoded) > 0, Uncoded: g.Uncoded, Marked: g.Marked,
			Reasons: []rules.Reason{},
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
		g.pieces += max(code.Pieces, 1)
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

// isCounted reports whether the line's unit is one that has a code each.
func (g *Goods) isCounted() bool { return g.Unit == files.Pieces || g.Unit == files.Pairs }

// quantity returns the declared quantity, unless it cannot be compared with a number of codes.
func (g *Goods) quantity() (declared float64, ok bool) {
	declared, err := strconv.ParseFloat(strings.Replace(g.Declared, ",", ".", 1), 64)
	return declared, err == nil && (g.Unit == "" || g.isCounted())
}

// UncodedItems returns the number of items that the line gives only by their quantity.
func (g *Goods) UncodedItems() (n int) {
	for _, part := range g.Uncoded {
		n += part.Items
	}
	return n
}

// ItemsNotFound returns how many of the declared items have no known code, if the line's quantity tells that.
func (g *Goods) ItemsNotFound() (n int, ok bool) {
	declared, ok := g.quantity()
	if g.Marked > 0 {
		declared, ok = float64(g.Marked+g.UncodedItems()), true
	}
	return max(0, int(declared)-g.Found-g.UncodedItems()), ok
}

// numbers reports whether the line has so many items, codes, packs or pieces.
func (g *Goods) numbers(count float64) bool {
	return slices.ContainsFunc([]int{g.Found, g.codes, g.packs, g.pieces}, func(n int) bool { return n > 0 && float64(n) == count })
}

// finish completes the results, after all codes are counted. addsUp says that the quantity is right
// if the lines that share items are taken together.
func (g *Goods) finish(addsUp bool) {
	if g.Counts.Total() == 0 && !g.sharesItems {
		g.SetReasons(rules.Amend(0, rules.Surroundings{NoCodes: true}))
		return
	}
	declared, countable := g.quantity()
	uncoded := float64(g.UncodedItems())
	// A quantity that stands apart from the codes is of further items, or else it repeats the line's own.
	matches := g.numbers(declared-uncoded) || uncoded == declared && g.numbers(declared)
	isKnown := !g.uncounted && !addsUp
	markedDiffers := isKnown && g.Marked > 0 && !g.sharesItems && !g.numbers(float64(g.Marked))
	g.Differs = isKnown && countable && !matches || markedDiffers
	g.reasons |= rules.Amend(0, rules.Surroundings{OtherQuantity: g.Differs && g.isCounted() || markedDiffers})
	g.SetReasons(g.reasons)
}

// IsChecked reports whether anything on the line was checked.
func (g *Goods) IsChecked() bool {
	return g.Verdict != "" && !slices.Contains(g.Reasons, rules.NoCodes)
}

// Verdict returns the worst verdict of the lines. That is at least Unknown if nothing was checked in some document.
func Verdict(goods []Goods) (worst rules.Verdict) {
	for i := range goods {
		worst = rules.Worse(worst, goods[i].Verdict)
	}
	if len(WithoutCodes(goods)) > 0 {
		worst = rules.Worse(worst, rules.Unknown)
	}
	return worst
}

// SetReasons gives the line the reasons, the worst first, and their verdict.
func (g *Goods) SetReasons(reasons rules.Set) {
	g.Verdict = reasons.Verdict()
	g.Reasons = reasons.List()
	rules.SortReasons(g.Reasons)
}

// Documents returns the first line of each document.
func Documents(goods []Goods) (firstLines []Goods) {
	for i, g := range goods {
		if i == 0 || g.File != goods[i-1].File {
			firstLines = append(firstLines, g)
		}
	}
	return firstLines
}

// WithoutCodes returns the first line of each document in which nothing was checked.
func WithoutCodes(goods []Goods) (firstLines []Goods) {
	isChecked := map[string]bool{}
	for _, g := range goods {
		isChecked[g.File] = isChecked[g.File] || g.IsChecked()
	}
	return slices.DeleteFunc(Documents(goods), func(g Goods) bool { return isChecked[g.File] })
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
