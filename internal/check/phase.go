package check

import (
	"context"
	"fmt"
	"time"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var readBlockers = sql.Query("read_blockers")

// A phase is a code's progress towards a fresh answer for one check.
type phase int

const (
	unsettled phase = iota // the registry must first say which reading of the text it knows
	stale                  // nothing is being done to get it a fresh answer
	queued                 // it is urgent, and due or being asked about
	retrying               // it failed, and waits for another attempt
	failed                 // it failed for the last time
	answered               // it has a fresh answer
)

func phaseOf(r *known.Record, fresh known.Fresh, now time.Time) phase {
	q := r.Queue
	failedInThisCheck := fresh.HasTried(q.FailedAt, now)
	switch {
	case r.Doubt(fresh, now) == nil:
		return answered
	case failedInThisCheck && q.InError():
		return failed
	case q.Priority != queue.UrgentPriority || q.InError():
		return stale
	case q.IsClaimed() || !q.ScheduledAt.After(now):
		return queued
	case failedInThisCheck:
		return retrying
	}
	return stale
}

// A snapshot is the records of some codes at one moment, and what keeps the registry from being asked then.
type snapshot struct {
	known.Records
	fresh  known.Fresh
	giveUp causeToGiveUp
}

// readSnapshot reads the codes of some lines. It leaves out the states of answers from before statesFrom.
func (r *runner) readSnapshot(ctx context.Context, items []*Item, statesFrom time.Time) (snapshot, error) {
	select {
	case r.readSlots <- struct{}{}:
		defer func() { <-r.readSlots }()
	case <-ctx.Done():
		return snapshot{}, ctx.Err()
	}
	query := known.Query{Codes: codesOfPending(items), Typed: true, StatesFrom: statesFrom}
	var (
		records  known.Records
		blockers []blocker
	)
	err := postgres.Snapshot(ctx, r.pool, func(tx *postgres.Tx) (err error) {
		postgres.Collect(tx, &blockers, readBlockers)
		records, err = known.ReadIn(ctx, tx, query)
		return err
	})
	if err != nil {
		return snapshot{}, fmt.Errorf("look for answers: %w", err)
	}
	return snapshot{records, r.freshAt(records.Now), r.deadline.causes(blockers, records.Now)}, nil
}

// phaseOf returns a line's record and its phase.
func (s snapshot) phaseOf(item *Item) (*known.Record, phase) {
	record, settled := item.recordOf(s.Records, s.fresh)
	if !settled {
		return record, unsettled
	}
	return record, phaseOf(record, s.fresh, s.Now)
}

// freshAt returns the check's age limit. If the database's clock has been set back to before the
// check began, the check begins again now, or no answer could ever be new enough.
func (r *runner) freshAt(now time.Time) known.Fresh {
	fresh := *r.fresh.Load()
	if ahead := fresh.AskedAt.Sub(now); ahead > 0 {
		fresh = known.Fresh{After: fresh.After.Add(-ahead), AskedAt: now}
		r.fresh.Store(&fresh)
	}
	return fresh
}
