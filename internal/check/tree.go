package check

import (
	"cmp"
	"context"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// treeKey keeps the codes of lists apart from those of documents, whose boxes are judged in another way.
func (i *Item) treeKey() known.Key { return known.KeyOf(i.CIS) + known.Key(min(i.Goods, 1)) }

// buildTree puts the check's codes in the finisher's tree. It reads the boxes again, since a code that
// the input lists too has no line under its box.
func (f *finisher) buildTree(ctx context.Context) error {
	var boxes []Item
	err := f.Each(ctx, f.check, func(item Item) error {
		f.addStockFault(&item)
		node, _ := f.tree.Add(item.treeKey(), known.Entry{
			Reasons: rules.SetOf(item.Reasons...),
			Product: known.ProductOf(cmp.Or(item.GTIN, cis.GTIN(item.CIS))),
			Given:   item.Depth == 0,
		})
		if item.Holds > 0 && f.boxes[node] == "" {
			f.boxes[node] = item.CIS
			boxes = append(boxes, item)
		}
		if f.boxes[node] != "" && item.Depth == 0 && item.Goods > 0 && !item.Has(rules.Duplicate) {
			f.delivery.NameBox(node, item.Goods)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return f.readContents(ctx, boxes, func(box Item, children []Item) error {
		node := f.tree.Find(box.treeKey())
		if len(children) == 0 {
			f.tree.MarkIncomplete(node) // It was repacked after its verdict.
		}
		for i := range children {
			f.tree.Link(node, f.tree.Find(children[i].treeKey()))
		}
		return nil
	})
}
