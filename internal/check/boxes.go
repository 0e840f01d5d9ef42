package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	deepenCheck = sql.Query("deepen_check")
	endDelivery = sql.Query("end_delivery")
)

const (
	// A container of pallets of boxes of packs of items is four deep.
	mostDepth = 5
	// mostOpened is the lines of a check beyond which no more boxes are opened.
	mostOpened = 1_000_000
)

// unpacking is one level of a delivery's boxes being opened.
type unpacking struct {
	*drive
	pager
	goods  []Goods
	byGTIN map[product]int
	seen   map[uint64]bool
}

// product is a GTIN in one document.
type product struct{ file, gtin string }

// openBoxes follows each time that all of a delivery's lines have their verdicts. It adds a line for
// each code inside the newest boxes that has none yet. If there is no such code, it ends the check.
func (d *drive) openBoxes(ctx context.Context) (err error) {
	u := unpacking{drive: d, pager: pager{stored: d.check.pages}, byGTIN: map[product]int{}, seen: map[uint64]bool{}}
	if u.goods, err = d.Goods(ctx, d.check); err != nil {
		return err
	}
	for i, g := range slices.Backward(u.goods) {
		u.byGTIN[productOf(g.File, g.GTIN)] = i + 1
	}
	var boxes []Item
	err = d.Each(ctx, d.check, func(item Item) error {
		if item.Goods > 0 {
			u.goods[item.Goods-1].count(item)
			if item.Holds > 0 && item.Depth == d.check.depth && !u.seen[item.identity()] {
				boxes = append(boxes, item)
			}
			u.seen[item.identity()] = true
		}
		return nil
	})
	for some := range slices.Chunk(boxes, 100) {
		if err == nil {
			err = u.open(ctx, some)
		}
	}
	if err != nil {
		return err
	}
	return u.save(ctx)
}

func productOf(file, gtin string) product { return product{file, strings.TrimLeft(gtin, "0")} }

func (u *unpacking) open(ctx context.Context, boxes []Item) error {
	var codes []string
	for _, box := range boxes {
		codes = append(codes, box.CIS)
	}
	v, err := u.look(ctx, codes, u.check.FreshAfter)
	if err != nil {
		return err
	}
	for _, box := range boxes {
		state, err := v.codes[box.CIS].state.Parse()
		switch {
		case err != nil:
			return err
		case state == nil:
			u.leaveShut(box, "the box was not opened: its state is no longer known")
		case box.Depth == mostDepth:
			u.leaveShut(box, "the box was not opened: it lies inside 5 others")
		case u.check.Lines+u.lines+len(state.Child) > mostOpened:
			u.leaveShut(box, "the box was not opened: the check would have over 1,000,000 lines")
		default:
			for entry, err := range files.List(state.Child, files.Options{}) {
				if err != nil {
					return err
				}
				if item := u.inside(box, itemOf(entry)); !u.seen[item.identity()] {
					u.seen[item.identity()] = true
					u.add(item)
				}
			}
		}
	}
	return nil
}

// leaveShut adds a line for what the box holds, so that it cannot pass for checked.
func (u *unpacking) leaveShut(box Item, why string) {
	item := u.inside(box, Item{CIS: box.CIS, Reasons: []rules.Reason{rules.NotChecked}, Detail: why})
	item.Transport = true
	u.add(item)
}

// inside gives an item its box's place, or that of another line of goods whose GTIN it has.
func (u *unpacking) inside(box, item Item) Item {
	item.Goods = box.Goods
	if own := productOf(box.File, cis.GTIN(item.CIS)); own.gtin != "" && own != productOf(box.File, u.goods[box.Goods-1].GTIN) {
		item.Goods = cmp.Or(u.byGTIN[own], box.Goods)
	}
	item.File, item.Line, item.ExpectedOwner = box.File, u.goods[item.Goods-1].Line, box.ExpectedOwner
	item.Box, item.Depth, item.Transport = box.CIS, box.Depth+1, cis.SSCC(item.CIS) != ""
	return item
}

func (u *unpacking) save(ctx context.Context) error {
	id := u.check.ID
	err := postgres.Transact(ctx, u.pool, func(tx *postgres.Tx) error {
		ours := 0
		if u.turnPage(); u.lines > 0 {
			tx.Count(&ours, deepenCheck, id, u.check.depth, u.lines, len(u.full))
		} else {
			for i := range u.goods {
				u.goods[i].conclude()
			}
			text, _ := json.Marshal(u.goods)
			tx.Count(&ours, endDelivery, id, u.check.depth, string(text))
		}
		if err := tx.Flush(ctx); err != nil || ours == 0 {
			return cmp.Or(err, errOvertaken)
		}
		u.queue(tx, id)
		u.check.read(tx, id)
		tx.Notify(advanced(id))
		return nil
	})
	if err != nil {
		return fmt.Errorf("open the delivery's boxes: %w", err)
	}
	u.metrics.observe(u.check, Counts{})
	return nil
}
