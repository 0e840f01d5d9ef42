package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	deleteContents = sql.Query("delete_contents")
	insertContents = sql.Query("insert_contents")
)

const (
	// unpackedDistance is added for an unpacked box, so that any box that really holds a code comes first.
	unpackedDistance = 100
	// maxDepth is three times what the registry allows. It ends the reviews of boxes that list each other.
	maxDepth = 20
)

// lastContents returns the codes that the registry lists in the box. If it is unpacked, those are the last that were listed.
func (c *code) lastContents() []string {
	listed := c.state.List(field.Child)
	for i := 0; len(listed) == 0 && c.isUnpacked() && i < len(c.earlier); i++ {
		listed = c.earlier[i].state.List(field.Child)
	}
	return listed
}

// placeContents returns the positions that the box gives to its contents.
func (c *code) placeContents() map[string]position {
	if c.position == nil || c.position.Distance%unpackedDistance == maxDepth {
		return nil
	}
	listed := c.lastContents()
	if len(listed) == 0 {
		return nil
	}
	inside := position{Box: c.cis, Place: c.position.Place, Since: c.position.Since, Distance: c.position.Distance + 1}
	if c.isUnpacked() {
		inside.Distance += unpackedDistance
	} else if c.number > 1 && c.seenAt.After(inside.Since) {
		inside.Since = c.seenAt // What is new in the box came with its last change.
	}
	positions := make(map[string]position, len(listed))
	for _, text := range listed {
		if parsed, err := (cis.Parser{}).Parse(text); err == nil {
			p := inside
			if p.CIS = parsed.CIS; c.contents[p.CIS].Place == p.Place {
				p.Since = c.contents[p.CIS].Since
			}
			positions[p.CIS] = p
		}
	}
	return positions
}

// writeContents stores the contents that have changed, and queues them for a review. It queues the new ones for a check too.
func (r *round) writeContents(ctx context.Context) (err error) {
	var (
		boxes     []string
		rows      []position
		accountOf = map[string]string{}
	)
	for _, box := range r.codes {
		contents, changed := box.placeContents(), len(r.next)
		for code, p := range contents {
			if old, known := box.contents[code]; p != old {
				if r.next = append(r.next, code); !known {
					accountOf[code] = box.account
				}
			}
		}
		for code := range box.contents {
			if _, stays := contents[code]; !stays {
				r.next = append(r.next, code)
			}
		}
		if len(r.next) > changed {
			boxes, rows = append(boxes, box.cis), slices.AppendSeq(rows, maps.Values(contents))
		}
	}
	if len(boxes) == 0 {
		return nil
	}
	r.tx.Queue(deleteContents, boxes)
	r.tx.Queue(insertContents, pgx.StrictNamedArgs{
		"buckets":   column(rows, func(p position) int16 { return cis.Bucket(p.CIS) }),
		"codes":     column(rows, func(p position) string { return p.CIS }),
		"boxes":     column(rows, func(p position) string { return p.Box }),
		"places":    column(rows, func(p position) string { return p.Place }),
		"since":     column(rows, func(p position) time.Time { return p.Since }),
		"distances": column(rows, func(p position) int16 { return p.Distance }),
	})
	if err := r.tx.Flush(ctx); err != nil { // The buckets are locked last, and so for the shortest time.
		return err
	}
	r.queued, err = queue.AddIn(ctx, r.tx, slices.Collect(maps.Keys(accountOf)), func(code string) queue.AddOptions {
		return queue.AddOptions{Account: accountOf[code]}
	})
	return err
}
