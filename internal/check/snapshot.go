package check

import (
	"context"
	"fmt"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	readCodeStatuses = sql.Query("read_code_statuses")
	readBlockers     = sql.Query("read_blockers")
)

// codeStatus is a code's last answer and its place in the queues. An unknown code has the zero value.
type codeStatus struct {
	updatedAt, scheduledAt, failedAt *time.Time
	recordStatus, cause              string
	urgent, imported                 bool
	state                            *field.State // nil if there is none, or if the snapshot leaves it out
	stateErr                         error        // why the stored state cannot be read
	childCount                       int          // the number of codes directly inside
}

// keepContents says whether a snapshot keeps the list of codes inside each box. A pallet's list takes a megabyte.
type keepContents bool

const (
	withContents    keepContents = true
	withoutContents keepContents = false
)

func (s *codeStatus) setState(stored history.Stored, keep keepContents) {
	s.state, s.stateErr = stored.Parse()
	s.childCount = len(s.state.List(field.Child))
	if s.childCount == 0 || keep == withContents {
		return
	}
	// A state's values point into its whole answer. Only a copy lets that memory be freed.
	s.state.SetList(field.Child, nil)
	s.state = s.state.Clone()
}

// A phase is a code's progress towards a fresh answer for one check.
type phase int

const (
	stale    phase = iota // nothing is being done to get it a fresh answer
	queued                // it is urgent, and due or being asked about
	retrying              // it failed, and waits for another attempt
	failed                // it failed for the last time
	answered              // it has a fresh answer
)

func (s codeStatus) phase(check *Check, now time.Time) phase {
	// A failure from before the check does not count: each check gets an attempt of its own.
	failedInThisCheck := s.failedAt != nil && !s.failedAt.Before(check.CreatedAt)
	switch {
	case s.updatedAt != nil && !s.imported && !s.updatedAt.Before(check.FreshAfter):
		return answered
	case failedInThisCheck && s.recordStatus == "ERROR":
		return failed
	case !s.urgent || s.recordStatus == "ERROR":
		return stale
	case s.recordStatus == "PROCESSING" || !s.scheduledAt.After(now):
		return queued
	case failedInThisCheck:
		return retrying
	}
	return stale
}

// snapshot is the status of some codes at one moment, and the blockers at that moment.
type snapshot struct {
	now      time.Time
	codes    map[string]codeStatus
	blockers []blocker
}

// A blocker is a pause or an outage that keeps the workers from asking the registry.
type blocker struct {
	Cause string
	Until *time.Time // the earliest that it can end by itself
}

// readSnapshot reads the codes and the blockers. It leaves out the states of answers from before
// statesFrom, unless the code has failed since. It takes no lock, so a
// check whose answers are all fresh waits for no worker.
func (c *Checker) readSnapshot(ctx context.Context, codes []string, statesFrom time.Time, keep keepContents) (snapshot, error) {
	select {
	case c.readSlots <- struct{}{}:
		defer func() { <-c.readSlots }()
	case <-ctx.Done():
		return snapshot{}, ctx.Err()
	}
	snap := snapshot{codes: make(map[string]codeStatus, len(codes))}
	err := postgres.Send(ctx, c.pool, func(tx *postgres.Tx) {
		var (
			code   string
			s      codeStatus
			stored history.Stored
		)
		columns := []any{
			&code, &s.updatedAt, &s.imported, &s.recordStatus, &s.urgent, &s.scheduledAt,
			&s.failedAt, &s.cause, &stored.Status, &stored.Info,
		}
		tx.Each(columns, func() {
			s.setState(stored, keep)
			snap.codes[code] = s
		}, readCodeStatuses, codes, statesFrom, history.Unconfirmed, queue.UrgentPriority)
		postgres.Collect(tx, &snap.blockers, readBlockers)
		tx.Scan([]any{&snap.now}, "SELECT clock_timestamp()") // last, so that no answer is newer
	})
	if err != nil {
		return snap, fmt.Errorf("read the codes' states: %w", err)
	}
	return snap, nil
}
