package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	endCheck    = sql.Query("end_check")
	replacePage = sql.Query("replace_page")
)

// finisher ends a check that has boxes or lines of goods. Each code has been judged alone. The
// finisher adds the reasons that depend on other codes, and sums up the lines of goods.
type finisher struct {
	*runner
	tree     *tree
	delivery *delivery
	counts   Counts
	pages    int // up to the last one that keeps a line
	changed  pageSpool
}

func (r *runner) finish(ctx context.Context) error {
	goods, err := r.Goods(ctx, r.check)
	if err != nil {
		return err
	}
	f := finisher{runner: r}
	defer f.changed.Close()
	if f.tree, err = r.buildTree(ctx); err != nil {
		return err
	}
	f.delivery = newDelivery(goods, f.tree)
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
		item := &items[i]
		if item.Goods > 0 {
			changed = f.delivery.add(item) || changed
		} else if item.Holds > 0 {
			f.judgeBoxInList(item)
			changed = true
		}
		changed = f.nameParent(item) || changed
		*f.counts.Of(item.Verdict)++
		f.pages = number + 1
	}
	if !changed {
		return nil
	}
	return f.changed.add(fullPage{number: number, text: encodePage(items)})
}

// nameParent gives a code of the input the box that holds it, if the check has that too. Matching scans relies on it.
func (f *finisher) nameParent(item *Item) (changed bool) {
	box := f.tree.holders[f.tree.nodes[f.tree.find(item)].parent]
	if changed = box != nil && item.Depth == 0 && item.Parent != box.cis; changed {
		item.Parent = box.cis
	}
	return changed
}

func (f *finisher) judgeBoxInList(item *Item) {
	inside := f.tree.contentsOf(f.tree.find(item)).reasons
	item.amend(rules.Surroundings{Contents: inside}, f.tree)
	if faults := inside.Only(rules.Bad) | inside.Only(rules.Unknown); faults != 0 {
		item.Inside = faults.List()
	}
}

// amend adds the reasons that depend on other codes, and reports whether there were any.
func (i *Item) amend(around rules.Surroundings, t *tree) bool {
	own := rules.SetOf(i.Reasons...)
	all := rules.Amend(own, around)
	if all == own {
		return false
	}
	i.setReasons(all)
	switch h := t.holders[t.find(i)]; {
	case h == nil || !h.incomplete:
	case i.Depth == maxBoxDepth:
		i.setDetail(message.New("box_too_deep", "the box was not opened: it lies inside 5 others"))
	default:
		i.setDetail(message.New("box_not_opened", "the box was not opened: it was repacked during the check, or the check's boxes hold over 1,000,000 codes"))
	}
	return true
}

func (f *finisher) save(ctx context.Context) error {
	id, n := f.check.ID, f.counts
	var goods *string
	verdict := f.delivery.finish()
	if f.check.Delivery {
		text, _ := json.Marshal(f.delivery.goods)
		goods = new(string(text))
	}
	return f.saveIfUnchanged(ctx, func(tx *postgres.Tx, updated *int) {
		tx.Count(updated, endCheck, pgx.StrictNamedArgs{
			"id": id, "depth": f.check.depth, "pages": f.pages, "ok": n.OK, "warn": n.Warn, "unknown": n.Unknown,
			"bad": n.Bad, "goods": goods, "goods_verdict": string(verdict),
		})
	}, func(tx *postgres.Tx) error {
		tx.Queue(deletePages, cis.Bucket(id), id, f.pages)
		return f.changed.send(ctx, tx, func(page spooledPage, text string) {
			tx.Queue(replacePage, pgx.StrictNamedArgs{
				"bucket": cis.Bucket(id), "check_id": id, "page": page.number, "items": text,
			})
		})
	})
}
