package batch

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var (
	countWaiting         = sql.Query("count_waiting")
	countProcessed       = sql.Query("count_processed")
	anyClaimedOrRetrying = sql.Query("any_claimed_or_retrying")
	sampleAnswered       = sql.Query("sample_answered")
)

// rangesPerCount keeps a round trip of Count within the statement timeout.
const rangesPerCount = 8

// Backlog names the codes of one lane that were due at the time At.
type Backlog struct {
	Lane Lane
	At   time.Time
	// Due matters to the recheck lane only.
	Due Due
}

// Count returns how many of the backlog's codes are still queued. Its cost grows with their number.
func (q *Queue) Count(ctx context.Context, backlog Backlog) (int, error) {
	total := 0
	err := postgres.Snapshot(ctx, q.pool, func(tx *postgres.Tx) error {
		ranges, err := backlog.ranges(ctx, tx, q.account)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(ranges, rangesPerCount) {
			for _, r := range some {
				query := countProcessed
				if r.waiting {
					query = countWaiting
				}
				var n int
				tx.Each([]any{&n}, func() { total += n }, query, r.args(q.account))
			}
			if err := tx.Flush(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, fmt.Errorf("count due codes: %w", err)
	}
	return total, nil
}

// Cleared reports whether each of the backlog's codes has been answered or is in
// ERROR: none is queued, in any process's batch, or waiting to be retried.
func (q *Queue) Cleared(ctx context.Context, backlog Backlog) (bool, error) {
	var pending bool
	err := postgres.Snapshot(ctx, q.pool, func(tx *postgres.Tx) error {
		tx.Scan([]any{&pending}, anyClaimedOrRetrying, pgx.StrictNamedArgs{
			"lane": string(backlog.Lane), "due_by": backlog.At, "retry_priority": queue.RetryPriority,
			"account": q.account,
		})
		if err := tx.Flush(ctx); err != nil || pending {
			return err
		}
		ranges, err := backlog.ranges(ctx, tx, q.account)
		pending = len(ranges) > 0
		return err
	})
	if err != nil {
		return false, fmt.Errorf("find due codes: %w", err)
	}
	return !pending, nil
}

// ranges returns every index range that holds codes of the backlog.
func (b Backlog) ranges(ctx context.Context, tx *postgres.Tx, account string) (ranges []indexRange, err error) {
	priorities := anyPriority
	if b.Lane == Recheck {
		priorities = retriesOnly
		ranges, err = b.Due.ranges(ctx, tx, account)
		if err != nil {
			return nil, err
		}
	}
	for {
		more, err := priorities.nextDue(ctx, tx, account, b.At)
		if err != nil {
			return nil, err
		}
		if len(more) == 0 {
			return ranges, nil
		}
		ranges = append(ranges, more...)
	}
}

// Passing returns a few random codes that the registry answered recently. They serve as canaries:
// if a request for them fails too, the registry is at fault, and not some other codes.
func (q *Queue) Passing(ctx context.Context) ([]string, error) {
	var (
		codes []string
		code  string
	)
	err := postgres.Send(ctx, q.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&code}, func() { codes = append(codes, code) }, sampleAnswered, rand.N(cis.Buckets), q.account)
	})
	if err != nil {
		return nil, fmt.Errorf("find recently answered codes: %w", err)
	}
	return codes, nil
}
