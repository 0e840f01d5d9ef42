package batch

import (
	"context"
	"slices"
	"time"

	"sverka/internal/postgres"
	"sverka/internal/queue"
)

// Due says which known codes are to be checked again. The zero value says none.
type Due struct {
	// Since is the start of a calendar day, in the zone whose days count. A code with
	// a cadence of n days is due if its answer is from n or more days before that day.
	Since time.Time
	// All makes every answer older than Since due, whatever its cadence.
	All bool
}

// before returns the time that a code's answer must precede for it to be due.
func (d Due) before(cadence queue.Cadence) time.Time {
	if d.All || d.Since.IsZero() {
		return d.Since
	}
	return cadence.DueBefore(d.Since)
}

// A place is a stretch of a queue's index in which due codes lie.
type place struct {
	bucket  int16
	waiting bool  // in the on-demand queue
	rank    int16 // the priority there, otherwise the cadence
	before  time.Time
}

// priorities is a range of them, both ends included.
type priorities struct{ low, high int16 }

var (
	anyPriority = priorities{0, queue.UrgentPriority}
	urgentOnly  = priorities{queue.UrgentPriority, queue.UrgentPriority}
	retriesOnly = priorities{queue.RetryPriority, queue.RetryPriority}
)

// next finds the highest priority at which codes were due by the given time (zero for
// now), and returns their places. It narrows p to the priorities below, so that
// repeated calls walk down the queue, until one returns nothing.
func (p *priorities) next(ctx context.Context, tx *postgres.Tx, by time.Time) ([]place, error) {
	var places []place
	for len(places) == 0 && p.low <= p.high {
		var heads []queue.WaitingHead
		queue.FindWaitingHeads(tx, &heads, p.low, p.high)
		if err := tx.Flush(ctx); err != nil || len(heads) == 0 {
			return nil, err
		}
		if by.IsZero() {
			by = tx.Now
		}
		top := slices.MaxFunc(heads, func(a, b queue.WaitingHead) int { return int(a.Priority - b.Priority) }).Priority
		for _, h := range heads {
			if h.Priority == top && !h.ScheduledAt.After(by) {
				places = append(places, place{bucket: h.Bucket, waiting: true, rank: top, before: by})
			}
		}
		p.high = top - 1
	}
	return places, nil
}

// places returns where known codes are due.
func (d Due) places(ctx context.Context, tx *postgres.Tx) ([]place, error) {
	if d.Since.IsZero() {
		return nil, nil
	}
	var heads []queue.ProcessedHead
	queue.FindProcessedHeads(tx, &heads)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	var places []place
	for _, h := range heads {
		if before := d.before(h.Cadence); h.UpdatedAt.Before(before) {
			places = append(places, place{bucket: h.Bucket, rank: int16(h.Cadence), before: before})
		}
	}
	return places, nil
}
