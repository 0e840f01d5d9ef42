package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readPendingPages = sql.Query("read_pending_pages")
	savePage         = sql.Query("save_page")
	countVerdicts    = sql.Query("count_verdicts")
)

// windowSize is the number of pages in a window. At the default quota, asking about their codes takes a second.
const windowSize = 10

var errTakenOver = errors.New("another node has worked on the check, or deleted it")

// A window is the pages that a runner holds in memory.
type window []*page

type page struct {
	number  int
	items   []Item
	pending []*Item // the lines that have no verdict in the database
}

// loadWindow returns those pages of the window that starts at from that have lines with no verdict.
func (r *runner) loadWindow(ctx context.Context, from int) (w window, err error) {
	var (
		number, pending int
		text            []byte
		parseErr        error
	)
	addPage := func() {
		items, err := decodePage(make([]Item, 0, pending), text)
		parseErr = cmp.Or(parseErr, err)
		p := &page{number: number, items: items}
		for i := range p.items {
			if p.items[i].pending() {
				p.pending = append(p.pending, &p.items[i])
			}
		}
		w = append(w, p)
	}
	err = postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&number, &pending, &text}, addPage, readPendingPages, pgx.StrictNamedArgs{
			"bucket": cis.Bucket(r.check.ID), "check_id": r.check.ID, "first_page": from, "pages": windowSize,
		})
	})
	if err = cmp.Or(err, parseErr); err != nil {
		return nil, fmt.Errorf("read the check's lines: %w", err)
	}
	return w, nil
}

// pendingItems returns the lines that have no verdict in the database.
func (w window) pendingItems() (items []*Item) {
	for _, p := range w {
		items = append(items, p.pending...)
	}
	return items
}

// saveWindow stores the verdicts given since the last time, with their counts. After an error
// the window must be loaded again.
func (r *runner) saveWindow(ctx context.Context, w window) error {
	var given rules.Counts
	anyHolder := false
	for _, item := range w.pendingItems() {
		if !item.pending() {
			*given.Of(item.Verdict)++
			anyHolder = anyHolder || item.Holds > 0
		}
	}
	if given.Total() == 0 {
		return nil
	}
	id := r.check.ID
	err := postgres.Transact(ctx, r.pool, func(tx *postgres.Tx) error {
		for _, p := range w {
			if err := p.save(ctx, tx, id); err != nil {
				return err
			}
		}
		queueCounts(tx, id, given, anyHolder)
		tx.Notify(progressTopic(id))
		return nil
	})
	if err != nil {
		return fmt.Errorf("store verdicts: %w", err)
	}
	return nil
}

// queueCounts adds new verdicts to a check's counts. anyHolder says that one of their codes holds others.
func queueCounts(tx *postgres.Tx, id string, n rules.Counts, anyHolder bool) {
	tx.Queue(countVerdicts, pgx.StrictNamedArgs{
		"id": id, "ok": n.OK, "warn": n.Warn, "unknown": n.Unknown, "bad": n.Bad, "has_boxes": anyHolder,
	})
}

// save stores the page if it has new verdicts. Pages are sent one at a time, which keeps only one in memory as text.
func (p *page) save(ctx context.Context, tx *postgres.Tx, checkID string) error {
	before := len(p.pending)
	p.pending = slices.DeleteFunc(p.pending, func(i *Item) bool { return !i.pending() })
	if len(p.pending) == before {
		return nil
	}
	text, saved := encodePage(p.items), 0
	tx.Count(&saved, savePage, pgx.StrictNamedArgs{
		"bucket": cis.Bucket(checkID), "check_id": checkID, "page": p.number, "pending_before": before,
		"pending": len(p.pending), "items": text,
	})
	if err := tx.Flush(ctx); err != nil || saved == 0 {
		return cmp.Or(err, errTakenOver)
	}
	return nil
}
