package reconcile

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/sql"
)

var (
	deleteDiscrepancies = sql.Query("delete_discrepancies")
	insertDiscrepancies = sql.Query("insert_discrepancies")
	deleteReviewTimes   = sql.Query("delete_review_times")
	insertReviewTimes   = sql.Query("insert_review_times")
)

// discrepancy describes one of the code's reasons. If that was open before, it keeps its age. It
// also stays accepted, unless the state has changed.
func (c *code) discrepancy(reason rules.Reason, now time.Time) Discrepancy {
	d := Discrepancy{
		CIS: c.CIS, Reason: reason, Since: now, Account: c.account(),
		Status: c.State.Status(), OwnerINN: c.State.Text(field.OwnerINN), GTIN: c.State.Text(field.GTIN), Product: c.State.Product(),
	}
	if d.GTIN == "" {
		d.GTIN = cis.GTIN(c.CIS)
	}
	if c.State != nil {
		d.Version = c.Version
	}
	if c.Position != nil {
		d.Place, d.Box = c.Position.Place, c.Position.Box
	}
	for _, old := range c.discrepancies {
		if old.Reason != reason {
			continue
		}
		if old.Since.Before(now) { // It is later only if the clock was set back.
			d.Since = old.Since
		}
		if old.Version == d.Version {
			d.Acceptance = old.Acceptance
		}
	}
	return d
}

// writeDiscrepancies replaces all the rows of each code whose discrepancies have changed.
func (r *round) writeDiscrepancies() {
	var (
		outdated []string
		rows     []Discrepancy
	)
	for _, c := range r.codes {
		found := column(r.judge(c), func(reason rules.Reason) Discrepancy { return c.discrepancy(reason, r.now) })
		isNew := func(d Discrepancy) bool { return !slices.Contains(c.discrepancies, d) }
		if len(found) == len(c.discrepancies) && !slices.ContainsFunc(found, isNew) {
			continue
		}
		rows = append(rows, found...)
		if len(c.discrepancies) > 0 {
			outdated = append(outdated, c.CIS)
		}
	}
	if len(outdated) > 0 {
		r.tx.Queue(deleteDiscrepancies, outdated)
	}
	if len(rows) > 0 {
		r.insertDiscrepancies(rows)
	}
}

func (r *round) insertDiscrepancies(rows []Discrepancy) {
	r.tx.Queue(insertDiscrepancies, pgx.StrictNamedArgs{
		"buckets":        column(rows, func(d Discrepancy) int16 { return cis.Bucket(d.CIS) }),
		"codes":          column(rows, func(d Discrepancy) string { return d.CIS }),
		"places":         column(rows, func(d Discrepancy) string { return d.Place }),
		"boxes":          column(rows, func(d Discrepancy) string { return d.Box }),
		"reasons":        column(rows, func(d Discrepancy) string { return string(d.Reason) }),
		"since":          column(rows, func(d Discrepancy) time.Time { return d.Since }),
		"statuses":       column(rows, func(d Discrepancy) string { return d.Status }),
		"owner_inns":     column(rows, func(d Discrepancy) string { return d.OwnerINN }),
		"gtins":          column(rows, func(d Discrepancy) string { return d.GTIN }),
		"products":       column(rows, func(d Discrepancy) string { return d.Product }),
		"accounts":       column(rows, func(d Discrepancy) string { return d.Account }),
		"accepted_at":    column(rows, func(d Discrepancy) *time.Time { return d.AcceptedAt }),
		"accepted_by":    column(rows, func(d Discrepancy) string { return d.AcceptedBy }),
		"notes":          column(rows, func(d Discrepancy) string { return d.Note }),
		"lifecycle_nums": column(rows, func(d Discrepancy) int32 { return d.Version }),
	})
}

func (r *round) writeReviewTimes() {
	var (
		outdated, codes []string
		times           []time.Time
	)
	for _, c := range r.codes {
		at := r.nextReview(c)
		if at.Equal(c.reviewAt) {
			continue
		}
		if !c.reviewAt.IsZero() {
			outdated = append(outdated, c.CIS)
		}
		if !at.IsZero() {
			codes = append(codes, c.CIS)
			times = append(times, at)
		}
	}
	if len(outdated) > 0 {
		r.tx.Queue(deleteReviewTimes, outdated)
	}
	if len(codes) > 0 {
		r.tx.Queue(insertReviewTimes, column(codes, cis.Bucket), codes, times)
	}
}

// column returns one value of each row.
func column[Row, Value any](rows []Row, of func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = of(row)
	}
	return values
}
