package check

import (
	"context"
	"fmt"
	"time"

	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	readStandings = sql.Query("read_standings")
	readHindrance = sql.Query("read_hindrance")
)

// standing is a code's last answer and its place in the queues. The zero value is an unknown code's.
type standing struct {
	updatedAt, scheduledAt, failedAt *time.Time
	recordStatus, cause, product     string
	urgent, imported                 bool
	state                            history.Stored
}

// A phase is how far a code has come, as one check sees it.
type phase int

const (
	stale    phase = iota // nothing is being done to get it a young answer
	queued                // it is urgent, and due or being asked about
	retrying              // it failed, and waits for another attempt
	failed                // it failed for the last time
	answered
)

func (s standing) phase(check *Check, now time.Time) phase {
	// An earlier failure says nothing: each check gets a try of its own.
	tried := s.failedAt != nil && !s.failedAt.Before(check.CreatedAt)
	switch {
	case s.updatedAt != nil && !s.imported && !s.updatedAt.Before(check.FreshAfter):
		return answered
	case tried && s.recordStatus == "ERROR":
		return failed
	case !s.urgent || s.recordStatus == "ERROR":
		return stale
	case s.recordStatus == "PROCESSING" || !s.scheduledAt.After(now):
		return queued
	case tried:
		return retrying
	}
	return stale
}

// view is some codes at one moment, and what keeps the registry from being asked about them.
type view struct {
	now        time.Time
	codes      map[string]standing
	hindrances []hindrance
}

type hindrance struct {
	Cause string
	Until *time.Time // the earliest that it can end by itself
}

// look takes no lock, so a check whose answers are all young enough waits for no worker.
func (c *Checker) look(ctx context.Context, codes []string, statesFrom time.Time) (view, error) {
	select {
	case c.turns <- struct{}{}:
		defer func() { <-c.turns }()
	case <-ctx.Done():
		return view{}, ctx.Err()
	}
	v := view{codes: make(map[string]standing, len(codes))}
	err := postgres.Send(ctx, c.pool, func(tx *postgres.Tx) {
		var (
			code string
			s    standing
		)
		columns := []any{
			&code, &s.updatedAt, &s.imported, &s.recordStatus, &s.urgent, &s.scheduledAt,
			&s.failedAt, &s.cause, &s.state.Status, &s.state.Tracked, &s.product,
		}
		tx.Each(columns, func() { v.codes[code] = s }, readStandings, codes, statesFrom, history.Unconfirmed, queue.UrgentPriority)
		postgres.Collect(tx, &v.hindrances, readHindrance)
		tx.Scan([]any{&v.now}, "SELECT clock_timestamp()") // after all that was read
	})
	if err != nil {
		return v, fmt.Errorf("read the codes' states: %w", err)
	}
	return v, nil
}
