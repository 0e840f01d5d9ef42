package reconcile

import (
	"context"
	"slices"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/sql"
)

var (
	findDueCodes        = sql.Query("find_due_codes")
	findDiscrepantCodes = sql.Query("find_discrepant_codes")
)

// roundSize is in codes. It spreads the cost of a transaction, and keeps the lock for a fraction of a second.
const roundSize = 4000

// A round is the reviews of one transaction.
type round struct {
	tx    *postgres.Tx
	scope *scope
	codes map[string]*code
	// next are the codes that a later round must review.
	next   []string
	queued int
}

// run reviews some of the codes that were due by the time, and reports whether there may be more.
func (r *round) run(ctx context.Context, until time.Time, withBackground bool) (more bool, err error) {
	if r.scope, err = lockScope(ctx, r.tx); err != nil {
		return false, err
	} else if r.scope.hasChanged() {
		return true, r.scope.reviewAll(ctx, r.tx)
	}
	taken, err := r.take(ctx, until, withBackground)
	if err != nil || len(taken.Codes) == 0 {
		return len(taken.Loaded) > 0, err
	}
	slices.Sort(taken.Codes)
	if err := r.read(ctx, slices.Compact(taken.Codes)); err != nil {
		return false, err
	}
	r.writeDiscrepancies()
	r.writeReviewTimes()
	err = r.writeContents(ctx)
	taken.Follow(r.tx, r.next)
	return true, err
}

func (r *round) take(ctx context.Context, until time.Time, withBackground bool) (review.Taken, error) {
	var (
		due  []string
		code string
	)
	r.tx.Each([]any{&code}, func() { due = append(due, code) }, findDueCodes, until, roundSize)
	taken, err := review.Take(ctx, r.tx, false, until, roundSize)
	if err == nil && len(taken.Loaded) > 0 {
		r.tx.Each([]any{&code}, func() { due = append(due, code) }, findDiscrepantCodes, taken.Loaded, rules.SoldSinceLoad)
		err = r.tx.Flush(ctx)
	}
	if taken.Codes = append(taken.Codes, due...); err == nil && withBackground && len(taken.Codes)+len(taken.Loaded) == 0 {
		return review.Take(ctx, r.tx, true, until, roundSize)
	}
	return taken, err
}
