package check

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// An intake takes new lines into a check. It judges each line whose answer is fresh, and then puts it
// on a page, so that most lines are stored once. The others are left for the runner.
//
// It works by windows. While the records of one are read, the window before it is judged.
type intake struct {
	pool  *pgxpool.Pool
	check *Check
	// beforeJudging, if set, is called for each line in order, when its code has its final reading.
	beforeJudging func(*Item)
	// maxAge is used only while the check has no time yet. The first read gives it one.
	maxAge time.Duration

	pageBuilder
	counts    rules.Counts
	anyHolder bool

	filling []Item
	reading *windowRead // nil while no read is under way
}

// A windowRead is a read of some lines' records in the background.
type windowRead struct {
	items   []Item
	done    chan struct{}
	records known.Records
	err     error
}

// add takes a line with no verdict.
func (in *intake) add(ctx context.Context, item Item) error {
	in.filling = append(in.filling, item)
	if len(in.filling) < windowSize*pageSize {
		return nil
	}
	return in.nextWindow(ctx)
}

// end judges the last lines, and ends the last page.
func (in *intake) end(ctx context.Context) error {
	if err := in.nextWindow(ctx); err != nil {
		return err
	}
	last := in.awaitRead()
	if err := in.judge(last); err != nil {
		return err
	}
	in.endPage()
	return nil
}

// close waits for a read that is still under way after an error.
func (in *intake) close() { in.awaitRead() }

func (in *intake) nextWindow(ctx context.Context) error {
	before := in.awaitRead()
	next := &windowRead{items: in.filling, done: make(chan struct{})}
	query := known.Query{Codes: codesOf(next.items), Typed: true, StatesFrom: in.check.FreshAfter}
	go func() {
		defer close(next.done)
		next.records, next.err = known.Read(ctx, in.pool, query)
	}()
	in.reading = next
	in.filling = nil
	return in.judge(before)
}

func (in *intake) awaitRead() *windowRead {
	read := in.reading
	in.reading = nil
	if read != nil {
		<-read.done
	}
	return read
}

// judge takes nil for a window with no lines.
func (in *intake) judge(read *windowRead) error {
	if read == nil {
		return nil
	}
	if read.err != nil {
		return read.err
	}
	now := read.records.Now
	if in.check.CreatedAt.IsZero() {
		in.check.CreatedAt = now
		in.check.FreshAfter = now.Add(-in.maxAge)
	}
	for i := range read.items {
		item := &read.items[i]
		in.judgeLine(item, read.records)
		if !item.pending() {
			*in.counts.Of(item.Verdict)++
			in.anyHolder = in.anyHolder || item.Holds > 0
		}
		in.pageBuilder.add(item)
	}
	return nil
}

func (in *intake) judgeLine(item *Item, records known.Records) {
	if item.Has(rules.Unreadable) {
		item.SetReasons(rules.SetOf(rules.Unreadable))
		return
	}
	fresh := in.check.fresh()
	r, settled := item.recordOf(records, fresh)
	if in.beforeJudging != nil {
		in.beforeJudging(item)
	}
	if settled && r.Doubt(fresh, records.Now) == nil {
		in.check.judge(item, r, records.Now)
	}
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
