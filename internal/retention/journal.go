package retention

import (
	"context"
	"maps"
	"slices"
	"time"

	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/reconcile"
	"sverka/internal/stock"
	"sverka/sql"
)

var (
	findOldStays       = sql.Query("find_old_stays")
	findLastingSources = sql.Query("find_lasting_sources")
)

// A journalPlan goes through the old stays, and learns which documents and changes the rest of the journal refers to.
type journalPlan struct {
	*purge
	keptDocuments map[string]bool
	keptChanges   map[time.Time]bool
}

// oldStays are those that a purge may delete of some codes: each code's that ended before its time.
type oldStays struct {
	codes  []string
	before []time.Time
	count  int
}

func (p *purge) countJournal(ctx context.Context) error {
	plan, err := p.planJournal(ctx, func(old oldStays) error {
		p.Stays += old.count
		return nil
	})
	if err != nil {
		return err
	}
	if err := plan.keepSources(ctx, p.before); err != nil {
		return err
	}
	return postgres.Snapshot(ctx, p.pool, func(tx *postgres.Tx) error {
		reconcile.CountClosed(tx, p.before, &p.Discrepancies)
		document.CountOld(tx, p.before, slices.Collect(maps.Keys(plan.keptDocuments)), &p.Documents)
		return nil
	})
}

// deleteJournal deletes the documents last, so that nothing refers to one that is gone.
func (p *purge) deleteJournal(ctx context.Context) error {
	// A change of the stock that is under way may have an earlier time than the purge. Any after it has a later one.
	if err := postgres.Send(ctx, p.pool, stock.Lock); err != nil {
		return err
	}
	plan, err := p.planJournal(ctx, func(old oldStays) error {
		return postgres.Send(ctx, p.pool, func(tx *postgres.Tx) { stock.DeleteStays(tx, old.codes, old.before, &p.Stays) })
	})
	if err != nil {
		return err
	}
	if p.Discrepancies, err = reconcile.DeleteClosed(ctx, p.pool, p.before); err != nil {
		return err
	}
	// All that is left counts, since a review may have ended more stays, with the old time at which their box left.
	if err := plan.keepSources(ctx, time.Time{}); err != nil {
		return err
	}
	return postgres.Send(ctx, p.pool, func(tx *postgres.Tx) {
		stock.DeleteChanges(tx, p.before, slices.Collect(maps.Keys(plan.keptChanges)))
		document.DeleteOld(tx, p.before, slices.Collect(maps.Keys(plan.keptDocuments)), &p.Documents)
	})
}

// planJournal passes the stays that may go to visit, some codes at a time.
func (p *purge) planJournal(ctx context.Context, visit func(oldStays) error) (journalPlan, error) {
	plan := journalPlan{p, map[string]bool{}, map[time.Time]bool{}}
	for after := ""; ; {
		old, err := plan.findOldStays(ctx, after)
		if err != nil || len(old.codes) == 0 {
			return plan, err
		}
		if err := visit(old); err != nil {
			return plan, err
		}
		after = old.codes[len(old.codes)-1]
	}
}

// findOldStays returns those of some codes that follow one. What is left of a code's stays never has a gap.
func (p journalPlan) findOldStays(ctx context.Context, after string) (old oldStays, err error) {
	err = postgres.Snapshot(ctx, p.pool, func(tx *postgres.Tx) error {
		var code string
		tx.Each([]any{&code}, func() { old.codes = append(old.codes, code) }, findOldStays, p.before, after, transactionSize)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		old.codes = slices.Compact(old.codes)
		journals := known.ReadJournals(tx, old.codes) // A record has none if its code is not stored.
		records, err := known.ReadIn(ctx, tx, known.Query{Codes: old.codes, StatesFrom: known.NoStates, Places: true, Discrepancies: true})
		if err != nil {
			return err
		}
		for _, code := range old.codes {
			record := *records.Of(code)
			record.Journal = journals[code]
			p.add(&old, &record)
		}
		return nil
	})
	return old, err
}

func (p journalPlan) add(old *oldStays, r *known.Record) {
	before := p.before
	for _, stay := range reconcile.NeededStays(r) {
		p.keptDocuments[stay.CameBy], p.keptDocuments[stay.LeftBy] = true, true
		p.keptChanges[stay.Since], p.keptChanges[stay.Until] = true, true
		if stay.Until.Before(before) {
			before = stay.Until
		}
	}
	old.before = append(old.before, before)
	for _, stay := range r.Journal.Stays {
		if stay.Until.Before(before) {
			old.count++
		}
	}
}

// keepSources keeps the documents and the changes by which anything began that had not ended before a time.
func (p journalPlan) keepSources(ctx context.Context, lastedUntil time.Time) error {
	var (
		at *time.Time
		id *string
	)
	return postgres.Snapshot(ctx, p.pool, func(tx *postgres.Tx) error {
		tx.Each([]any{&at, &id}, func() {
			if at != nil && at.Before(p.before) {
				p.keptChanges[*at] = true
			}
			if id != nil {
				p.keptDocuments[*id] = true
			}
		}, findLastingSources, lastedUntil)
		return nil
	})
}
