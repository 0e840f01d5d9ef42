package receipt

import (
	"cmp"
	"context"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// An inquiry is a finished hidden check of scanned codes that the document lacks. Such a code may
// be a box of the document's items.
type inquiry struct {
	check *check.Check
	tree  known.Tree
	items []check.Item // by node
	// scanned has the nodes of the scanned codes, by the keys of their rows in the log of scans.
	scanned    map[known.Key]known.Node
	unreadable []check.Item
}

// readInquiry returns nil while the check is not done.
func readInquiry(ctx context.Context, checks *check.Checker, id string) (*inquiry, error) {
	c, err := checks.Read(ctx, id)
	if err != nil || !c.Done() {
		return nil, err
	}
	q := &inquiry{check: c, scanned: map[known.Key]known.Node{}}
	err = checks.Each(ctx, c, func(item check.Item) error {
		if item.Has(rules.Unreadable) {
			q.unreadable = append(q.unreadable, item)
			return nil
		}
		node, isNew := q.tree.Add(known.KeyOf(item.CIS), known.Entry{})
		if isNew {
			q.items = append(q.items, item)
		}
		if item.Depth == 0 {
			q.scanned[known.KeyOf(withoutPossibleTail(item.CIS))] = node
		}
		return nil
	})
	for node, item := range q.items {
		if box := q.tree.Find(known.KeyOf(cmp.Or(item.Box, item.Parent))); box != known.NoNode {
			q.tree.Link(box, known.Node(node))
		}
	}
	return q, err
}

// A finding is what a scanned code that the document lacks has turned out to be. It does not change once it is made.
type finding struct {
	// listed are the document's codes that it holds, without those inside them.
	listed []known.Node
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
	// mark is what it gets for not being in the document.
	mark rules.Set
}

// shown turns the reasons of the inquiry's list into those that a document would give, in which contents have lines of their own.
func (u *unlistedCode) shown(reasons rules.Set) rules.Set {
	return reasons&^rules.SetOf(rules.BadContents) | u.mark
}

// find returns what the inquiry says about a scan, given by the code in its row.
func (q *inquiry) find(d *document, code string) *finding {
	f := new(finding)
	if code == "" {
		for _, item := range q.unreadable {
			f.unlisted = append(f.unlisted, &unlistedCode{item: item})
		}
		return f
	}
	if node, ok := q.scanned[known.KeyOf(code)]; ok {
		q.open(d, node, f, map[known.Node]bool{})
	}
	return f
}

// open adds a code and its contents to the finding, and reports whether any of them is in the document.
// A box is extra only if it holds nothing of the document.
func (q *inquiry) open(d *document, node known.Node, f *finding, seen map[known.Node]bool) (anyListed bool) {
	item := q.items[node]
	if listed := d.tree.Find(known.KeyOf(item.CIS)); listed != known.NoNode {
		f.listed = append(f.listed, listed)
		f.units += d.codes[listed].units
		return true
	}
	if seen[node] {
		return false
	}
	seen[node] = true
	children := q.tree.Children(node)
	u := &unlistedCode{line: lineOf(&item, q.check), item: item, isUnit: len(children) == 0}
	f.unlisted = append(f.unlisted, u)
	for _, child := range children {
		anyListed = q.open(d, child, f, seen) || anyListed
	}
	if u.isUnit {
		f.units++
	}
	if !anyListed {
		u.mark = d.markOfUnlisted()
	}
	u.item.SetReasons(u.shown(u.reasons))
	u.item.Scanned = true
	u.item.Inside = nil
	return anyListed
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
