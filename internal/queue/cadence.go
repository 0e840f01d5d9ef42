package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	findOutdatedCadences = sql.Query("find_outdated_cadences")
	countDueByStatus     = sql.Query("count_due_by_status")
	applyCadences        = sql.Query("apply_cadences")
)

// cadenceSetting is `recheck.every` as a bucket stores it.
type cadenceSetting struct {
	json     string  // the days by status, for the statuses that are not checked daily
	cadences []int16 // each number of days once
}

func newCadenceSetting(every map[string]int) cadenceSetting {
	exceptions := map[string]int{}
	cadences := []int16{1}
	for status, days := range every {
		if days != 1 {
			exceptions[status] = days
			cadences = append(cadences, int16(days))
		}
	}
	slices.Sort(cadences)
	text, _ := json.Marshal(exceptions)
	return cadenceSetting{json: string(text), cadences: slices.Compact(cadences)}
}

// outdatedBuckets returns the buckets whose codes follow another setting than s.
func (s cadenceSetting) outdatedBuckets(ctx context.Context, pool *pgxpool.Pool) ([]int16, error) {
	var (
		id       int16
		outdated []int16
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&id}, func() { outdated = append(outdated, id) }, findOutdatedCadences, s.json)
	})
	if err != nil {
		return nil, fmt.Errorf("read the stored recheck.every: %w", err)
	}
	return outdated, nil
}

// SetCadences makes the codes of all accounts follow the given days between checks by status: 0 is
// never, and a status that is not named is checked daily. When the setting has
// changed, that reads each code's state, a bucket at a time; otherwise it is one read.
func SetCadences(ctx context.Context, pool *pgxpool.Pool, every map[string]int) error {
	setting := newCadenceSetting(every)
	outdated, err := setting.outdatedBuckets(ctx, pool)
	if err != nil {
		return err
	}
	for _, id := range outdated {
		err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
			b := bucket.Lock(tx, id)
			tx.Queue(applyCadences, id, setting.json)
			b.SetCadences(setting.json, setting.cadences)
		})
		if err != nil {
			return fmt.Errorf("apply recheck.every: %w", err)
		}
	}
	return nil
}

// HasCadences reports whether all codes follow the setting already, so that SetCadences would change nothing.
func HasCadences(ctx context.Context, pool *pgxpool.Pool, every map[string]int) (bool, error) {
	outdated, err := newCadenceSetting(every).outdatedBuckets(ctx, pool)
	return len(outdated) == 0, err
}

// CountUnder returns how many of the account's answered codes would be due after SetCadences(every),
// with since as in Cadence.DueBefore. It writes nothing, and reads the state of each code that may be due.
func CountUnder(ctx context.Context, pool *pgxpool.Pool, account string, every map[string]int, since time.Time) (int, error) {
	var (
		statuses  []string
		dueBefore []time.Time
	)
	for status, days := range every {
		statuses = append(statuses, status)
		dueBefore = append(dueBefore, Cadence(days).DueBefore(since))
	}
	total := 0
	for id := range int16(cis.Buckets) {
		var inBucket int
		err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
			tx.Scan([]any{&inBucket}, countDueByStatus, pgx.StrictNamedArgs{
				"bucket": id, "account": account, "statuses": statuses, "due_before": dueBefore, "since": since,
			})
		})
		if err != nil {
			return 0, fmt.Errorf("count due codes: %w", err)
		}
		total += inBucket
	}
	return total, nil
}
