package batch

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/postgres"
	"sverka/internal/queue"
)

// Due says which answered codes are to be checked again. The zero value says none.
type Due struct {
	// Since is the start of a calendar day, in the zone whose days count. A code with
	// a cadence of n days is due if its answer is from n or more days before that day.
	// With a later time of the day, the daily codes that were answered before that time are due too.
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

// An indexRange is the due codes of one bucket that have one priority, or one cadence.
// They lie next to each other in an index.
type indexRange struct {
	bucket  int16
	waiting bool      // true for NEW codes, false for PROCESSED ones
	key     int16     // the priority of NEW codes, or the cadence of PROCESSED ones
	before  time.Time // the range ends at this scheduled_at or updated_at
}

// args returns the parameters by which a statement finds the account's codes in the range.
func (r indexRange) args(account string) pgx.StrictNamedArgs {
	if r.waiting {
		return pgx.StrictNamedArgs{"bucket": r.bucket, "account": account, "priority": r.key, "due_by": r.before}
	}
	return pgx.StrictNamedArgs{"bucket": r.bucket, "account": account, "cadence": r.key, "answered_before": r.before}
}

// priorityRange includes both its ends.
type priorityRange struct{ low, high int16 }

var (
	anyPriority = priorityRange{0, queue.UrgentPriority}
	notUrgent   = priorityRange{0, queue.UrgentPriority - 1}
	urgentOnly  = priorityRange{queue.UrgentPriority, queue.UrgentPriority}
	retriesOnly = priorityRange{queue.RetryPriority, queue.RetryPriority}
)

// nextDue finds the highest priority that had due codes at the time dueAt (zero means now), and
// returns their ranges. It narrows p to the priorities below. So repeated calls go down
// the queue, until one returns nothing.
func (p *priorityRange) nextDue(ctx context.Context, tx *postgres.Tx, account string, dueAt time.Time) ([]indexRange, error) {
	var ranges []indexRange
	for len(ranges) == 0 && p.low <= p.high {
		var heads []queue.WaitingHead
		queue.FindWaitingHeads(tx, account, &heads, p.low, p.high)
		if err := tx.Flush(ctx); err != nil || len(heads) == 0 {
			return nil, err
		}
		if dueAt.IsZero() {
			dueAt = tx.Now
		}
		top := p.low
		for _, h := range heads {
			top = max(top, h.Priority)
		}
		for _, h := range heads {
			if h.Priority == top && !h.ScheduledAt.After(dueAt) {
				ranges = append(ranges, indexRange{bucket: h.Bucket, waiting: true, key: top, before: dueAt})
			}
		}
		p.high = top - 1
	}
	return ranges, nil
}

// ranges returns the index ranges that hold due re-checks.
func (d Due) ranges(ctx context.Context, tx *postgres.Tx, account string) ([]indexRange, error) {
	if d.Since.IsZero() {
		return nil, nil
	}
	var heads []queue.ProcessedHead
	queue.FindProcessedHeads(tx, account, &heads)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	var ranges []indexRange
	for _, h := range heads {
		if before := d.before(h.Cadence); h.UpdatedAt.Before(before) {
			ranges = append(ranges, indexRange{bucket: h.Bucket, key: int16(h.Cadence), before: before})
		}
	}
	return ranges, nil
}
