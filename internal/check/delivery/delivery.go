// Package delivery puts the judged codes of delivery documents on their lines of goods, and sums up
// each line. It reads no database.
package delivery

import (
	"slices"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A Delivery is the lines of goods of one check. A line is known by its number among them, from 1.
type Delivery struct {
	goods []Goods
	tree  *known.Tree
	// naming has, for each box that a document names, the lines that do so, in their order.
	naming    map[known.Node][]int
	byProduct map[product][]int
	// placed remembers the results of linesFor, which are the same for all items of one product in one box.
	placed map[boxedProduct][]int
}

// product is a GTIN in one document.
type product struct {
	file string
	gtin known.Product
}

type boxedProduct struct {
	box  known.Node
	gtin known.Product
}

// A Code is one line of a check, with its own verdict.
type Code struct {
	Node    known.Node
	Reasons rules.Set
	// Goods is the line of goods that names the code, or the box around it.
	Goods int
	GTIN  string
	// Parent is the pack around the code, as the registry says.
	Parent string
	Holds  int
	// Pieces is the number of pieces under the code, or 0.
	Pieces int
	IsBox  bool
	// IsInBox is set if the document does not name the code itself, and Repeated if it has done so before.
	IsInBox, Repeated bool
}

// New returns a delivery whose lines have no results yet. The tree must be complete before the first call of Add.
func New(goods []Goods, tree *known.Tree) *Delivery {
	d := &Delivery{
		goods:     goods,
		tree:      tree,
		naming:    map[known.Node][]int{},
		byProduct: map[product][]int{},
		placed:    map[boxedProduct][]int{},
	}
	for i := range goods {
		g := &goods[i]
		g.clearResults()
		key := product{g.File, known.ProductOf(g.GTIN)}
		d.byProduct[key] = append(d.byProduct[key], i+1)
	}
	return d
}

// Goods returns the lines of goods.
func (d *Delivery) Goods() []Goods { return d.goods }

func (d *Delivery) line(number int) *Goods { return &d.goods[number-1] }

// NameBox records that a line of goods names a box or a pack. Call it in the order of the lines.
func (d *Delivery) NameBox(box known.Node, goods int) {
	lines := d.naming[box]
	if len(lines) == 0 || lines[len(lines)-1] != goods {
		d.naming[box] = append(lines, goods)
	}
}

// Add counts a code on its final line of goods. It returns that line, and the code's final reasons.
func (d *Delivery) Add(code Code) (goods int, reasons rules.Set) {
	products, inside := d.productsOf(code), d.tree.Inside(code.Node)
	lines := []int{code.Goods}
	if code.IsInBox {
		lines = d.place(code, products)
	}
	g := d.line(lines[0])

	// The contents have lines of their own, so their box takes on only that some were not checked.
	around := rules.Surroundings{Contents: inside.Reasons.Only(rules.Unknown)}
	allProductsKnown := d.tree.Entry(code.Node).Product != 0 && around.Contents == 0 && !code.Reasons.Has(rules.ContentsUnknown)
	if g.ExpectedGTIN != "" && !code.IsBox && allProductsKnown {
		around.OtherProduct = !slices.Contains(products, known.ProductOf(g.ExpectedGTIN))
	}
	code.Reasons = rules.Amend(code.Reasons, around)

	onOneLine := code.Holds == 0 || len(d.naming[code.Node]) == 1
	g.count(code, !code.IsInBox && !code.Repeated && onOneLine && !inside.AnyGiven)
	for _, other := range lines[1:] {
		d.line(other).reasons |= code.Reasons
	}
	return lines[0], code.Reasons
}

// productsOf returns the GTINs that a document may give for a code: its own, then those of the packs
// around it, then those of its contents.
func (d *Delivery) productsOf(code Code) []known.Product {
	products := []known.Product{d.tree.Entry(code.Node).Product, known.ProductOf(cis.GTIN(code.Parent))}
	for holder := range d.tree.Around(code.Node) {
		products = append(products, d.tree.Entry(holder).Product)
	}
	products = append(products, d.tree.Inside(code.Node).Products...)
	return slices.DeleteFunc(products, func(p known.Product) bool { return p == 0 })
}

// place returns the lines that a code from a box may belong to. If there are several, the document
// does not tell them apart: the code is counted on the first, and its reasons hold for all.
func (d *Delivery) place(code Code, products []known.Product) []int {
	key := boxedProduct{d.tree.Parent(code.Node), d.tree.Entry(code.Node).Product}
	isItem := code.Holds == 0
	if lines, ok := d.placed[key]; ok && isItem {
		return lines
	}
	lines := []int{code.Goods}
	for box := range d.tree.Around(code.Node) {
		if len(d.naming[box]) > 0 {
			lines = d.linesFor(box, products)
			break
		}
	}
	if isItem {
		d.placed[key] = lines
	}
	if len(lines) > 1 && !code.IsBox {
		for _, number := range lines {
			d.line(number).sharesItems = true
		}
	}
	return lines
}

// linesFor chooses lines for a code with the given GTINs, inside a box that the document names.
func (d *Delivery) linesFor(box known.Node, products []known.Product) []int {
	naming := d.naming[box]
	first := d.line(naming[0])
	namesTheBox := func(line int) bool {
		_, found := slices.BinarySearch(naming, line)
		return found
	}
	var others []int
	for _, p := range products {
		lines := d.byProduct[product{first.File, p}]
		if both := keep(lines, namesTheBox); len(both) > 0 {
			return both
		}
		if len(others) == 0 {
			others = lines
		}
	}
	// A mixed box may be named on only one of its lines. A box with none of its line's product is a wrong box.
	isMixed := first.ExpectedGTIN == "" || slices.Contains(d.tree.Inside(box).Products, known.ProductOf(first.ExpectedGTIN))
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

// Finish completes the lines of goods, and returns their Verdict.
func (d *Delivery) Finish() rules.Verdict {
	// Lines that share items are compared with their quantities all together.
	surplus := map[string]float64{}
	for _, g := range d.goods {
		if declared, ok := g.quantity(); ok && g.sharesItems {
			surplus[g.File] += float64(g.Found+g.UncodedItems()) - declared
		}
	}
	for i := range d.goods {
		g := &d.goods[i]
		g.finish(g.sharesItems && surplus[g.File] == 0)
	}
	return Verdict(d.goods)
}
