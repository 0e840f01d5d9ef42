package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/internal/roster"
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

// ErrorGroup is one account's codes that are in ERROR for one cause.
type ErrorGroup struct {
	Account string `json:"account,omitempty"` // as roster.Labels gives it
	Cause   string `json:"cause"`
	Codes   int    `json:"codes"`
	// Permanent is true if the daily run does not retry these codes.
	Permanent     bool      `json:"permanent"`
	FirstFailedAt time.Time `json:"first_failed_at"`
	LastFailedAt  time.Time `json:"last_failed_at"`
	MinAttempts   int       `json:"min_attempts"`
	MaxAttempts   int       `json:"max_attempts"`
	Example       string    `json:"example"`
	Detail        string    `json:"detail"`
}

// ErrorFilter chooses codes in ERROR. The zero value chooses all.
type ErrorFilter struct {
	Accounts roster.Set
	Cause    string
}

// ErrorGroups returns the groups that match the filter, the largest first.
func ErrorGroups(ctx context.Context, pool *pgxpool.Pool, f ErrorFilter) ([]ErrorGroup, error) {
	var (
		groups []ErrorGroup
		labels roster.Labels
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		labels.Read(tx)
		postgres.Collect(tx, &groups, groupErrors, f.Cause, f.Accounts)
	})
	if err != nil {
		return nil, fmt.Errorf("list errors: %w", err)
	}
	for i := range groups {
		groups[i].Account = labels.Of(groups[i].Account)
	}
	slices.SortFunc(groups, func(a, b ErrorGroup) int {
		return cmp.Or(b.Codes-a.Codes, cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Account, b.Account))
	})
	return groups, nil
}

// FailedCode is one code in ERROR.
type FailedCode struct {
	Account  string    `json:"account,omitempty"` // as roster.Labels gives it
	CIS      string    `json:"cis"`
	Cause    string    `json:"cause"`
	Detail   string    `json:"detail"`
	Attempts int       `json:"attempts"`
	FailedAt time.Time `json:"failed_at"`
}

// EachError visits the codes in ERROR that match the filter.
func EachError(ctx context.Context, pool *pgxpool.Pool, f ErrorFilter, visit func(FailedCode) error) error {
	return eachPartWithErrors(ctx, pool, f.Accounts, func(p accountPart) error {
		var (
			failed []FailedCode
			labels roster.Labels
		)
		err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
			labels.Read(tx)
			postgres.Collect(tx, &failed, listErrors, p.Bucket, p.Account, f.Cause)
		})
		if err != nil {
			return err
		}
		for _, code := range failed {
			code.Account = labels.Of(p.Account)
			if err := visit(code); err != nil {
				return err
			}
		}
		return nil
	})
}

// RetryErrors queues the codes in ERROR that match the filter, as if they had never failed, and
// returns their number. Nil codes match any code.
func RetryErrors(ctx context.Context, pool *pgxpool.Pool, f ErrorFilter, codes []string) (int, error) {
	inBucket := cis.ByBucket(codes)
	return requeue(ctx, pool, f.Accounts, func(tx *postgres.Tx, p accountPart, n *int) {
		if codes == nil || inBucket[p.Bucket] != nil {
			tx.Count(n, retryErrors, pgx.StrictNamedArgs{
				"bucket": p.Bucket, "account": p.Account, "cause": f.Cause, "codes": inBucket[p.Bucket],
			})
		}
	})
}

// RetryTransientErrors gives the recheck lane the account's codes in ERROR that failed for a transient
// cause before the given time. It returns their number.
func RetryTransientErrors(ctx context.Context, pool *pgxpool.Pool, account string, before time.Time) (int, error) {
	return requeue(ctx, pool, roster.SetOf(account), func(tx *postgres.Tx, p accountPart, n *int) {
		tx.Count(n, retryTransientErrors, pgx.StrictNamedArgs{
			"bucket": p.Bucket, "account": p.Account, "failed_before": before, "retry_priority": RetryPriority,
		})
	})
}

// CountTransientErrors returns how many codes RetryTransientErrors would queue.
func CountTransientErrors(ctx context.Context, pool *pgxpool.Pool, account string, before time.Time) (int, error) {
	n := 0
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Scan([]any{&n}, countTransientErrors, account, before) })
	if err != nil {
		return 0, fmt.Errorf("count errors: %w", err)
	}
	return n, nil
}

// An accountPart is one account's codes in one bucket.
type accountPart struct {
	Bucket  int16
	Account string
}

// requeue runs update on each part that has errors. update counts in *n the codes that it moves from ERROR to NEW.
func requeue(
	ctx context.Context, pool *pgxpool.Pool, accounts roster.Set, update func(tx *postgres.Tx, p accountPart, n *int),
) (int, error) {
	total := 0
	err := eachPartWithErrors(ctx, pool, accounts, func(p accountPart) error {
		return postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
			n := 0
			b := bucket.Lock(tx, p.Bucket)
			update(tx, p, &n)
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			*b.Change(p.Account) = bucket.Counts{Errors: -int64(n), Waiting: int64(n)}
			b.Save()
			total += n
			return nil
		})
	})
	if err != nil {
		return 0, fmt.Errorf("retry errors: %w", err)
	}
	if total == 0 {
		return 0, nil
	}
	if err := postgres.Notify(ctx, pool, postgres.Work); err != nil {
		return 0, fmt.Errorf("retry errors: %w", err)
	}
	return total, nil
}

func eachPartWithErrors(ctx context.Context, pool *pgxpool.Pool, accounts roster.Set, visit func(accountPart) error) error {
	var parts []accountPart
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &parts, bucketsWithErrors, accounts) })
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := visit(part); err != nil {
			return err
		}
	}
	return nil
}
