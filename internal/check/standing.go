package check

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/cis"
	"sverka/internal/history"
	"sverka/internal/postgres"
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
	urgent                           bool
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
	case s.updatedAt != nil && !s.updatedAt.Before(check.FreshAfter):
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
func look(ctx context.Context, pool *pgxpool.Pool, codes []string) (view, error) {
	v := view{codes: make(map[string]standing, len(codes))}
	err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		var (
			code string
			s    standing
		)
		columns := []any{
			&code, &s.updatedAt, &s.recordStatus, &s.urgent, &s.scheduledAt,
			&s.failedAt, &s.cause, &s.state.Status, &s.state.Tracked, &s.product,
		}
		for bucket, group := range cis.ByBucket(codes) {
			if len(group) > 0 {
				tx.Each(columns, func() { v.codes[code] = s }, readStandings, int16(bucket), group)
			}
		}
		postgres.Collect(tx, &v.hindrances, readHindrance)
		tx.Scan([]any{&v.now}, "SELECT clock_timestamp()") // after all that was read
		return nil
	})
	if err != nil {
		return v, fmt.Errorf("read the codes' states: %w", err)
	}
	return v, nil
}
