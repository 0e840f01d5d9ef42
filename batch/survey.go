package batch

import (
	"context"
	"slices"
	"time"

	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	surveyWaiting   = sql.Query("survey_waiting")
	surveyProcessed = sql.Query("survey_processed")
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
func (d Due) before(cadence int16) time.Time {
	switch {
	case d.All:
		return d.Since
	case cadence == 0 || d.Since.IsZero():
		return time.Time{}
	}
	return d.Since.AddDate(0, 0, 1-int(cadence))
}

// A place is a stretch of a queue's index in which due codes lie.
type place struct {
	bucket  int16
	waiting bool  // in the on-demand queue
	rank    int16 // the priority there, otherwise the cadence
	before  time.Time
}

// head is the first entry of such a stretch, due or not.
type head struct {
	Bucket, Rank int16
	At           time.Time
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
		var heads []head
		postgres.Collect(tx, &heads, surveyWaiting, p.low, p.high, queue.UrgentPriority)
		if err := tx.Flush(ctx); err != nil || len(heads) == 0 {
			return nil, err
		}
		if by.IsZero() {
			by = tx.Now
		}
		top := slices.MaxFunc(heads, func(a, b head) int { return int(a.Rank - b.Rank) }).Rank
		for _, h := range heads {
			if h.Rank == top && !h.At.After(by) {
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
	var heads []head
	postgres.Collect(tx, &heads, surveyProcessed)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	var places []place
	for _, h := range heads {
		if before := d.before(h.Rank); h.At.Before(before) {
			places = append(places, place{bucket: h.Bucket, rank: h.Rank, before: before})
		}
	}
	return places, nil
}
