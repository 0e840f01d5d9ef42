package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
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

func (w window) pendingItems() iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		for _, p := range w {
			for _, item := range p.pending {
				if !yield(item) {
					return
				}
			}
		}
	}
}

func (w window) pendingCodes() (codes []string) {
	for item := range w.pendingItems() {
		if !item.has(rules.Unreadable) {
			codes = append(codes, item.CIS)
		}
	}
	return codes
}

// saveWindow stores the verdicts given since the last time, with their counts. After an error
// the window must be loaded again.
func (r *runner) saveWindow(ctx context.Context, w window) error {
	var given Counts
	anyHolder := false
	for item := range w.pendingItems() {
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
		tx.Queue(countVerdicts, pgx.StrictNamedArgs{
			"id": id, "ok": given.OK, "warn": given.Warn, "unknown": given.Unknown, "bad": given.Bad,
			"has_boxes": anyHolder,
		})
		tx.Notify(progressTopic(id))
		return nil
	})
	if err != nil {
		return fmt.Errorf("store verdicts: %w", err)
	}
	return nil
}

// save stores the page if it has new verdicts. Pages are sent one at a time, which keeps only one in memory as text.
func (p *page) save(ctx context.Context, tx *postgres.Tx, checkID string) error {
	before, saved := len(p.pending), 0
	if p.pending = slices.DeleteFunc(p.pending, func(i *Item) bool { return !i.pending() }); len(p.pending) == before {
		return nil
	}
	text := encodePage(p.items)
	tx.Count(&saved, savePage, pgx.StrictNamedArgs{
		"bucket": cis.Bucket(checkID), "check_id": checkID, "page": p.number, "pending_before": before,
		"pending": len(p.pending), "items": text,
	})
	if err := tx.Flush(ctx); err != nil || saved == 0 {
		return cmp.Or(err, errTakenOver)
	}
	return nil
}
