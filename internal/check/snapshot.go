package check

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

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
	recordStatus, cause, account     string
	urgent                           bool
	unconfirmed                      bool // the state was imported, or a field was not tracked at its last check; so it is never fresh
	// The last answer is in one of these, unless there is none or the snapshot leaves it out. See snapshot.stateOf.
	whole  *codeState
	packed history.Packed
}

// codeState is the state in a code's last answer.
type codeState struct {
	state      *field.State
	err        error // why the stored state cannot be read
	childCount int   // the number of codes directly inside
}

// keepContents says whether a snapshot keeps the list of codes inside each box. A pallet's list takes a megabyte.
type keepContents bool

const (
	withContents    keepContents = true
	withoutContents keepContents = false
)

func parseState(stored history.Stored, keep keepContents) (s codeState) {
	s.state, s.err = stored.Parse()
	if s.childCount = len(s.state.List(field.Child)); s.childCount > 0 && keep == withoutContents {
		// A state's values point into its whole answer. Only a copy lets that memory be freed.
		s.state.SetList(field.Child, nil)
		s.state = s.state.Clone()
	}
	return s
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

func (s *codeStatus) phase(check *Check, now time.Time) phase {
	// A failure from before the check does not count: each check gets an attempt of its own.
	failedInThisCheck := s.failedAt != nil && !s.failedAt.Before(check.CreatedAt)
	switch {
	case s.updatedAt != nil && !s.unconfirmed && !s.updatedAt.Before(check.FreshAfter):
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
	statuses []codeStatus
	places   map[string]int // of each known code in statuses
	unpacker history.Unpacker
	blockers []blocker
}

func (s snapshot) of(code string) *codeStatus {
	if i, known := s.places[code]; known {
		return &s.statuses[i]
	}
	return new(codeStatus)
}

// stateOf unpacks an answer only when it is needed, because a state takes four times the memory.
func (s snapshot) stateOf(c *codeStatus) codeState {
	if c.whole != nil {
		return *c.whole
	}
	return parseState(s.unpacker.Unpack(c.packed), withContents)
}

// A blocker is a pause or an outage that keeps an account from asking the registry.
type blocker struct {
	Account, Kind, Cause string
	Until                *time.Time // the earliest that it can end by itself
}

// These are values of statesFrom.
var allStates, noStates = time.Time{}, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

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
	snap := snapshot{statuses: make([]codeStatus, 0, len(codes)), places: make(map[string]int, len(codes))}
	err := postgres.Snapshot(ctx, c.pool, func(tx *postgres.Tx) error { return snap.read(ctx, tx, codes, statesFrom, keep) })
	if err != nil {
		return snap, fmt.Errorf("read the codes' states: %w", err)
	}
	return snap, nil
}

func (s *snapshot) read(ctx context.Context, tx *postgres.Tx, codes []string, statesFrom time.Time, keep keepContents) error {
	var (
		code  string
		c     codeStatus
		whole history.Fields
	)
	columns := []any{
		&code, &c.updatedAt, &c.unconfirmed, &c.recordStatus, &c.urgent, &c.scheduledAt,
		&c.failedAt, &c.cause, &c.account, &c.packed.Status, &whole, &c.packed.BaseID, &c.packed.Diff,
	}
	tx.Each(columns, func() {
		if c.whole = nil; c.packed.Diff.Valid {
			s.unpacker.Want(c.packed)
		} else if c.packed.Status != nil {
			c.whole = new(parseState(history.Stored{Status: c.packed.Status, Info: whole}, keep))
		}
		s.statuses, s.places[code] = append(s.statuses, c), len(s.statuses)
	}, readCodeStatuses, pgx.StrictNamedArgs{
		"codes": codes, "states_from": statesFrom, "urgent_priority": queue.UrgentPriority,
		"imported_hash": history.Unconfirmed, "tracked_fields": len(field.Tracked),
	})
	postgres.Collect(tx, &s.blockers, readBlockers)
	tx.Scan([]any{&s.now}, "SELECT clock_timestamp()") // last, so that no answer is newer
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	return s.unpacker.ReadBases(ctx, tx)
}
