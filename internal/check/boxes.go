package check

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/sql"
)

var addBoxContents = sql.Query("add_box_contents")

const (
	// maxBoxDepth is one more than a container of pallets of boxes of packs of items needs.
	maxBoxDepth = 5
	// maxContents is the number of codes that one check takes out of boxes. Further boxes are not opened.
	maxContents = 1_000_000
	// Boxes are read in groups, which end at either of these limits.
	maxGroupBoxes    = 100
	maxGroupContents = 50_000
)

// openBoxes adds a line for each new code inside the boxes and packs that were added last.
// All lines must have their verdicts. It reports whether it added any line.
func (r *runner) openBoxes(ctx context.Context) (added bool, err error) {
	seen, contents := map[uint64]bool{}, 0
	var boxes []Item
	err = r.Each(ctx, r.check, func(item Item) error {
		if item.Depth > 0 {
			contents++
		}
		if item.Holds > 0 && item.Depth == r.check.depth && item.Depth < maxBoxDepth && !seen[item.treeKey()] {
			boxes = append(boxes, item)
		}
		seen[item.treeKey()] = true
		return nil
	})
	if err != nil {
		return false, err
	}

	pages := pageBuilder{next: r.check.pages}
	var spooled pageSpool
	defer spooled.Close()
	err = r.readContents(ctx, boxes, func(_ Item, children []Item) error {
		if contents+pages.lines+len(children) > maxContents {
			return nil
		}
		for _, child := range children {
			if !seen[child.treeKey()] {
				seen[child.treeKey()] = true
				pages.add(child)
			}
		}
		return spooled.take(&pages)
	})
	pages.endPage()
	if err = cmp.Or(err, spooled.take(&pages)); err != nil || pages.lines == 0 {
		return false, err
	}
	return true, r.saveContents(ctx, pages.lines, &spooled)
}

// readContents visits each box with the codes directly inside it, as lines with no verdict.
func (r *runner) readContents(ctx context.Context, boxes []Item, visit func(box Item, children []Item) error) error {
	for len(boxes) > 0 {
		group := boxes[:groupSize(boxes)]
		boxes = boxes[len(group):]
		var codes []string
		for _, box := range group {
			codes = append(codes, box.CIS)
		}
		snap, err := r.readSnapshot(ctx, codes, r.check.FreshAfter, withContents)
		if err != nil {
			return err
		}
		for _, box := range group {
			s := snap.stateOf(snap.of(box.CIS))
			if err := cmp.Or(s.err, visit(box, linesInside(box, s.state.List(field.Child)))); err != nil {
				return err
			}
		}
	}
	return nil
}

// groupSize returns how many of the first boxes are read together. It is at least 1.
func groupSize(boxes []Item) int {
	held := 0
	for i, box := range boxes {
		if held += box.Holds; i == maxGroupBoxes || i > 0 && held > maxGroupContents {
			return i
		}
	}
	return len(boxes)
}

// linesInside gives the codes their box's place in the input. In a delivery, some move to another line of goods at the end.
func linesInside(box Item, codes []string) []Item {
	items := make([]Item, 0, len(codes))
	for entry := range files.List(codes, files.Options{}) { // A list gives no errors.
		item := itemOf(entry)
		item.File, item.Sheet, item.Line, item.Goods, item.ExpectedOwner = box.File, box.Sheet, box.Line, box.Goods, box.ExpectedOwner
		item.Box, item.Depth = box.CIS, box.Depth+1
		items = append(items, item)
	}
	return items
}

func (r *runner) saveContents(ctx context.Context, lines int, spooled *pageSpool) error {
	id := r.check.ID
	err := r.saveIfUnchanged(ctx, func(tx *postgres.Tx, updated *int) {
		tx.Count(updated, addBoxContents, pgx.StrictNamedArgs{
			"id": id, "depth": r.check.depth, "lines": lines, "pages": len(spooled.pages),
		})
	}, func(tx *postgres.Tx) error {
		return spooled.send(ctx, tx, func(page spooledPage, text string) {
			tx.Queue(insertPage, pgx.StrictNamedArgs{
				"bucket": cis.Bucket(id), "check_id": id, "page": page.number, "pending": page.lines, "items": text,
			})
		})
	})
	if err != nil {
		return fmt.Errorf("store the contents of boxes: %w", err)
	}
	return nil
}

// saveIfUnchanged updates the check's row and then its pages, in one transaction. If updateCheck
// matches no row, another node has done the same step already.
func (r *runner) saveIfUnchanged(ctx context.Context, updateCheck func(tx *postgres.Tx, updated *int), updatePages func(*postgres.Tx) error) error {
	return postgres.Transact(ctx, r.pool, func(tx *postgres.Tx) error {
		updated := 0
		updateCheck(tx, &updated)
		if err := tx.Flush(ctx); err != nil || updated == 0 {
			return cmp.Or(err, errTakenOver)
		}
		if err := updatePages(tx); err != nil {
			return err
		}
		r.check.read(tx, r.check.ID)
		tx.Notify(progressTopic(r.check.ID))
		return nil
	})
}
