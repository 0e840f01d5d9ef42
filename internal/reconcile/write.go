package reconcile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/postgres"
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
			goesOn := slices.ContainsFunc(c.found, old.goesOnAs)
			if awaitedFirstAnswer := old.Version == 0; !goesOn && !awaitedFirstAnswer {
				closed = append(closed, old)
			}
		}
	}
	if len(closed) > 0 {
		codes := postgres.Column(closed, func(d Discrepancy) string { return d.CIS })
		r.tx.Queue(closeDiscrepancies, codes, postgres.Column(closed, func(d Discrepancy) string { return string(d.Reason) }), r.now)
	}
	if len(outdated) > 0 {
		r.tx.Queue(deleteDiscrepancies, outdated)
	}
	if len(rows) > 0 {
		r.insertDiscrepancies(rows)
	}
}

// goesOnAs reports whether a discrepancy that a review finds is still the stored one. Each unfit sale is a case of its own.
func (d Discrepancy) goesOnAs(found Discrepancy) bool {
	return found.Reason == d.Reason && (d.Reason != rules.SoldUnfit || found.Version == d.Version)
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
		"buckets":        postgres.Column(rows, func(d Discrepancy) int16 { return cis.Bucket(d.CIS) }),
		"codes":          postgres.Column(rows, func(d Discrepancy) string { return d.CIS }),
		"places":         postgres.Column(rows, func(d Discrepancy) string { return d.Place }),
		"boxes":          postgres.Column(rows, func(d Discrepancy) string { return d.Box }),
		"reasons":        postgres.Column(rows, func(d Discrepancy) string { return string(d.Reason) }),
		"since":          postgres.Column(rows, func(d Discrepancy) time.Time { return d.Since }),
		"statuses":       postgres.Column(rows, func(d Discrepancy) string { return d.Status }),
		"owner_inns":     postgres.Column(rows, func(d Discrepancy) string { return d.OwnerINN }),
		"gtins":          postgres.Column(rows, func(d Discrepancy) string { return d.GTIN }),
		"products":       postgres.Column(rows, func(d Discrepancy) string { return d.Product }),
		"accounts":       postgres.Column(rows, func(d Discrepancy) string { return d.Account }),
		"accepted_at":    postgres.Column(rows, func(d Discrepancy) *time.Time { return d.AcceptedAt }),
		"accepted_by":    postgres.Column(rows, func(d Discrepancy) string { return d.AcceptedBy }),
		"notes":          postgres.Column(rows, func(d Discrepancy) string { return d.Note }),
		"alarms":         postgres.Column(rows, func(d Discrepancy) bool { return d.Alarm }),
		"product_groups": postgres.Column(rows, func(d Discrepancy) string { return d.ProductGroup }),
		"expires_at":     postgres.Column(rows, func(d Discrepancy) *time.Time { return d.ExpiresAt }),
		"was":            postgres.Column(rows, func(d Discrepancy) string { return strings.Trim(fmt.Sprint(d.Was), "[]") }),
		"documents":      postgres.Column(rows, func(d Discrepancy) string { return d.Document }),
		"accepted_until": postgres.Column(rows, func(d Discrepancy) *time.Time { return d.AcceptedUntil }),
		"lifecycle_nums": postgres.Column(rows, func(d Discrepancy) int32 { return d.Version }),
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
		r.tx.Queue(insertReviewTimes, postgres.Column(codes, cis.Bucket), codes, times)
	}
}
