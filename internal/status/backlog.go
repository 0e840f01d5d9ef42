package status

import (
	"context"
	"time"

	"sverka/internal/config/calendar"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	surveyWaiting   = sql.Query("survey_waiting")
	surveyProcessed = sql.Query("survey_processed")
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

// head is the first entry of a bucket's queue for one priority or cadence.
type head struct {
	Bucket, Rank int16
	At           time.Time
}

// survey finds each lane's oldest due code among the heads of the queues' indexes.
func (b *Backlogs) survey(ctx context.Context, tx *postgres.Tx, zone *time.Location) error {
	var known []head
	postgres.Collect(tx, &known, surveyProcessed)

	// A round sees each bucket's highest priority, so it takes one for each that is in use.
	for top := int16(queue.UrgentPriority); top >= queue.RetryPriority; {
		var heads []head
		postgres.Collect(tx, &heads, surveyWaiting, queue.RetryPriority, top, queue.UrgentPriority)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		top = queue.RetryPriority - 1
		for _, h := range heads {
			top = max(top, h.Rank-1)
			if h.Rank == queue.RetryPriority {
				b.Recheck.note(h.At, tx.Now)
			} else {
				b.New.note(h.At, tx.Now)
			}
		}
	}
	for _, h := range known {
		if days := int(h.Rank); days > 0 {
			b.Recheck.note(calendar.DayOf(h.At.In(zone).AddDate(0, 0, days)), tx.Now)
		}
	}
	return nil
}

func (b *Backlog) note(due, now time.Time) {
	if !due.After(now) && (b.DueSince == nil || due.Before(*b.DueSince)) {
		b.DueSince = &due
	}
}
