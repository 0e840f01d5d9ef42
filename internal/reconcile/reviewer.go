// Package reconcile keeps the list of discrepancies between the stock and the registry.
//
// A review judges one code from its state and its place alone, and makes the tables agree with
// the result. It also puts a box's contents in the box's place. Reviews can be repeated
// and can come in any order, so every change only has to queue one: see package review.
package reconcile

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	hasReviews     = sql.Query("has_reviews")
	enableReviewer = sql.Query("enable_reviewer")
)

const (
	pollInterval = 2 * time.Second
	// sweepInterval is how often the daemon looks for answers that are too old.
	sweepInterval = 30 * time.Second
)

// Reviewer works through the queued reviews. Any number of processes may have one.
type Reviewer struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
	// Progress, if set, is called with the number of codes that CatchUp has reviewed so far.
	Progress func(codes int)
}

// Depth says how much CatchUp does.
type Depth int

// The depths. Nothing is reviewed until there is stock or a balance.
const (
	// Changes leaves out a review of all codes, which follows the first use and a change of the settings.
	Changes Depth = iota
	Everything
)

// Run reviews codes until ctx ends.
func (r Reviewer) Run(ctx context.Context) {
	var sweptAt time.Time
	for ok := true; ok; ok = wait.For(ctx, pollInterval) {
		withSweep := time.Since(sweptAt) > sweepInterval
		if withSweep {
			sweptAt = time.Now()
		}
		if _, err := r.catchUp(ctx, Everything, withSweep); err != nil && ctx.Err() == nil {
			r.Log.Warn("database fault; trying again", "error", err)
		}
	}
}

// CatchUp returns when the discrepancies reflect every change that came before the call.
// It reports how many codes in stock it has queued for a check, such as those that it found in boxes.
func (r Reviewer) CatchUp(ctx context.Context, depth Depth) (queued int, err error) {
	return r.catchUp(ctx, depth, depth != Changes)
}

func (r Reviewer) catchUp(ctx context.Context, depth Depth, withSweep bool) (queued int, err error) {
	wanted, queued, err := r.reviewQueued(ctx, depth)
	if err == nil && wanted && withSweep { // The sweep needs the places that those reviews have given to the boxes' contents.
		err = postgres.Transact(ctx, r.Pool, func(tx *postgres.Tx) error { return sweep(ctx, tx) })
		if err == nil {
			var more int
			_, more, err = r.reviewQueued(ctx, depth)
			queued += more
		}
	}
	if err != nil {
		return queued, fmt.Errorf("review the discrepancies: %w", err)
	}
	return queued, nil
}

// reviewQueued does the reviews that are queued now, and reports whether reviews are wanted at all.
func (r Reviewer) reviewQueued(ctx context.Context, depth Depth) (wanted bool, queued int, err error) {
	until, wanted, err := r.start(ctx)
	reviewed := 0
	for more := wanted; more && err == nil; {
		one := round{toQueue: map[string]queue.AddOptions{}}
		err = postgres.Transact(ctx, r.Pool, func(tx *postgres.Tx) (err error) {
			one.tx = tx
			more, err = one.run(ctx, until, depth != Changes)
			return err
		})
		if err == nil && len(one.misread) > 0 {
			_, err = queue.Forget(ctx, r.Pool, one.misread)
		}
		queued += one.queued
		reviewed += len(one.codes)
		if r.Progress != nil && reviewed > 0 {
			r.Progress(reviewed)
		}
	}
	return wanted, queued, err
}

// start returns the database's time, and whether reviews are wanted. On their first use, it makes changes queue them.
func (r Reviewer) start(ctx context.Context) (now time.Time, wanted bool, err error) {
	var enabled bool
	err = postgres.Send(ctx, r.Pool, func(tx *postgres.Tx) { tx.Scan([]any{&wanted, &enabled, &now}, hasReviews) })
	if err != nil || enabled || !wanted {
		return now, wanted, err
	}
	if err := bucket.StartReviews(ctx, r.Pool); err != nil {
		return now, false, err
	}
	return now, true, postgres.Send(ctx, r.Pool, func(tx *postgres.Tx) { tx.Queue(enableReviewer) })
}
