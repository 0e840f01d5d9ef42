package batch

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	countWaiting   = sql.Query("count_waiting")
	countProcessed = sql.Query("count_processed")
	anyInHand      = sql.Query("any_in_hand")
	samplePassing  = sql.Query("sample_passing")
)

// Backlog names the codes of one lane that were due at some moment.
type Backlog struct {
	Lane Lane
	At   time.Time
	// Due matters to the recheck lane only.
	Due Due
}

// Count returns how many of the backlog's codes lie in their queue. It reads each one.
func (q *Queue) Count(ctx context.Context, backlog Backlog) (int, error) {
	total := 0
	err := postgres.Snapshot(ctx, q.pool, func(tx *postgres.Tx) error {
		places, err := backlog.places(ctx, tx)
		for i := 0; err == nil && i < len(places); i++ {
			p := places[i]
			query, n := countProcessed, 0
			if p.waiting {
				query = countWaiting
			}
			tx.Each([]any{&n}, func() { total += n }, query, p.bucket, p.rank, p.before)
			if i%8 == 7 { // so that no round trip is long enough to pass for a stall
				err = tx.Flush(ctx)
			}
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("count due codes: %w", err)
	}
	return total, nil
}

// Cleared reports whether each of the backlog's codes has been answered or is in
// ERROR: none is queued, in any process's batch, or waiting to be retried.
func (q *Queue) Cleared(ctx context.Context, backlog Backlog) (bool, error) {
	var left bool
	err := postgres.Snapshot(ctx, q.pool, func(tx *postgres.Tx) error {
		tx.Scan([]any{&left}, anyInHand, string(backlog.Lane), backlog.At, queue.RetryPriority)
		if err := tx.Flush(ctx); err != nil || left {
			return err
		}
		places, err := backlog.places(ctx, tx)
		left = len(places) > 0
		return err
	})
	if err != nil {
		return false, fmt.Errorf("look for due codes: %w", err)
	}
	return !left, nil
}

func (b Backlog) places(ctx context.Context, tx *postgres.Tx) (places []place, err error) {
	left := anyPriority
	if b.Lane == Recheck {
		left = retriesOnly
		if places, err = b.Due.places(ctx, tx); err != nil {
			return nil, err
		}
	}
	for {
		more, err := left.next(ctx, tx, b.At)
		if len(more) == 0 {
			return places, err
		}
		places = append(places, more...)
	}
}

// Passing returns a few codes that the registry answered lately, picked by chance.
// Asking about them tells a fault of the registry from a fault of some codes.
func (q *Queue) Passing(ctx context.Context) ([]string, error) {
	var (
		codes []string
		code  string
	)
	err := postgres.Send(ctx, q.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&code}, func() { codes = append(codes, code) }, samplePassing, rand.N(cis.Buckets))
	})
	if err != nil {
		return nil, fmt.Errorf("find codes known to pass: %w", err)
	}
	return codes, nil
}
