package check

import (
	"slices"
	"strconv"
	"strings"

	"sverka/internal/code/rules"
	"sverka/internal/files"
)

// Goods is one line of a delivery document, with the results of its codes.
type Goods struct {
	File     string `json:"file,omitempty"`
	Document string `json:"document" doc:"The document's number"`
	Date     string `json:"date" doc:"As the document has it"`
	Seller   string `json:"seller"`

	Line       int    `json:"line"`
	Name       string `json:"name"`
	GTIN       string `json:"gtin,omitempty"`
	Declared   string `json:"declared" doc:"The quantity, as the document has it"`
	ByQuantity bool   `json:"by_quantity" doc:"The line, or a part of it, is accounted for by quantity and has no codes to check"`

	Found   int            `json:"found" doc:"Different items, with those inside boxes"`
	Differs bool           `json:"differs" doc:"The quantity is neither that of the items nor that of the packs. It may be in another unit"`
	Verdict rules.Verdict  `json:"verdict,omitempty" doc:"The worst of its codes'; absent if it has none"`
	Reasons []rules.Reason `json:"reasons" nullable:"false"`
	Counts  Counts         `json:"counts" doc:"Of its codes, boxes too"`

	packs int
}

func goodsOf(entries []files.Entry) []Goods {
	goods := make([]Goods, len(entries))
	for i, e := range entries {
		g, document := e.Goods, e.Goods.Document
		goods[i] = Goods{
			File: e.File, Document: document.Number, Date: document.Date, Seller: document.Seller,
			Line: e.Line, Name: g.Name, GTIN: g.GTIN, Declared: g.Quantity, ByQuantity: g.ByQuantity, Reasons: []rules.Reason{},
		}
	}
	return goods
}

// count adds one of the line's codes to its results.
func (g *Goods) count(item Item) {
	*g.Counts.Of(item.Verdict)++
	g.Verdict = rules.Worse(g.Verdict, item.Verdict)
	for _, reason := range item.Reasons {
		if !slices.Contains(g.Reasons, reason) {
			g.Reasons = append(g.Reasons, reason)
		}
	}
	switch {
	case item.Transport, item.has(rules.Duplicate), item.has(rules.Unreadable):
	case item.Holds > 0:
		g.packs++
	default:
		g.Found++
	}
}

// finish completes the results, after all codes are counted.
func (g *Goods) finish() {
	rules.SortReasons(g.Reasons)
	declared, err := strconv.ParseFloat(strings.Replace(g.Declared, ",", ".", 1), 64)
	g.Differs = err == nil && g.Verdict != "" && !g.ByQuantity && declared != float64(g.Found) && (g.packs == 0 || declared != float64(g.packs))
}
