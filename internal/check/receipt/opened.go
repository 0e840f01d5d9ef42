package receipt

import (
	"slices"

	"sverka/internal/check"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A blind box is one of the document's whose contents the registry does not list, perhaps because it was unpacked. The clerk
// opens it and scans its items. They fill a quantity on the box's line of goods, and then stand for the box.

var (
	contentsUnknown = rules.SetOf(rules.ContentsUnknown)
	ofBlindBox      = rules.SetOf(rules.ContentsUnknown, "disaggregated")
)

func (c *listedCode) isBlindBox() bool { return c.isUnit && c.reasons&ofBlindBox != 0 }

// addBlindQuantities gives a quantity to each line of goods that has a blind box and names its product.
func (d *document) addBlindQuantities() {
	hasQuantity := map[int32]bool{}
	for _, l := range d.lines {
		if d.codes[l.node].withContents&ofBlindBox == 0 {
			continue
		}
		d.doubtfulBoxes = append(d.doubtfulBoxes, l)
		if l.goods == 0 || hasQuantity[l.goods] || !d.codes[l.node].isBlindBox() {
			continue
		}
		hasQuantity[l.goods] = true
		g := &d.goods[l.goods-1]
		if gtin := cis.SoundGTIN(g.GTIN); gtin != "" {
			items, isKnown := g.ItemsNotFound()
			q := quantity{goods: int(l.goods), items: items, isInBox: true, isOpenEnded: !isKnown}
			d.quantities[gtin] = append(d.quantities[gtin], q)
		}
	}
}

// isOnlyInBlindBoxes reports whether the code's product has quantities, and all are those of blind boxes.
func (d *document) isOnlyInBlindBoxes(code string) bool {
	return d.isByQuantity(code) && !slices.ContainsFunc(d.quantities[cis.GTIN(code)], func(q quantity) bool { return !q.isInBox })
}

// openBoxes notes which reasons the blind boxes of the opened lines lose, and the boxes around them.
func (f *filling) openBoxes(d *document) {
	isStillBlind := map[known.Node]bool{}
	for _, l := range d.doubtfulBoxes {
		if !d.codes[l.node].isBlindBox() {
			continue
		}
		for _, node := range slices.AppendSeq([]known.Node{l.node}, d.tree.Around(l.node)) {
			if f.isOpened[int(l.goods)] {
				f.lost[node] = contentsUnknown | rules.SetOf(rules.Missing)
			} else {
				isStillBlind[node] = true
			}
		}
	}
	for node := range f.lost {
		if isStillBlind[node] || d.codes[node].withContents.Has(rules.NotChecked) {
			f.lost[node] &^= contentsUnknown
		}
	}
}

// lostBy returns the reasons that the scan of a code no longer has. A box around a blind one stays refused, since it is left out whole.
func (r *receipt) lostBy(node known.Node) rules.Set {
	if !r.codes[node].isUnit {
		return 0
	}
	return r.fillQuantities().lost[node]
}

// countOpened corrects the totals for the opened boxes, which the tally counts as it does any code.
func (r *receipt) countOpened(c *check.Check, f *filling) {
	for _, l := range r.doubtfulBoxes {
		before := withMissing(l.reasons, r.touches[l.node])
		*c.Counts.Of(before.Verdict())--
		*c.Counts.Of((before &^ f.lost[l.node]).Verdict())++
	}
	for node, lost := range f.lost {
		if !r.codes[node].isUnit || !lost.Has(rules.ContentsUnknown) {
			continue
		}
		c.Matched.Listed--
		if r.covers[node] > 0 {
			c.Matched.Scanned--
		}
		if r.touches[node] == 0 {
			c.Matched.Missing--
		}
	}
}
