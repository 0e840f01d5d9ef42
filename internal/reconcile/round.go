package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/document"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/review"
	"sverka/sql"
)

var (
	findDueCodes        = sql.Query("find_due_codes")
	findDiscrepantCodes = sql.Query("find_discrepant_codes")
)

// roundSize is in codes. It spreads the cost of a transaction, and keeps the lock for a fraction of a second.
const roundSize = 8000

// A round is the reviews of one transaction.
type round struct {
	tx     *postgres.Tx
	scope  *scope
	codes  []*code
	byCode map[string]*code
	now    time.Time // when their records were read
	// documents are those that brought some of the codes.
	documents map[string]document.Document
	// next are the codes that a later round must review.
	next []string
	// toQueue are the codes in stock that sverka must begin to check, and queued counts those for which that was new.
	toQueue map[string]queue.AddOptions
	queued  int
	// misread are the wrong readings that have left the places' lists. The caller forgets them after the commit.
	misread []string
}

// run reviews some of the codes that were due by the time, and reports whether there may be more.
func (r *round) run(ctx context.Context, until time.Time, withBackground bool) (more bool, err error) {
	if r.scope, err = lockScope(ctx, r.tx); err != nil {
		return false, err
	}
	if r.scope.hasChanged() {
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
	r.endShipments()
	for _, step := range []func(context.Context) error{r.writeContents, r.followSoldCodes, r.openBoxesOfSales, r.removeSoldOut} {
		if err := step(ctx); err != nil {
			return false, err
		}
	}
	r.writeDiscrepancies()
	r.writeReviewTimes()
	taken.Follow(r.tx, r.next)
	return true, r.queueCodes(ctx)
}

// postpone leaves the judgment of some codes to a later round, because this one changes what it rests on.
// An alarm would otherwise open, only to close a moment later.
func (r *round) postpone(codes ...string) {
	r.next = append(r.next, codes...)
	for _, text := range codes {
		if c := r.byCode[text]; c != nil {
			c.isPostponed = true
		}
	}
}

// queueCodes has every code in a place checked, also one that was forgotten, and gives it that place's account.
// It has those that have just left their places, or just expired in them, checked again.
func (r *round) queueCodes(ctx context.Context) (err error) {
	for _, c := range r.codes {
		isOurs := c.Position != nil || c.Journal.Shipment != nil
		switch {
		case isOurs && c.Stored && !c.isUnsettled && (c.Forgotten || c.Account != c.account()):
			r.toQueue[c.CIS] = queue.AddOptions{Account: c.account(), Move: true}
		case r.awaitsAnswer(c), r.hasExpiredUnseen(c):
			r.toQueue[c.CIS] = queue.AddOptions{Account: c.Account, Again: true}
		}
	}
	if len(r.toQueue) == 0 {
		return nil
	}
	if err := r.tx.Flush(ctx); err != nil { // The buckets are locked last, and so for the shortest time.
		return err
	}
	codes := slices.Collect(maps.Keys(r.toQueue))
	r.queued, err = queue.AddIn(ctx, r.tx, codes, func(code string) queue.AddOptions { return r.toQueue[code] })
	return err
}

func (r *round) take(ctx context.Context, until time.Time, withBackground bool) (review.Taken, error) {
	var (
		due  []string
		code string
	)
	r.tx.Each([]any{&code}, func() { due = append(due, code) }, findDueCodes, until, roundSize)
	taken, err := review.Take(ctx, r.tx, false, until, roundSize)
	if err == nil && len(taken.Loaded) > 0 {
		sold := []rules.Reason{rules.SoldSinceLoad, rules.SoldUnfit}
		r.tx.Each([]any{&code}, func() { due = append(due, code) }, findDiscrepantCodes, taken.Loaded, sold)
		err = r.tx.Flush(ctx)
	}
	if taken.Codes = append(taken.Codes, due...); err == nil && withBackground && len(taken.Codes)+len(taken.Loaded) == 0 {
		return review.Take(ctx, r.tx, true, until, roundSize)
	}
	return taken, err
}
