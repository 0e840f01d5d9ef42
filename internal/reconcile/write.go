package reconcile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/sql"
)

var (
	closeDiscrepancies  = sql.Query("close_discrepancies")
	deleteDiscrepancies = sql.Query("delete_discrepancies")
	insertDiscrepancies = sql.Query("insert_discrepancies")
	deleteReviewTimes   = sql.Query("delete_review_times")
	insertReviewTimes   = sql.Query("insert_review_times")
)

// writeDiscrepancies replaces all the rows of each code whose discrepancies have changed, and copies those that close to the journal.
func (r *round) writeDiscrepancies() {
	var (
		outdated     []string
		rows, closed []Discrepancy
	)
	for _, c := range r.codes {
		if c.isPostponed {
			continue
		}
		c.found = r.judge(c)
		isNew := func(d Discrepancy) bool { return !slices.ContainsFunc(c.discrepancies, d.equal) }
		if len(c.found) == len(c.discrepancies) && !slices.ContainsFunc(c.found, isNew) {
			continue
		}
		rows = append(rows, c.found...)
		for _, old := range c.discrepancies {
			outdated = append(outdated, c.CIS)
			goesOn := slices.ContainsFunc(c.found, func(d Discrepancy) bool { return d.Reason == old.Reason })
			if awaitedFirstAnswer := old.Version == 0; !goesOn && !awaitedFirstAnswer {
				closed = append(closed, old)
			}
		}
	}
	if len(closed) > 0 {
		codes := column(closed, func(d Discrepancy) string { return d.CIS })
		r.tx.Queue(closeDiscrepancies, codes, column(closed, func(d Discrepancy) string { return string(d.Reason) }), r.now)
	}
	if len(outdated) > 0 {
		r.tx.Queue(deleteDiscrepancies, outdated)
	}
	if len(rows) > 0 {
		r.insertDiscrepancies(rows)
	}
}

// equal reports whether a stored discrepancy says the same. One state has one time of expiry, in whatever zone.
func (d Discrepancy) equal(stored Discrepancy) bool {
	if d.ExpiresAt != nil && stored.ExpiresAt != nil && d.ExpiresAt.Equal(*stored.ExpiresAt) {
		d.ExpiresAt = stored.ExpiresAt
	}
	return reflect.DeepEqual(d, stored)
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
		"alarms":         column(rows, func(d Discrepancy) bool { return d.Alarm }),
		"product_groups": column(rows, func(d Discrepancy) string { return d.ProductGroup }),
		"expires_at":     column(rows, func(d Discrepancy) *time.Time { return d.ExpiresAt }),
		"was":            column(rows, func(d Discrepancy) string { return strings.Trim(fmt.Sprint(d.Was), "[]") }),
		"documents":      column(rows, func(d Discrepancy) string { return d.Document }),
		"accepted_until": column(rows, func(d Discrepancy) *time.Time { return d.AcceptedUntil }),
		"lifecycle_nums": column(rows, func(d Discrepancy) int32 { return d.Version }),
	})
}

func (r *round) writeReviewTimes() {
	var (
		outdated, codes []string
		times           []time.Time
	)
	for _, c := range r.codes {
		if c.isPostponed {
			continue
		}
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
