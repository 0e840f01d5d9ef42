package receipt

import (
	"cmp"
	"context"
	"errors"

	"sverka/internal/check"
)

// An Onlooker reads checks with their scans as they were last judged. It waits for the work that is under
// way, but starts no refresh and no inquiry. So it changes no verdict, and asks the registry nothing.
type Onlooker struct{ desk *Desk }

// Onlooker returns the desk for a caller who may only read.
func (d *Desk) Onlooker() Onlooker { return Onlooker{d} }

// Wait is like Desk.Wait.
func (o Onlooker) Wait(ctx, waiting context.Context, id string) (*check.Check, error) {
	c, err := o.desk.checks.Wait(ctx, waiting, id)
	if err != nil {
		return nil, err
	}
	if _, isScanned := c.ScanRows(); !isScanned {
		return c, nil
	}
	err = o.whenSettled(ctx, waiting, id, func(r *receipt) { c = r.result() })
	return c, err
}

// Receiving is like Desk.Receiving.
func (o Onlooker) Receiving(ctx, waiting context.Context, id string) (result *Receiving, err error) {
	if _, err := o.desk.checks.Wait(ctx, waiting, id); err != nil {
		return nil, err
	}
	err = o.whenSettled(ctx, waiting, id, func(r *receipt) { result = r.receiving() })
	return result, err
}

// whenSettled calls use once no refresh and no inquiry is under way, or when waiting has ended.
// Like the desk, it gives a refresh a short time even then.
func (o Onlooker) whenSettled(ctx, waiting context.Context, id string, use func(*receipt)) error {
	briefly, stop := context.WithTimeout(ctx, refreshWait)
	defer stop()
	for {
		awaited, limit, isUsed := "", waiting, false
		err := o.desk.with(ctx, id, func(r *receipt, stored *check.Check) error {
			awaited = cmp.Or(stored.Refreshing(), r.anyInquiry())
			if stored.Refreshing() != "" && waiting.Err() != nil {
				limit = briefly
			}
			isUsed = awaited == "" || limit.Err() != nil
			if isUsed {
				use(r)
			}
			return nil
		})
		if err != nil || isUsed {
			return err
		}
		if _, err := o.desk.checks.Wait(ctx, limit, awaited); err != nil && !errors.Is(err, check.ErrNoCheck) {
			return err
		}
	}
}
