package receipt

import (
	"slices"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// differences are a receipt's scans at one moment. They turn the document's lines into those of the delivery.
type differences struct {
	*document
	covers, touches []int32
	byGoods         []int
	filling         *filling
	added           []check.Item
}

// result returns the check with the differences laid over its lines.
func (r *receipt) result() *check.Check {
	d := &differences{
		document: r.document, covers: slices.Clone(r.covers), touches: slices.Clone(r.touches),
		byGoods: r.scannedByGoods(), filling: r.fillQuantities(),
	}
	r.eachUnlisted(func(u *unlistedCode) { d.added = append(d.added, d.filling.itemOf(u, r.goods)) })
	d.added = append(d.added, d.filling.missing...)
	c := r.summary()
	c.SetOverlay(d)
	return &c
}

func withMissing(reasons rules.Set, touches int32) rules.Set {
	if touches == 0 {
		return reasons | rules.SetOf(rules.Missing)
	}
	return reasons
}

// amend returns the reasons that one of the document's lines has after the scans.
func (d *differences) amend(node known.Node, reasons rules.Set) rules.Set {
	return withMissing(reasons, d.touches[node]) &^ d.filling.lost[node]
}

// AddedItems implements check.Overlay.
func (d *differences) AddedItems() []check.Item { return d.added }

// AmendItems implements check.Overlay.
func (d *differences) AmendItems(items []check.Item) {
	for i := range items {
		item := &items[i]
		if node := d.tree.Find(known.KeyOf(item.CIS)); node != known.NoNode && !item.Has(rules.Unreadable) {
			item.Scanned = d.covers[node] > 0
			item.SetReasons(d.amend(node, rules.SetOf(item.Reasons...)))
		}
	}
}

// AmendGoods implements check.Overlay.
func (d *differences) AmendGoods(goods []delivery.Goods) {
	d.filling.markCounted(goods)
	reasons := make([]rules.Set, len(goods))
	for i := range goods {
		goods[i].Scanned = &d.byGoods[i]
		goods[i].Counts = rules.Counts{}
		reasons[i] = rules.SetOf(goods[i].Reasons...)
	}
	count := func(number int32, ofLine rules.Set) {
		if number > 0 {
			reasons[number-1] |= ofLine
			*goods[number-1].Counts.Of(ofLine.Verdict())++
		}
	}
	for _, l := range d.lines {
		count(l.goods, d.amend(l.node, l.reasons))
	}
	for _, number := range d.unreadable {
		count(number, rules.SetOf(rules.Unreadable))
	}
	for _, item := range d.added {
		count(int32(item.Goods), rules.SetOf(item.Reasons...))
	}
	for i := range goods {
		if reasons[i] != 0 {
			goods[i].SetReasons(reasons[i])
		}
	}
}
