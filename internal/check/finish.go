package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/check/delivery"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	endCheck    = sql.Query("end_check")
	replacePage = sql.Query("replace_page")
)

var (
	errBoxTooDeep   = message.New("box_too_deep", "the box was not opened: it lies inside 20 others")
	errBoxNotOpened = message.New("box_not_opened",
		"the box was not opened: it was repacked during the check, or the check's boxes hold over 1,000,000 codes")
)

// finisher ends a check that has boxes or lines of goods. Each code has been judged alone. The
// finisher adds the reasons that depend on other codes, and sums up the lines of goods.
type finisher struct {
	*runner
	tree     known.Tree
	boxes    map[known.Node]string // the codes that hold others
	delivery *delivery.Delivery
	// documents is nil for a list that is not to be shipped.
	documents   *Documents
	stockFaults map[string]stockFault
	ships       []bool // for each document, whether we are its seller
	counts      rules.Counts
	pages       int // up to the last one that keeps a line
	changed     pageSpool
}

func (r *runner) finish(ctx context.Context) error {
	goods, err := r.Goods(ctx, r.check)
	if err != nil {
		return err
	}
	f := finisher{runner: r, boxes: map[known.Node]string{}}
	defer f.changed.Close()
	f.delivery = delivery.New(goods, &f.tree)
	if r.check.Delivery || !r.check.side.From.IsNone() {
		f.documents = r.newDocuments(r.check, goods)
		f.stockFaults = map[string]stockFault{}
		if err := f.findStockFaults(ctx); err != nil {
			return err
		}
	}
	if err := f.buildTree(ctx); err != nil {
		return err
	}
	for number := range r.check.pages {
		if err := f.finishPage(ctx, number); err != nil {
			return err
		}
	}
	if err := f.save(ctx); err != nil {
		return fmt.Errorf("store the check's result: %w", err)
	}
	return nil
}

func (f *finisher) finishPage(ctx context.Context, number int) error {
	items, err := f.readPage(ctx, f.check, number)
	if err != nil {
		return err
	}
	before := len(items)
	if !f.check.OpenBoxes { // A list keeps one line for each line of the input.
		items = slices.DeleteFunc(items, func(item Item) bool { return item.Depth > 0 && item.Goods == 0 })
	}
	changed := len(items) < before
	for i := range items {
		changed = f.addStockFault(&items[i]) || changed
		changed = f.finishLine(&items[i]) || changed
		items[i].Outgoing = f.shipsApart(items[i].Goods)
		changed = changed || items[i].Outgoing
		if f.documents != nil {
			f.documents.count(&items[i])
		}
		*f.counts.Of(items[i].Verdict)++
		f.pages = number + 1
	}
	if !changed {
		return nil
	}
	return f.changed.add(page{number: number, text: encodePage(items)})
}

// finishLine gives a line what depends on other codes, and reports whether that may have changed it.
func (f *finisher) finishLine(item *Item) (changed bool) {
	node, own := f.tree.Find(item.treeKey()), rules.SetOf(item.Reasons...)
	all := own
	switch {
	case item.Goods > 0:
		named := item.Goods
		item.Goods, all = f.delivery.Add(delivery.Code{
			Node: node, Goods: item.Goods, Reasons: own, GTIN: item.GTIN, Parent: item.Parent,
			Holds: item.Holds, Pieces: item.Pieces, IsBox: item.IsBox, IsInBox: item.Depth > 0, Repeated: item.Repeated,
		})
		item.Line = f.delivery.Goods()[item.Goods-1].Line
		changed = item.Goods != named
	case item.Holds > 0:
		inside := f.tree.Inside(node).Reasons
		all = rules.Amend(own, rules.Surroundings{Contents: inside})
		if faults := inside.Only(rules.Bad) | inside.Only(rules.Unknown); faults != 0 {
			item.Inside = faults.List()
			changed = true
		}
	}
	if all != own {
		item.SetReasons(all)
		item.setDetail(f.whyNotOpened(node, item.Depth))
		changed = true
	}
	// A code of the input names the box that holds it, if the check has that too. Matching scans relies on it.
	if box := f.boxes[f.tree.Parent(node)]; box != "" && item.Depth == 0 && item.Parent != box {
		item.Parent = box
		changed = true
	}
	return changed
}

// whyNotOpened returns nil for a code that is no box, or whose contents all have lines.
func (f *finisher) whyNotOpened(node known.Node, depth int) error {
	switch {
	case !f.tree.IsIncomplete(node):
		return nil
	case depth == known.MaxDepth:
		return errBoxTooDeep
	}
	return errBoxNotOpened
}

func (f *finisher) save(ctx context.Context) error {
	id, n := f.check.ID, f.counts
	var goods *string
	verdict := f.delivery.Finish()
	if f.check.Delivery {
		lines := f.delivery.Goods()
		for i := range lines {
			lines[i].Outgoing = f.shipsApart(i + 1)
		}
		text, _ := json.Marshal(lines)
		goods = new(string(text))
	}
	return f.saveIfUnchanged(ctx, func(tx *postgres.Tx, updated *int) {
		tx.Count(updated, endCheck, pgx.StrictNamedArgs{
			"id": id, "depth": f.check.depth, "pages": f.pages, "ok": n.OK, "warn": n.Warn, "unknown": n.Unknown,
			"bad": n.Bad, "goods": goods, "goods_verdict": string(verdict), "outgoing": f.shipsAll(),
		})
	}, func(tx *postgres.Tx) error {
		if f.check.isRefresh() {
			tx.Queue(adoptRefresh, id)
		}
		if f.check.Delivery && f.check.parent == "" {
			f.documents.endCounting(f.delivery.Goods())
			for _, d := range f.documents.All {
				d.Save(tx)
			}
		}
		tx.Queue(deletePages, cis.Bucket(id), id, f.pages)
		return f.changed.send(ctx, tx, func(p page) {
			tx.Queue(replacePage, pgx.StrictNamedArgs{
				"bucket": cis.Bucket(id), "check_id": id, "page": p.number, "items": p.text,
			})
		})
	})
}
