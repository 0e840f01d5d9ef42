package check

import (
	"slices"

	"sverka/internal/code/rules"
)

// delivery puts the codes of documents on their lines of goods, and sums up each line.
// A line is known by its number among the check's goods, from 1, as in Item.Goods.
type delivery struct {
	goods  []Goods
	tree   *tree
	byGTIN map[product][]int
	// placed remembers the results of linesFor, which are the same for all items of one product in one box.
	placed map[boxedProduct][]int
}

// product is a GTIN in one document.
type product struct {
	file string
	gtin gtin
}

type boxedProduct struct {
	box  nodeID
	gtin gtin
}

func newDelivery(goods []Goods, t *tree) *delivery {
	d := &delivery{goods: goods, tree: t, byGTIN: map[product][]int{}, placed: map[boxedProduct][]int{}}
	for i, g := range goods {
		key := product{g.File, parseGTIN(g.GTIN)}
		d.byGTIN[key] = append(d.byGTIN[key], i+1)
	}
	return d
}

func (d *delivery) line(number int) *Goods { return &d.goods[number-1] }

// add gives a code its final line and reasons, and counts it there. It reports whether the item changed.
func (d *delivery) add(item *Item) (changed bool) {
	id := d.tree.find(item)
	gtins, inside := d.tree.gtinsOf(id, item), d.tree.contentsOf(id)
	lines := []int{item.Goods}
	if item.Depth > 0 {
		lines = d.place(id, item, gtins)
	}
	changed = item.Goods != lines[0]
	g := d.line(lines[0])
	item.Goods, item.Line = lines[0], g.Line

	// The contents have lines of their own, so their box takes on only that some were not checked.
	around := rules.Surroundings{Contents: inside.reasons.Only(rules.Unknown)}
	allGTINsKnown := d.tree.nodes[id].gtin != 0 && around.Contents == 0 && !item.has(rules.ContentsUnknown)
	around.OtherProduct = g.ExpectedGTIN != "" && !item.IsBox && allGTINsKnown && !slices.Contains(gtins, parseGTIN(g.ExpectedGTIN))
	changed = item.amend(around, d.tree) || changed

	holder := d.tree.holders[id]
	onOneLine := holder == nil || len(holder.goods) == 1
	g.count(item, item.Depth == 0 && !item.Repeated && onOneLine && !inside.anyListed)
	if reasons := rules.SetOf(item.Reasons...); reasons != 0 {
		for _, other := range lines[1:] {
			d.line(other).reasons |= reasons
		}
	}
	return changed
}

// place returns the lines that a code from a box may belong to. If there are several, the document
// does not tell them apart: the code is counted on the first, and its reasons hold for all.
func (d *delivery) place(id nodeID, item *Item, gtins []gtin) []int {
	key, isItem := boxedProduct{d.tree.nodes[id].parent, d.tree.nodes[id].gtin}, item.Holds == 0
	if lines, ok := d.placed[key]; ok && isItem {
		return lines
	}
	lines := []int{item.Goods}
	for box := range d.tree.around(id) {
		if len(d.tree.holders[box].goods) > 0 {
			lines = d.linesFor(box, gtins)
			break
		}
	}
	if isItem {
		d.placed[key] = lines
	}
	if len(lines) > 1 && !item.IsBox {
		for _, number := range lines {
			d.line(number).sharesItems = true
		}
	}
	return lines
}

// linesFor chooses lines for a code with the given GTINs, inside a box that the document names.
func (d *delivery) linesFor(box nodeID, gtins []gtin) []int {
	naming := d.tree.holders[box].goods
	first := d.line(naming[0])
	var others []int
	for _, g := range gtins {
		lines := d.byGTIN[product{first.File, g}]
		if both := keep(lines, func(n int) bool { _, found := slices.BinarySearch(naming, n); return found }); len(both) > 0 {
			return both
		} else if len(others) == 0 {
			others = lines
		}
	}
	// A mixed box may be named on only one of its lines. A box with none of its line's product is a wrong box.
	isMixed := first.ExpectedGTIN == "" || slices.Contains(d.tree.contentsOf(box).gtins, parseGTIN(first.ExpectedGTIN))
	if len(others) > 0 && isMixed {
		return others
	}
	if anyProduct := keep(naming, func(n int) bool { return d.line(n).ExpectedGTIN == "" }); len(anyProduct) > 0 {
		return anyProduct
	}
	return naming
}

func keep(lines []int, wanted func(int) bool) []int {
	return slices.DeleteFunc(slices.Clone(lines), func(n int) bool { return !wanted(n) })
}

// finish completes the lines of goods, and returns the worst of their verdicts.
// That is at least Unknown if some document has no codes.
func (d *delivery) finish() (worst rules.Verdict) {
	// Lines that share items are compared with their quantities all together.
	surplus := map[string]float64{}
	for _, g := range d.goods {
		if declared, ok := g.quantity(); ok && g.sharesItems {
			surplus[g.File] += float64(g.Found) - declared
		}
	}
	for i := range d.goods {
		g := &d.goods[i]
		g.finish(g.sharesItems && surplus[g.File] == 0)
		worst = rules.Worse(worst, g.Verdict)
	}
	if len(WithoutCodes(d.goods)) > 0 {
		worst = rules.Worse(worst, rules.Unknown)
	}
	return worst
}
