package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/review"
	"sverka/sql"
)

var (
	readCadences     = sql.Query("read_cadences")
	findOverdueCodes = sql.Query("find_overdue_codes")
	saveOverdue      = sql.Query("save_overdue")
)

const (
	// maxOverdue is the number of an account's codes in stock that get a not_checked each because their
	// answers are too old. More are an outage, which the summary states once.
	maxOverdue = 100
	// maxCandidates is the number of an account's old answers, in stock or not, above which it has an outage in any case.
	maxCandidates = 10_000
)

// sweep finds the codes in stock whose answers are too old, and queues a review of those for which that has changed.
// An answer grows old, and an equal one replaces it, without any change that would queue a review.
func sweep(ctx context.Context, tx *postgres.Tx) error {
	s, err := lockScope(ctx, tx)
	if err != nil {
		return err
	}
	cadences, err := agingCadences(ctx, tx)
	if err != nil {
		return err
	}
	var overdue, outages []string
	for _, account := range s.stocked {
		codes, isOutage, err := s.findOverdue(ctx, tx, account, cadences)
		if err != nil {
			return err
		}
		overdue = append(overdue, codes...)
		if isOutage {
			outages = append(outages, account)
		}
	}
	changed := slices.DeleteFunc(slices.Concat(overdue, s.overdue), func(code string) bool {
		return slices.Contains(overdue, code) == slices.Contains(s.overdue, code)
	})
	review.Add(tx, 0, changed)
	tx.Queue(saveOverdue, overdue, outages)
	if s.clockWasSetBack {
		return s.reviewAll(ctx, tx) // Some goods may have been taken for expired.
	}
	return nil
}

// agingCadences returns the cadences with which an answer can become too old.
func agingCadences(ctx context.Context, tx *postgres.Tx) ([]int16, error) {
	var byStatus map[string]int16
	tx.Scan([]any{&byStatus}, readCadences)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	cadences := map[int16]bool{1: true}
	for status, days := range byStatus {
		if days > 0 || known.MayBeFit(status) {
			cadences[days] = true
		}
	}
	return slices.Collect(maps.Keys(cadences)), nil
}

// findOverdue returns no codes for an outage.
func (s *scope) findOverdue(ctx context.Context, tx *postgres.Tx, account string, cadences []int16) (codes []string, isOutage bool, err error) {
	var code string
	for _, cadence := range cadences {
		tx.Each([]any{&code}, func() { codes = append(codes, code) }, findOverdueCodes, pgx.StrictNamedArgs{
			"account": account, "cadence": cadence, "limit": maxCandidates + 1,
			"too_old": s.ageLimit.TooOldBefore(cadence, tx.Now), "future": tx.Now.Add(postgres.ClockSlack),
			"retry_priority": queue.RetryPriority, "urgent_priority": queue.UrgentPriority,
		})
	}
	if err := tx.Flush(ctx); err != nil || len(codes) == 0 {
		return nil, false, err
	}
	if len(codes) > maxCandidates {
		return nil, true, nil
	}
	records, err := known.ReadIn(ctx, tx, known.Query{Codes: codes, Places: true})
	if err != nil {
		return nil, false, err
	}
	codes = slices.DeleteFunc(codes, func(code string) bool {
		r := records.Of(code)
		return r.Position == nil || !known.IsAboutAge(r.Doubt(s.ageLimit, records.Now))
	})
	if len(codes) > maxOverdue {
		return nil, true, nil
	}
	return codes, false, nil
}

// isUnchecked reports whether a code in a place has the discrepancy not_checked.
func (s *scope) isUnchecked(r *known.Record, now time.Time) bool {
	doubt := r.Doubt(s.ageLimit, now)
	if known.IsAboutAge(doubt) {
		return slices.Contains(s.overdue, r.CIS)
	}
	return doubt != nil
}
