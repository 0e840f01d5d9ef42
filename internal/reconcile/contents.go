package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/known"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	deleteContents = sql.Query("delete_contents")
	insertContents = sql.Query("insert_contents")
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
func (c *code) placeContents() map[string]position {
	if c.Position == nil || c.Position.Distance%formerDistance == known.MaxDepth {
		return nil
	}
	listed := c.lastContents()
	if len(listed) == 0 {
		return nil
	}
	inside := position{
		Box: c.CIS, Place: c.Position.Place, Account: c.Position.Account,
		Since: c.Position.Since, Distance: c.Position.Distance + 1, PutBy: c.Position.PutBy, Document: c.Position.Document,
	}
	if c.isUnpacked() || c.Holds == 0 {
		inside.Distance += formerDistance
	} else if c.Version > 1 && c.FirstSeenAt.After(inside.Since) {
		inside.Since, inside.Document = c.FirstSeenAt, "" // What is new in the box came with its last change.
	}
	positions := make(map[string]position, len(listed))
	for _, code := range listed {
		if c.denied[code] {
			continue
		}
		p := inside
		p.CIS = code
		// A place that was given to another account is the same place. Its boxes have not moved.
		old, wasInside := c.contents[code]
		if wasInside && (old.placeID() == p.placeID() || !old.Since.Before(c.Position.Since)) {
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
func (c *code) changedContents(contents map[string]position) (changed []string) {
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
		rows         []position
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
	r.tx.Queue(deleteContents, boxes)
	r.tx.Queue(insertContents, pgx.StrictNamedArgs{
		"buckets":   column(rows, func(p position) int16 { return cis.Bucket(p.CIS) }),
		"codes":     column(rows, func(p position) string { return p.CIS }),
		"boxes":     column(rows, func(p position) string { return p.Box }),
		"places":    column(rows, func(p position) string { return p.Place }),
		"accounts":  column(rows, func(p position) string { return p.Account }),
		"put_by":    column(rows, func(p position) string { return p.PutBy }),
		"documents": column(rows, func(p position) string { return p.Document }),
		"since":     column(rows, func(p position) time.Time { return p.Since }),
		"distances": column(rows, func(p position) int16 { return p.Distance }),
	})
	return nil
}
