package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	bucketsWithErrors    = sql.Query("buckets_with_errors")
	groupErrors          = sql.Query("group_errors")
	listErrors           = sql.Query("list_errors")
	retryErrors          = sql.Query("retry_errors")
	countTransientErrors = sql.Query("count_transient_errors")
	retryTransientErrors = sql.Query("retry_transient_errors")
)

// ErrorGroup is the codes that are in ERROR for one cause.
type ErrorGroup struct {
	Cause string `json:"cause"`
	Codes int    `json:"codes"`
	// Permanent is true if the daily run does not retry these codes.
	Permanent     bool      `json:"permanent"`
	FirstFailedAt time.Time `json:"first_failed_at"`
	LastFailedAt  time.Time `json:"last_failed_at"`
	MinAttempts   int       `json:"min_attempts"`
	MaxAttempts   int       `json:"max_attempts"`
	Example       string    `json:"example"`
	Detail        string    `json:"detail"`
}

// ErrorGroups returns the group of one cause. For the cause "" it returns all, the largest first.
func ErrorGroups(ctx context.Context, pool *pgxpool.Pool, cause string) ([]ErrorGroup, error) {
	var groups []ErrorGroup
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &groups, groupErrors, cause) }); err != nil {
		return nil, fmt.Errorf("list errors: %w", err)
	}
	slices.SortFunc(groups, func(a, b ErrorGroup) int { return cmp.Or(b.Codes-a.Codes, cmp.Compare(a.Cause, b.Cause)) })
	return groups, nil
}

// FailedCode is one code in ERROR.
type FailedCode struct {
	CIS      string    `json:"cis"`
	Cause    string    `json:"cause"`
	Detail   string    `json:"detail"`
	Attempts int       `json:"attempts"`
	FailedAt time.Time `json:"failed_at"`
}

// EachError visits the codes that are in ERROR for one cause. The cause "" matches any.
func EachError(ctx context.Context, pool *pgxpool.Pool, cause string, visit func(FailedCode) error) error {
	return eachBucketWithErrors(ctx, pool, func(id int16) error {
		var failed []FailedCode
		err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &failed, listErrors, id, cause) })
		for i := 0; err == nil && i < len(failed); i++ {
			err = visit(failed[i])
		}
		return err
	})
}

// RetryErrors queues codes in ERROR as if they had never failed, and returns their number.
// The cause "" matches any cause, and nil codes match any code.
func RetryErrors(ctx context.Context, pool *pgxpool.Pool, cause string, codes []string) (int, error) {
	inBucket := cis.ByBucket(codes)
	return requeue(ctx, pool, func(tx *postgres.Tx, id int16, n *int) {
		if codes == nil || inBucket[id] != nil {
			tx.Count(n, retryErrors, id, cause, inBucket[id])
		}
	})
}

// RetryTransientErrors gives the recheck lane the codes in ERROR that failed for a transient
// cause before the given time. It returns their number.
func RetryTransientErrors(ctx context.Context, pool *pgxpool.Pool, before time.Time) (int, error) {
	return requeue(ctx, pool, func(tx *postgres.Tx, id int16, n *int) { tx.Count(n, retryTransientErrors, id, before, RetryPriority) })
}

// CountTransientErrors returns how many codes RetryTransientErrors would queue.
func CountTransientErrors(ctx context.Context, pool *pgxpool.Pool, before time.Time) (int, error) {
	n := 0
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Scan([]any{&n}, countTransientErrors, before) }); err != nil {
		return 0, fmt.Errorf("count errors: %w", err)
	}
	return n, nil
}

// requeue runs update in each bucket that has errors. update counts in *n the codes that it moves from ERROR to NEW.
func requeue(ctx context.Context, pool *pgxpool.Pool, update func(tx *postgres.Tx, id int16, n *int)) (int, error) {
	total := 0
	err := eachBucketWithErrors(ctx, pool, func(id int16) error {
		return postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
			n := 0
			b := bucket.Lock(tx, id)
			update(tx, id, &n)
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			b.Change = bucket.Counts{Errors: -int64(n), Waiting: int64(n)}
			b.Save()
			total += n
			return nil
		})
	})
	if err == nil && total > 0 {
		err = postgres.Notify(ctx, pool, postgres.Work)
	}
	if err != nil {
		return 0, fmt.Errorf("retry errors: %w", err)
	}
	return total, nil
}

// eachBucketWithErrors visits the buckets that have codes in ERROR.
func eachBucketWithErrors(ctx context.Context, pool *pgxpool.Pool, visit func(id int16) error) error {
	var buckets []struct{ ID int16 }
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &buckets, bucketsWithErrors) })
	for i := 0; err == nil && i < len(buckets); i++ {
		err = visit(buckets[i].ID)
	}
	return err
}
