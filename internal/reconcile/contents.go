package reconcile

import (
	"context"
	"maps"
	"slices"

	"sverka/internal/known"
	"sverka/internal/queue"
	"sverka/internal/stock"
)

// formerDistance is added for the contents that a box no longer lists, so that any box that really holds a code comes first.
const formerDistance = 100

// lastContents returns the codes that the registry lists in the box, or else those that it listed last.
// Goods do not leave a place because their box was unpacked, or because the registry has left them out of an answer.
func (c *code) lastContents() []string {
	if c.Holds > 0 {
		return c.Contents()
	}
	for _, v := range c.earlier {
		if listed := known.InState(c.CIS, v.state).Contents(); len(listed) > 0 {
			return listed
		}
	}
	return slices.Collect(maps.Keys(c.contents)) // The earlier versions may have been purged.
}

// placeContents returns the positions that the box gives to its contents.
func (c *code) placeContents() map[string]stock.Boxed {
	if c.Position == nil || c.Position.Distance%formerDistance == known.MaxDepth {
		return nil
	}
	listed := c.lastContents()
	if len(listed) == 0 {
		return nil
	}
	inside := stock.Boxed{
		Box: c.CIS, Place: c.Position.Place, Account: c.Position.Account,
		Since: c.Position.Since, Distance: c.Position.Distance + 1, PutBy: c.Position.PutBy, Document: c.Position.Document,
	}
	if c.isUnpacked() || c.Holds == 0 {
		inside.Distance += formerDistance
	} else if c.Version > 1 && c.FirstSeenAt.After(inside.Since) {
		inside.Since, inside.Document = c.FirstSeenAt, "" // What is new in the box came with its last change.
	}
	positions := make(map[string]stock.Boxed, len(listed))
	for _, code := range listed {
		if c.denied[code] {
			continue
		}
		p := inside
		p.CIS = code
		// A place that was given to another account is the same place. Its boxes have not moved.
		old, wasInside := c.contents[code]
		if wasInside && (old.PlaceID() == p.PlaceID() || !old.Since.Before(c.Position.Since)) {
			p.Since, p.Document = old.Since, old.Document
		}
		if p.Document == "" && p.Since.Equal(c.Position.Since) { // The box may have got its document after it came.
			p.Document = c.Position.Document
		}
		positions[code] = p
	}
	return positions
}

// changedContents returns the codes whose positions in the box are not the stored ones.
func (c *code) changedContents(contents map[string]stock.Boxed) (changed []string) {
	for code, p := range contents {
		if p != c.contents[code] {
			changed = append(changed, code)
		}
	}
	for code := range c.contents {
		if _, stays := contents[code]; !stays {
			changed = append(changed, code)
		}
	}
	return changed
}

// writeContents stores the contents that have changed, and has them reviewed. It has the new ones checked too.
func (r *round) writeContents(ctx context.Context) error {
	var (
		boxes, moved []string
		rows         []stock.Boxed
	)
	for _, box := range r.codes {
		contents := box.placeContents()
		changed := box.changedContents(contents)
		if len(changed) == 0 {
			continue
		}
		for _, code := range changed {
			if _, wasInside := box.contents[code]; !wasInside {
				r.toQueue[code] = queue.AddOptions{Account: box.account()}
			}
		}
		if box.isUnpacked() {
			r.postpone(box.CIS) // The review of its contents may find that a sale has opened it.
		}
		moved = append(moved, changed...)
		boxes = append(boxes, box.CIS)
		rows = slices.AppendSeq(rows, maps.Values(contents))
	}
	if len(boxes) == 0 {
		return nil
	}
	r.postpone(moved...)
	if err := r.endStays(ctx, moved, boxes, rows); err != nil {
		return err
	}
	stock.ReplaceContents(r.tx, boxes, rows)
	return nil
}
