package receipt

import (
	"slices"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
)

// A finding is what a scanned code that the document lacks has turned out to be. It does not change once it is made.
type finding struct {
	// listed are the document's codes that it holds, without those inside them.
	listed []known.Node
	// misscanned are the document's codes that a file of scans has in the wrong case. They are neither missing nor received.
	misscanned []known.Node
	// unlisted are the scanned code itself, and then its other contents.
	unlisted []*unlistedCode
	units    int32
}

// An unlistedCode is a code that has arrived, and that the document lacks.
type unlistedCode struct {
	line
	// item is its line among the differences.
	item   check.Item
	isUnit bool
	// fillsQuantity is set if the document gives its product by quantity. It then counts as one, whatever it holds.
	fillsQuantity bool
	// mark is what it gets for not being in the document, and ignored are the reasons that do not count for it.
	mark, ignored rules.Set
}

// shown turns the reasons of the inquiry's list into those that a document would give, in which contents have lines of their own.
func (u *unlistedCode) shown(reasons rules.Set) rules.Set {
	return reasons&^rules.SetOf(rules.BadContents)&^u.ignored | u.mark
}

// takeAsQuantity is for goods that fill a quantity, and the boxes around them. The registry does not follow the owner
// of goods that are accounted for by quantity. The items of a blind box must be the seller's, or already the buyer's.
func (u *unlistedCode) takeAsQuantity(d *document, ownerCounts bool) {
	isBuyers := func(g delivery.Goods) bool { return g.Buyer != "" && g.Buyer == string(u.item.OwnerINN) }
	if !ownerCounts || u.reasons&rules.AboutOwner != 0 && slices.ContainsFunc(d.goods, isBuyers) {
		u.ignored = rules.AboutOwner
	}
	if u.item.StatusEx == "" || rules.IsUsualInDocument(u.item.StatusEx) {
		u.ignored |= rules.SetOf(rules.SpecialState)
	}
}

// find returns what the inquiry says about a scan, given by the code in its row.
func (q *inquiry) find(d *document, code string) *finding {
	o := opener{inquiry: q, document: d, finding: new(finding), seen: map[known.Node]bool{}}
	if code == "" {
		for _, item := range q.unreadable {
			o.addUnreadable(item)
		}
	} else if node, ok := q.scanned[known.KeyOf(code)]; ok {
		o.open(node, false)
	}
	return o.finding
}

// An opener makes the finding of one scan.
type opener struct {
	inquiry  *inquiry
	document *document
	*finding
	seen map[known.Node]bool
}

func (o *opener) addUnreadable(item check.Item) {
	o.unlisted = append(o.unlisted, &unlistedCode{item: item})
	if item.Message == nil || item.Message.Code != message.Of(cis.ErrCapsLock).Code {
		return
	}
	if node := o.document.findInOtherCase(item.CIS); node != known.NoNode {
		o.misscanned = append(o.misscanned, node)
	}
}

// contents says what was found in a code, itself included.
type contents struct {
	anyListed, anyByQuantity bool
}

// open adds a code and its contents to the finding. A box is extra only if it holds nothing of the document.
// isCounted says that a pack around the code fills a quantity.
func (o *opener) open(node known.Node, isCounted bool) (found contents) {
	d, item := o.document, o.inquiry.items[node]
	if listed := d.tree.Find(known.KeyOf(item.CIS)); listed != known.NoNode {
		o.listed = append(o.listed, listed)
		o.units += d.codes[listed].units
		return contents{anyListed: true}
	}
	if o.seen[node] {
		return contents{}
	}
	o.seen[node] = true
	children := o.inquiry.tree.Children(node)
	u := &unlistedCode{line: lineOf(&item, o.inquiry.check), item: item}
	u.fillsQuantity = !isCounted && d.isByQuantity(item.CIS)
	u.isUnit = !isCounted && (u.fillsQuantity || len(children) == 0)
	o.unlisted = append(o.unlisted, u)
	if u.isUnit {
		o.units++
	}

	isCounted = isCounted || u.fillsQuantity
	found.anyByQuantity = isCounted
	for _, child := range children {
		inside := o.open(child, isCounted)
		found.anyListed = found.anyListed || inside.anyListed
		found.anyByQuantity = found.anyByQuantity || inside.anyByQuantity
	}
	switch {
	case found.anyByQuantity:
		u.takeAsQuantity(d, d.isOnlyInBlindBoxes(item.CIS))
	case !found.anyListed:
		u.mark = d.markOfUnlisted()
	}
	u.item.ReplaceReasons(u.shown(u.reasons))
	u.item.Scanned = true
	u.item.Inside = nil
	return found
}

// markOfUnlisted returns the reason of a code that the document lacks. While some box of the document
// is unopened, the code may be in there.
func (d *document) markOfUnlisted() rules.Set {
	if d.anyUnopened {
		return notChecked
	}
	return rules.SetOf(rules.Extra)
}

// ownLines returns the readable lines of the codes that the document lacks.
func (f *finding) ownLines() (lines []*line) {
	for _, u := range f.unlisted {
		if !u.item.Has(rules.Unreadable) {
			lines = append(lines, &u.line)
		}
	}
	return lines
}
