package usecase

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/config"
	"sverka/internal/lookup"
	"sverka/internal/queue"
)

// An AddRequest asks to queue codes for their first check.
type AddRequest struct {
	Codes Codes
	// Account gets the new codes. If it is set, or if the caller is limited, known codes move to it as far as they may.
	Account     string
	Priority    uint8
	ScheduledAt time.Time
	Ref         string
	// MaxBacklog, if set, makes the request fail with a queue.BacklogError while more of the account's codes are waiting.
	MaxBacklog *int
	// OnDenied is given the codes that stay with another account. Only a limited caller needs it.
	OnDenied func(codes []string)
}

// Add queues codes. If it fails, the result counts the chunks that were stored before.
func (c *Cases) Add(ctx context.Context, caller Caller, req AddRequest) (queue.AddResult, error) {
	var total queue.AddResult
	if err := queue.ValidateRef(req.Ref); err != nil {
		return total, FieldError{"ref", err}
	}
	if err := queue.ValidateTime(req.ScheduledAt); err != nil {
		return total, FieldError{"scheduled_at", err}
	}
	known, err := c.Open(ctx, createIfMissing)
	if err != nil {
		return total, err
	}
	account, err := caller.AccountForNewCodes(ctx, known, req.Account)
	if err != nil {
		return total, err
	}
	if err := checkBacklog(ctx, known.Pool, account, req.Priority, req.MaxBacklog); err != nil {
		return total, err
	}

	opts := queue.AddOptions{
		Account:  account,
		Move:     req.Account != "",
		Priority: req.Priority,
		At:       req.ScheduledAt,
		Ref:      req.Ref,
	}
	err = req.Codes(ctx, func(chunk []string) error {
		added, denied, err := queue.AddFor(ctx, known, caller.Accounts, chunk, opts)
		total.Add(added)
		if len(denied) > 0 {
			req.OnDenied(denied)
		}
		return err
	})
	return total, err
}

// checkBacklog returns a queue.BacklogError if there is a limit, and the account's backlog is over it.
func checkBacklog(ctx context.Context, pool *pgxpool.Pool, account string, priority uint8, limit *int) error {
	if limit == nil {
		return nil
	}
	return queue.CheckBacklog(ctx, pool, cmp.Or(account, config.DefaultAccount), priority, *limit)
}

// ForgetResult counts what Forget did.
type ForgetResult struct {
	Forgotten int `json:"forgotten"`
	Skipped   int `json:"skipped" doc:"Codes that are unknown, or were forgotten before"`
	InStock   int `json:"in_stock,omitempty" doc:"Codes that are still checked, because they are in a place, themselves or in a box"`
}

// Forget stops checking codes, and keeps their history. It skips the codes of accounts that the caller may not use.
func (c *Cases) Forget(ctx context.Context, caller Caller, codes Codes) (ForgetResult, error) {
	var total ForgetResult
	known, err := c.Open(ctx, mustExist)
	if err != nil {
		return total, err
	}
	err = codes(ctx, func(chunk []string) error {
		done, err := queue.ForgetFor(ctx, known.Pool, caller.Accounts, chunk)
		total.Forgotten += done.Forgotten
		total.InStock += done.InStock
		total.Skipped += len(chunk) - done.Forgotten - done.InStock
		return err
	})
	return total, err
}

// Show returns a code with its verdict, as it was known at a time. The zero time means now.
// A code of an account that the caller may not use gives lookup.ErrUnknown.
func (c *Cases) Show(ctx context.Context, caller Caller, identity string, at time.Time) (lookup.Code, error) {
	known, err := c.Open(ctx, mustExist)
	if err != nil {
		return lookup.Code{}, err
	}
	return c.Judge.Show(ctx, known.Pool, caller.Accounts, identity, at)
}
