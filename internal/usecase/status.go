package usecase

import (
	"context"
	"io"
	"time"

	"sverka/internal/control"
	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/status"
)

// Status reads how the work is going for one account, or with "" for all that the caller may use.
func (c *Cases) Status(ctx context.Context, caller Caller, account string) (status.Status, error) {
	pool, accounts, err := c.openScope(ctx, caller, account)
	if err != nil {
		return status.Status{}, err
	}
	opts := c.StatusOptions
	opts.Within = accounts
	return status.Read(ctx, pool, opts)
}

// Runs returns the latest daily runs, the newest first. The account is as for Status.
func (c *Cases) Runs(ctx context.Context, caller Caller, account string, limit int) ([]control.Run, error) {
	pool, accounts, err := c.openScope(ctx, caller, account)
	if err != nil {
		return nil, err
	}
	return control.Runs(ctx, pool, accounts, limit)
}

// ReportChanges writes the report of what changed on one day. The account is as for Status.
func (c *Cases) ReportChanges(
	ctx context.Context, caller Caller, account string, day time.Time, w io.Writer, opts report.Options,
) (report.ChangeCounts, error) {
	pool, accounts, err := c.openScope(ctx, caller, account)
	if err != nil {
		return report.ChangeCounts{}, err
	}
	if err := c.Review(ctx, reconcile.Changes); err != nil { // Only a review tells an unfit sale from another.
		return report.ChangeCounts{}, err
	}
	return report.Changes(ctx, w, pool, accounts, day, opts)
}
