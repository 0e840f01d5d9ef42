package receipt

import (
	"fmt"
	"slices"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
)

// A quantity is so many items of one product, which a line of goods gives with no codes.
type quantity struct {
	goods int // the line, from 1
	items int
	// isInBox is set for the items of a blind box. If the line does not count them, any number will do.
	isInBox, isOpenEnded bool
}

// quantitiesOf returns the document's quantities by their GTINs, in the order of its lines.
func quantitiesOf(goods []delivery.Goods) map[string][]quantity {
	quantities := map[string][]quantity{}
	for i := range goods {
		for _, part := range goods[i].Uncoded {
			if part.GTIN != "" && part.Items > 0 {
				quantities[part.GTIN] = append(quantities[part.GTIN], quantity{goods: i + 1, items: part.Items})
			}
		}
	}
	return quantities
}

// isByQuantity reports whether the document gives the code's product by quantity.
func (d *document) isByQuantity(code string) bool { return d.quantities[cis.GTIN(code)] != nil }

// A filling is how the scanned codes fill the document's quantities. They do so in the order of their scans.
// It does not change once it is made.
type filling struct {
	// goodsOf has the line of goods of each such code, or 0 if the code is one too many.
	goodsOf map[known.Key]int
	// scanned counts those codes on each line of goods.
	scanned map[int]int
	// isCounted has the lines with a quantity of some product that was scanned.
	isCounted map[int]bool
	// isOpened has the lines for which items of a blind box were scanned, and lost the reasons that those boxes have no more.
	isOpened map[int]bool
	lost     map[known.Node]rules.Set
	// missing has a line for each quantity that is not filled. A product with no scans has none: it was not counted.
	missing []check.Item
	counts  rules.Counts
	matched check.Matched
}

// fillQuantities returns the filling for the present scans.
func (r *receipt) fillQuantities() *filling {
	if r.filling != nil {
		return r.filling
	}
	f := &filling{
		goodsOf: map[known.Key]int{}, scanned: map[int]int{},
		isCounted: map[int]bool{}, isOpened: map[int]bool{}, lost: map[known.Node]rules.Set{},
	}
	r.filling = f
	if len(r.quantities) == 0 {
		return f
	}
	var products []string
	left := map[string][]quantity{}
	r.eachUnlisted(func(u *unlistedCode) {
		if !u.fillsQuantity {
			return
		}
		gtin := cis.GTIN(u.cis)
		if left[gtin] == nil {
			products = append(products, gtin)
			left[gtin] = slices.Clone(r.quantities[gtin])
		}
		f.add(u, left[gtin])
	})
	for _, gtin := range products {
		for _, q := range left[gtin] {
			if q.isInBox && !f.isOpened[q.goods] {
				continue // The box itself is still missing, or unchecked.
			}
			f.isCounted[q.goods] = true
			if q.items > 0 {
				f.addMissing(gtin, q, &r.goods[q.goods-1])
			}
		}
	}
	f.openBoxes(r.document)
	f.matched.Listed = f.matched.Scanned + f.matched.Missing
	return f
}

// add takes the code from the first quantity that has any left.
func (f *filling) add(u *unlistedCode, left []quantity) {
	i := slices.IndexFunc(left, func(q quantity) bool { return q.items > 0 || q.isOpenEnded })
	if i < 0 {
		f.matched.Extra++
		f.counts.Bad++
		return
	}
	left[i].items--
	if left[i].isInBox {
		f.isOpened[left[i].goods] = true
	}
	f.goodsOf[known.KeyOf(u.cis)] = left[i].goods
	f.scanned[left[i].goods]++
	f.matched.Scanned++
	*f.counts.Of(u.item.Verdict)++
}

// addMissing adds a line for what is left of a quantity, written as a document writes a quantity.
func (f *filling) addMissing(gtin string, left quantity, goods *delivery.Goods) {
	cause := message.New("quantity_missing", "items of this product that were not scanned: %d", left.items)
	item := check.Item{
		File: goods.File, Line: goods.Line, Goods: left.goods, CIS: fmt.Sprintf("02%s37%d", gtin, left.items),
		GTIN: gtin, Product: goods.Name, Detail: cause.Error(), Message: message.Of(cause),
	}
	item.SetReasons(rules.SetOf(rules.Missing))
	f.missing = append(f.missing, item)
	f.matched.Missing += left.items
	f.counts.Bad++
}

// markOf returns the reason that a code gets for being one too many, if it is.
func (f *filling) markOf(u *unlistedCode) rules.Set {
	if u.fillsQuantity && f.goodsOf[known.KeyOf(u.cis)] == 0 {
		return rules.SetOf(rules.Extra)
	}
	return 0
}

// itemOf returns the code's line among the differences.
func (f *filling) itemOf(u *unlistedCode, goods []delivery.Goods) check.Item {
	item := u.item
	if !u.fillsQuantity {
		return item
	}
	item.SetReasons(rules.SetOf(item.Reasons...) | f.markOf(u))
	item.Goods = f.goodsOf[known.KeyOf(u.cis)]
	if item.Goods > 0 {
		item.File, item.Sheet, item.Line = goods[item.Goods-1].File, "", goods[item.Goods-1].Line
	}
	return item
}

// markCounted takes the reason no_codes from the lines whose goods were counted, and contents_unknown if their boxes were opened.
func (f *filling) markCounted(goods []delivery.Goods) {
	for number := range f.isCounted {
		g, lost := &goods[number-1], rules.SetOf(rules.NoCodes)
		if f.isOpened[number] {
			lost |= contentsUnknown
		}
		g.SetReasons(rules.SetOf(g.Reasons...) &^ lost)
	}
}
