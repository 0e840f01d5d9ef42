package receipt

import (
	"cmp"
	"context"
	"sync"
	"unique"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
)

// A document is what a finished check lists, in the little memory that matching scans needs.
// It does not change once it is read.
type document struct {
	check *check.Check
	tree  known.Tree
	codes []listedCode // by node
	// lines are the check's readable lines. A code may have several.
	lines []listedLine
	// unreadable has the line of goods of each other line, or 0 in a list.
	unreadable []int32
	goods      []delivery.Goods
	quantities map[string][]quantity // by GTIN
	owners     string                // as check.ExpectedOwners gives them
	units      int                   // the number of codes that hold no others
	// doubtfulBoxes are the lines of the blind boxes, and of the boxes around them.
	doubtfulBoxes []listedLine
	// places says where the codes are that the stock has in the wrong place.
	places map[known.Node]detail
	// digest is equal for documents that name the same codes.
	digest known.Key
	// parents has the boxes and packs that hold a listed code, as that code's answer says.
	parents map[known.Key]bool
	// inLowerCase finds the codes by their keys in lower case. It is built when a scan first needs it.
	inLowerCase func() map[known.Key]known.Node

	// oldestAnswer is in Unix seconds, or 0 if no line was checked.
	oldestAnswer int64
	anyUnchecked bool
	// anyUnopened is set if some box was not checked, so that its contents are unknown.
	anyUnopened bool
	// closed is set if the check has left out the lines of some box's contents.
	closed bool
}

type listedCode struct {
	line
	product string
	// verdicts counts the code's lines, as they are once it is not missing.
	verdicts rules.Counts
	// withContents are its reasons together with those of its contents.
	withContents rules.Set
	// units counts the codes that hold no others: those inside this code, or else itself.
	units  int32
	isUnit bool
}

type detail struct {
	english string
	coded   *message.Message
}

type listedLine struct {
	node    known.Node
	goods   int32
	reasons rules.Set
}

func readDocument(ctx context.Context, checks *check.Checker, c *check.Check) (*document, error) {
	goods, err := checks.Goods(ctx, c)
	if err != nil {
		return nil, err
	}
	d := &document{
		check: c, goods: goods, quantities: quantitiesOf(goods),
		owners: check.ExpectedOwners(c, goods), parents: map[known.Key]bool{}, places: map[known.Node]detail{},
	}
	d.inLowerCase = sync.OnceValue(d.indexInLowerCase)
	var parentOf []known.Key
	err = checks.Each(ctx, c, func(item check.Item) error {
		if item.Has(rules.Unreadable) {
			d.unreadable = append(d.unreadable, int32(item.Goods))
			return nil
		}
		d.identify(&item)
		node := d.add(&item)
		if int(node) == len(parentOf) {
			parentOf = append(parentOf, 0)
		}
		if parent := cmp.Or(item.Box, item.Parent); parent != "" {
			parentOf[node] = known.KeyOf(parent)
			d.parents[parentOf[node]] = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	d.link(parentOf)
	d.addBlindQuantities()
	return d, nil
}

func (d *document) add(item *check.Item) known.Node {
	l := lineOf(item, d.check)
	node, isNew := d.tree.Add(known.KeyOf(item.CIS), known.Entry{})
	if isNew {
		l.owner, l.buyer = shared(l.owner), shared(l.buyer)
		if item.Goods > 0 && !item.IsBox {
			expected := d.goods[item.Goods-1].ExpectedGTIN
			l.mayBeOtherProduct = expected != "" && expected != cis.GTIN(item.CIS)
		}
		d.codes = append(d.codes, listedCode{line: l, product: shared(item.Product), isUnit: item.Holds == 0})
	}
	if item.Has(rules.NotInPlace) || item.Has(rules.AlreadyInStock) {
		d.places[node] = detail{item.Detail, item.Message}
	}
	d.codes[node].reasons |= l.reasons
	*d.codes[node].verdicts.Of(item.Verdict)++
	d.lines = append(d.lines, listedLine{node, int32(item.Goods), l.reasons})

	if l.wasChecked() {
		d.oldestAnswer = min(cmp.Or(d.oldestAnswer, l.checkedAt), l.checkedAt)
	} else {
		d.anyUnchecked = true
		d.anyUnopened = d.anyUnopened || cis.GTIN(item.CIS) == "" || item.IsBox
	}
	listsContents := item.Goods > 0 || d.check.OpenBoxes || d.check.WasRefreshed()
	d.closed = d.closed || item.Holds > 0 && !listsContents
	return node
}

// shared returns one copy of a text that many lines have.
func shared(text string) string { return unique.Make(text).Value() }

// link puts each code in its box, and sums up the contents of each box.
func (d *document) link(parentOf []known.Key) {
	for node, key := range parentOf {
		if box := d.tree.Find(key); box != known.NoNode {
			d.tree.Link(box, known.Node(node))
		}
	}
	for node := range d.codes {
		code := &d.codes[node]
		if code.isUnit {
			d.units++
		}
		code.addInside(code)
		for box := range d.tree.Around(known.Node(node)) {
			d.codes[box].addInside(code)
		}
	}
}

func (c *listedCode) addInside(inside *listedCode) {
	c.withContents |= inside.reasons
	if inside.isUnit {
		c.units++
	}
}

// linesWithin returns the lines of a code and of its contents.
func (d *document) linesWithin(node known.Node) (lines []*line) {
	for _, inside := range d.tree.WithContents(node) {
		lines = append(lines, &d.codes[inside].line)
	}
	return lines
}
