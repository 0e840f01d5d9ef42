package check

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/postgres"
)

// An intake takes new lines into a check. It judges each line whose answer is fresh, and then puts it
// on a page, so that most lines are stored once. The others are left for the runner. Close it afterwards.
type intake struct {
	pool  *pgxpool.Pool
	check *Check
	// beforeJudging, if set, is called with each group of lines, when their codes have their final readings.
	beforeJudging func([]*Item, known.Records) error

	// readsAll is set if beforeJudging needs every record.
	readsAll bool
	// afterJudging, if set, is called with each group, and may give more of its lines their verdicts.
	afterJudging func(context.Context, []*Item) error

	sorter *sorter
	// seemsStale is set once a group has no fresh answer. Buckets are a fair sample, so the other groups are then not read.
	seemsStale atomic.Bool
	// needsRunner is set if some line has no verdict, or holds other codes.
	needsRunner atomic.Bool
	lines       int

	mu      sync.Mutex
	given   newVerdicts
	reasons rules.Set
}

// add takes a line with no verdict.
func (in *intake) add(item *Item) {
	in.lines++
	if item.Has(rules.Unreadable) {
		item.SetReasons(rules.SetOf(rules.Unreadable))
		in.sorter.pass(item, markOf(item))
		in.count(item)
		return
	}
	in.sorter.add(item)
}

func (in *intake) close() { in.sorter.close() }

// startClock gives a new check its time.
func (in *intake) startClock(ctx context.Context, maxAge time.Duration) error {
	err := postgres.Send(ctx, in.pool, func(tx *postgres.Tx) { tx.Scan([]any{&in.check.CreatedAt}, "SELECT clock_timestamp()") })
	in.check.FreshAfter = in.check.CreatedAt.Add(-maxAge)
	return err
}

// judge follows the last call of add.
func (in *intake) judge(ctx context.Context) error { return in.sorter.judge(ctx, in.judgeGroup) }

func (in *intake) judgeGroup(ctx context.Context, items []*Item) error {
	fresh := in.check.fresh()
	codes := codesOfPending(items)
	if in.seemsStale.Load() && !in.readsAll {
		codes = slices.DeleteFunc(codes, func(code string) bool {
			_, hasTwo := known.ReadingsOf(code)
			return !hasTwo
		})
	}
	records, err := known.Read(ctx, in.pool, known.Query{Codes: codes, Typed: true, StatesFrom: fresh.After})
	if err != nil {
		return err
	}
	trusted := make([]*known.Record, len(items))
	for i, item := range items {
		if r, settled := item.recordOf(records, fresh); settled && r.Doubt(fresh, records.Now) == nil {
			trusted[i] = r
		}
	}
	if in.beforeJudging != nil {
		if err := in.beforeJudging(items, records); err != nil {
			return err
		}
	}
	for i, r := range trusted {
		if r != nil {
			in.check.judge(items[i], r, records.Now)
		}
	}
	if !slices.ContainsFunc(trusted, func(r *known.Record) bool { return r != nil }) {
		in.seemsStale.Store(true)
	}
	if in.afterJudging != nil {
		if err := in.afterJudging(ctx, items); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(items, func(item *Item) bool { return item.pending() || item.Holds > 0 }) {
		in.needsRunner.Store(true)
	}
	in.count(items...)
	return nil
}

// count adds the lines' verdicts and reasons to those of the check.
func (in *intake) count(items ...*Item) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, item := range items {
		in.given.count(markOf(item))
		in.reasons |= rules.SetOf(item.Reasons...)
	}
}

// takeLines hands the judged lines over to the caller, who must close them.
func (in *intake) takeLines() *ownLines {
	lines := &ownLines{in.sorter, in.reasons}
	in.sorter = new(sorter)
	return lines
}

func pendingOf(items []*Item) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return !item.pending() })
}

func codesOfPending(items []*Item) []string {
	codes := make([]string, len(items))
	for i, item := range items {
		codes[i] = item.CIS
	}
	return codes
}

func codesOf(items []Item) []string {
	codes := make([]string, 0, len(items))
	for i := range items {
		if !items[i].Has(rules.Unreadable) {
			codes = append(codes, items[i].CIS)
		}
	}
	return codes
}
