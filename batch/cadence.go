package batch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue"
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
	exceptions map[string]int // days by status, for the statuses that are not checked daily
	json       string
	cadences   []int16
}

func newCadenceSetting(every map[string]int) cadenceSetting {
	s := cadenceSetting{exceptions: map[string]int{}, cadences: []int16{1}}
	for status, days := range every {
		if days != 1 {
			s.cadences, s.exceptions[status] = append(s.cadences, int16(days)), days
		}
	}
	slices.Sort(s.cadences)
	text, _ := json.Marshal(s.exceptions)
	s.cadences, s.json = slices.Compact(s.cadences), string(text)
	return s
}

// outdatedBuckets returns the buckets whose codes follow another setting than s.
func (q *Queue) outdatedBuckets(ctx context.Context, s cadenceSetting) (outdated []struct{ ID int16 }, err error) {
	err = postgres.Send(ctx, q.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &outdated, findOutdatedCadences, s.json) })
	return outdated, err
}

// SetCadences makes the codes of all accounts follow the given days between checks by status: 0 is
// never, and a status that is not named is checked daily. When the setting has
// changed, that reads each code's state, a bucket at a time; otherwise it is one read.
func (q *Queue) SetCadences(ctx context.Context, every map[string]int) error {
	s := newCadenceSetting(every)
	outdated, err := q.outdatedBuckets(ctx, s)
	for ; err == nil && len(outdated) > 0; outdated = outdated[1:] {
		err = postgres.Send(ctx, q.pool, func(tx *postgres.Tx) {
			b := bucket.Lock(tx, outdated[0].ID)
			tx.Queue(applyCadences, b.ID, s.json)
			b.SetCadences(s.json, s.cadences)
		})
	}
	if err != nil {
		return fmt.Errorf("apply recheck.every: %w", err)
	}
	return nil
}

// CountUnder returns what Count would after SetCadences(every), and writes nothing.
func (q *Queue) CountUnder(ctx context.Context, backlog Backlog, every map[string]int) (int, error) {
	s := newCadenceSetting(every)
	outdated, err := q.outdatedBuckets(ctx, s)
	if err != nil {
		return 0, fmt.Errorf("count due codes: %w", err)
	} else if len(outdated) == 0 || backlog.Lane != Recheck {
		return q.Count(ctx, backlog)
	}
	total, err := q.Count(ctx, Backlog{Lane: Recheck, At: backlog.At}) // With no Due, this counts only the retries.
	statuses, times := []string{}, []time.Time{}
	for status, days := range s.exceptions {
		statuses, times = append(statuses, status), append(times, backlog.Due.before(queue.Cadence(days)))
	}
	for id := int16(0); err == nil && id < cis.Buckets; id++ {
		n := 0
		err = postgres.Send(ctx, q.pool, func(tx *postgres.Tx) {
			tx.Scan([]any{&n}, countDueByStatus, id, statuses, times, backlog.Due.before(1), q.account)
		})
		total += n
	}
	if err != nil {
		return 0, fmt.Errorf("count due codes: %w", err)
	}
	return total, nil
}
