package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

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

// loadWindow returns the next pages that have lines with no verdict.
func (r *runner) loadWindow(ctx context.Context, from int) (w window, err error) {
	var stored []struct {
		Number int
		Items  []byte
	}
	err = postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		postgres.Collect(tx, &stored, readPendingPages, cis.Bucket(r.check.ID), r.check.ID, from, windowSize)
	})
	for _, s := range stored {
		p := &page{number: s.Number}
		err = cmp.Or(err, json.Unmarshal(s.Items, &p.items))
		for i := range p.items {
			if p.items[i].pending() {
				p.pending = append(p.pending, &p.items[i])
			}
		}
		w = append(w, p)
	}
	if err != nil {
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
		changed, saved := 0, 0
		for _, p := range w {
			before := len(p.pending)
			p.pending = slices.DeleteFunc(p.pending, func(i *Item) bool { return !i.pending() })
			if len(p.pending) < before {
				text, _ := json.Marshal(p.items)
				tx.Count(&saved, savePage, cis.Bucket(id), id, p.number, before, len(p.pending), string(text))
				changed++
			}
		}
		if err := tx.Flush(ctx); err != nil || saved < changed {
			return cmp.Or(err, errTakenOver)
		}
		tx.Queue(countVerdicts, id, given.OK, given.Warn, given.Unknown, given.Bad, anyHolder)
		r.check.read(tx, id)
		tx.Notify(progressTopic(id))
		return nil
	})
	if err != nil {
		return fmt.Errorf("store verdicts: %w", err)
	}
	return nil
}
