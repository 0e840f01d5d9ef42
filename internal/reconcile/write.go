package reconcile

import (
	"slices"
	"time"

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
		CIS: c.cis, Reason: reason, Since: now, Account: c.account,
		Status: c.state.Status(), OwnerINN: c.state.Text(field.OwnerINN), GTIN: c.state.Text(field.GTIN), Product: c.state.Product(),
	}
	if d.GTIN == "" {
		d.GTIN = cis.GTIN(c.cis)
	}
	if c.state != nil {
		d.Version = c.number
	}
	if c.position != nil {
		d.Place, d.Box = c.position.Place, c.position.Box
	}
	for _, old := range c.discrepancies {
		if old.Reason != reason {
			continue
		}
		if d.Since = old.Since; old.Version == d.Version {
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
		if c.position != nil {
			r.scope.noteStock(r.tx, c.account)
		}
		found := column(r.judge(c), func(reason rules.Reason) Discrepancy { return c.discrepancy(reason, r.tx.Now) })
		isNew := func(d Discrepancy) bool { return !slices.Contains(c.discrepancies, d) }
		if len(found) == len(c.discrepancies) && !slices.ContainsFunc(found, isNew) {
			continue
		}
		if rows = append(rows, found...); len(c.discrepancies) > 0 {
			outdated = append(outdated, c.cis)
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
	r.tx.Queue(insertDiscrepancies,
		column(rows, func(d Discrepancy) int16 { return cis.Bucket(d.CIS) }),
		column(rows, func(d Discrepancy) string { return d.CIS }),
		column(rows, func(d Discrepancy) string { return d.Place }),
		column(rows, func(d Discrepancy) string { return d.Box }),
		column(rows, func(d Discrepancy) string { return string(d.Reason) }),
		column(rows, func(d Discrepancy) time.Time { return d.Since }),
		column(rows, func(d Discrepancy) string { return d.Status }),
		column(rows, func(d Discrepancy) string { return d.OwnerINN }),
		column(rows, func(d Discrepancy) string { return d.GTIN }),
		column(rows, func(d Discrepancy) string { return d.Product }),
		column(rows, func(d Discrepancy) string { return d.Account }),
		column(rows, func(d Discrepancy) *time.Time { return d.AcceptedAt }),
		column(rows, func(d Discrepancy) string { return d.AcceptedBy }),
		column(rows, func(d Discrepancy) string { return d.Note }),
		column(rows, func(d Discrepancy) int32 { return d.Version }))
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
			outdated = append(outdated, c.cis)
		}
		if !at.IsZero() {
			codes, times = append(codes, c.cis), append(times, at)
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
