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
			q.scanned[known.KeyOf(shorterReading(item.CIS))] = node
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

// codesWithin returns a scanned code and its contents. An inquiry that is not done, and so is nil, knows none.
func (q *inquiry) codesWithin(code string) (codes []string) {
	if q == nil {
		return nil
	}
	if scanned, ok := q.scanned[known.KeyOf(code)]; ok {
		for _, node := range q.tree.WithContents(scanned) {
			codes = append(codes, q.items[node].CIS)
		}
	}
	return codes
}
