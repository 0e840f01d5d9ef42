package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	addBoxContents = sql.Query("add_box_contents")
	endDelivery    = sql.Query("end_delivery")
)

const (
	// maxBoxDepth is one more than a container of pallets of boxes of packs of items needs.
	maxBoxDepth = 5
	// maxOpenedLines is the number of lines in a check above which no more boxes are opened.
	maxOpenedLines = 1_000_000
	// Boxes are read in groups, which end at either of these limits.
	maxGroupBoxes    = 100
	maxGroupContents = 50_000
)

// boxOpener opens one level of a delivery's boxes.
type boxOpener struct {
	*runner
	pageBuilder
	spooled pageSpool
	goods   []Goods
	byGTIN  map[product]int
	seen    map[uint64]bool
}

// product is a GTIN in one document.
type product struct{ file, gtin string }

// openBoxes is called whenever all of a delivery's lines have their verdicts. It adds a line for
// each new code inside the boxes that were added last. If there is no such code, it ends the check.
func (r *runner) openBoxes(ctx context.Context) (err error) {
	o := boxOpener{runner: r, pageBuilder: pageBuilder{stored: r.check.pages}, byGTIN: map[product]int{}, seen: map[uint64]bool{}}
	defer o.spooled.Close()
	if o.goods, err = r.Goods(ctx, r.check); err != nil {
		return err
	}
	for i, g := range slices.Backward(o.goods) {
		o.byGTIN[productOf(g.File, g.GTIN)] = i + 1
	}
	var boxes []Item
	err = r.Each(ctx, r.check, func(item Item) error {
		if item.Goods > 0 {
			o.goods[item.Goods-1].count(item)
			if item.Holds > 0 && item.Depth == r.check.depth && !o.seen[item.duplicateKey()] {
				boxes = append(boxes, item)
			}
			o.seen[item.duplicateKey()] = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	for len(boxes) > 0 {
		n := groupSize(boxes)
		if err := cmp.Or(o.open(ctx, boxes[:n]), o.spooled.take(&o.pageBuilder)); err != nil {
			return err
		}
		boxes = boxes[n:]
	}
	o.endPage()
	if err := o.spooled.take(&o.pageBuilder); err != nil {
		return err
	}
	return o.save(ctx)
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

func productOf(file, gtin string) product { return product{file, strings.TrimLeft(gtin, "0")} }

func (o *boxOpener) open(ctx context.Context, boxes []Item) error {
	var codes []string
	for _, box := range boxes {
		codes = append(codes, box.CIS)
	}
	snap, err := o.readSnapshot(ctx, codes, o.check.FreshAfter, withContents)
	if err != nil {
		return err
	}
	for _, box := range boxes {
		s := snap.codes[box.CIS]
		switch {
		case s.stateErr != nil:
			return s.stateErr
		case s.state == nil:
			o.addUnopened(box, "the box was not opened: its state is no longer known")
		case box.Depth == maxBoxDepth:
			o.addUnopened(box, "the box was not opened: it lies inside 5 others")
		case o.check.Lines+o.lines+s.childCount > maxOpenedLines:
			o.addUnopened(box, "the box was not opened: the check would have over 1,000,000 lines")
		default:
			for entry, err := range files.List(s.state.List(field.Child), files.Options{}) {
				if err != nil {
					return err
				}
				if item := o.placeInside(box, itemOf(entry)); !o.seen[item.duplicateKey()] {
					o.seen[item.duplicateKey()] = true
					o.add(item)
				}
			}
		}
	}
	return nil
}

// addUnopened adds a not_checked line for the contents of a box, so that they do not count as checked.
func (o *boxOpener) addUnopened(box Item, why string) {
	item := o.placeInside(box, Item{CIS: box.CIS, Reasons: []rules.Reason{rules.NotChecked}, Detail: why})
	item.Transport = true
	o.add(item)
}

// placeInside puts an item on its box's line of goods, or on another line that has the item's GTIN.
func (o *boxOpener) placeInside(box, item Item) Item {
	item.Goods = box.Goods
	if own := productOf(box.File, cis.GTIN(item.CIS)); own.gtin != "" && own != productOf(box.File, o.goods[box.Goods-1].GTIN) {
		item.Goods = cmp.Or(o.byGTIN[own], box.Goods)
	}
	item.File, item.Line, item.ExpectedOwner = box.File, o.goods[item.Goods-1].Line, box.ExpectedOwner
	item.Box, item.Depth, item.Transport = box.CIS, box.Depth+1, cis.SSCC(item.CIS) != ""
	return item
}

func (o *boxOpener) save(ctx context.Context) error {
	id := o.check.ID
	err := postgres.Transact(ctx, o.pool, func(tx *postgres.Tx) error {
		updated := 0
		if o.lines > 0 {
			tx.Count(&updated, addBoxContents, id, o.check.depth, o.lines, len(o.spooled.pages))
		} else {
			for i := range o.goods {
				o.goods[i].finish()
			}
			text, _ := json.Marshal(o.goods)
			tx.Count(&updated, endDelivery, id, o.check.depth, string(text))
		}
		if err := tx.Flush(ctx); err != nil || updated == 0 {
			return cmp.Or(err, errTakenOver)
		}
		if err := o.spooled.insert(ctx, tx, id, o.stored); err != nil {
			return err
		}
		o.check.read(tx, id)
		tx.Notify(progressTopic(id))
		return nil
	})
	if err != nil {
		return fmt.Errorf("open the delivery's boxes: %w", err)
	}
	o.metrics.observe(o.check, Counts{})
	return nil
}
