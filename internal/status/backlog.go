package status

import (
	"context"
	"time"

	"sverka/internal/postgres"
	"sverka/internal/queue"
)

// Backlogs are what waits in each lane.
type Backlogs struct {
	New     Backlog `json:"new" doc:"Counts every code in the on-demand queue, also those scheduled for later and retries"`
	Recheck Backlog `json:"recheck" doc:"Counts what the open run has left; 0 while none is open"`
	Limit   int64   `json:"limit" doc:"The setting http.max_backlog"`
}

// Backlog is what waits in one lane.
type Backlog struct {
	Codes    int64      `json:"codes"`
	DueSince *time.Time `json:"due_since" doc:"When the oldest code fell due; null if none is due"`
}

func (b Backlog) plus(other Backlog) Backlog {
	return Backlog{b.Codes + other.Codes, earlier(b.DueSince, other.DueSince)}
}

// findOldestDue sets each lane's DueSince from the first codes in the queue's indexes.
// since is what control.AccountState.DueSince gives.
func (b *Backlogs) findOldestDue(ctx context.Context, tx *postgres.Tx, account string, since time.Time) error {
	var processed []queue.ProcessedHead
	queue.FindProcessedHeads(tx, account, &processed)

	// One read sees only each bucket's highest priority, so there is a read for each priority in use.
	for high := int16(queue.UrgentPriority); high >= queue.RetryPriority; {
		var waiting []queue.WaitingHead
		queue.FindWaitingHeads(tx, account, &waiting, queue.RetryPriority, high)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		high = queue.RetryPriority - 1
		for _, head := range waiting {
			high = max(high, head.Priority-1)
			if head.Priority == queue.RetryPriority {
				b.Recheck.noteDue(head.ScheduledAt, tx.Now)
			} else {
				b.New.noteDue(head.ScheduledAt, tx.Now)
			}
		}
	}
	for _, head := range processed {
		if due, ever := head.Cadence.DueAt(head.UpdatedAt.In(since.Location())); ever {
			b.Recheck.noteDue(due, tx.Now)
		}
		if head.UpdatedAt.Before(head.Cadence.DueBefore(since)) {
			b.Recheck.noteDue(since, tx.Now)
		}
	}
	return nil
}

func (b *Backlog) noteDue(due, now time.Time) {
	if !due.After(now) && (b.DueSince == nil || due.Before(*b.DueSince)) {
		b.DueSince = &due
	}
}
