package usecase

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/known"
	"sverka/internal/queue"
)

// An ErrorQuery chooses codes in ERROR. The zero value chooses all that the caller may see.
type ErrorQuery struct{ Account, Cause string }

// ErrorGroups returns the codes in ERROR, grouped by account and cause.
func (c *Cases) ErrorGroups(ctx context.Context, caller Caller, query ErrorQuery) ([]queue.ErrorGroup, error) {
	pool, filter, err := c.openErrors(ctx, caller, query)
	if err != nil {
		return nil, err
	}
	return queue.ErrorGroups(ctx, pool, filter)
}

// EachError visits each of the chosen codes in ERROR.
func (c *Cases) EachError(ctx context.Context, caller Caller, query ErrorQuery, visit func(queue.FailedCode) error) error {
	pool, filter, err := c.openErrors(ctx, caller, query)
	if err != nil {
		return err
	}
	return queue.EachError(ctx, pool, filter, visit)
}

// openErrors opens the database, and turns a query into a filter.
func (c *Cases) openErrors(ctx context.Context, caller Caller, query ErrorQuery) (*pgxpool.Pool, queue.ErrorFilter, error) {
	pool, accounts, err := c.openScope(ctx, caller, query.Account)
	return pool, queue.ErrorFilter{Accounts: accounts, Cause: query.Cause}, err
}

// RetryResult counts the codes that RetryErrors has put back in the queue.
type RetryResult struct {
	Retried int `json:"retried"`
}

// RetryErrors puts the chosen codes in ERROR back in the queue. If only is not nil, it retries only those codes.
func (c *Cases) RetryErrors(ctx context.Context, caller Caller, query ErrorQuery, only Codes) (RetryResult, error) {
	var total RetryResult
	pool, filter, err := c.openErrors(ctx, caller, query)
	if err != nil {
		return total, err
	}
	retry := func(codes []string) error {
		retried, err := queue.RetryErrors(ctx, pool, filter, codes)
		total.Retried += retried
		return err
	}
	if only == nil {
		err = retry(nil)
	} else {
		err = only(ctx, func(texts []string) error { return retry(known.WithBothReadings(texts)) })
	}
	return total, err
}
