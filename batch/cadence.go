package batch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"sverka/internal/bucket"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	staleCadences = sql.Query("stale_cadences")
	setCadences   = sql.Query("set_cadences")
	applyCadences = sql.Query("apply_cadences")
)

// SetCadences makes every code follow the given days between checks by status: 0 is
// never, and a status that is not named is checked daily. When the setting has
// changed, that reads each code's state, a bucket at a time; otherwise it is one read.
func (q *Queue) SetCadences(ctx context.Context, every map[string]int) error {
	cadences, exceptions := []int16{1}, map[string]int{}
	for status, days := range every {
		if days != 1 {
			cadences, exceptions[status] = append(cadences, int16(days)), days
		}
	}
	slices.Sort(cadences)
	setting, _ := json.Marshal(exceptions)

	var stale []struct{ ID int16 }
	err := postgres.Send(ctx, q.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &stale, staleCadences, string(setting)) })
	for cadences = slices.Compact(cadences); err == nil && len(stale) > 0; stale = stale[1:] {
		err = postgres.Send(ctx, q.pool, func(tx *postgres.Tx) {
			b := bucket.Lock(tx, stale[0].ID)
			tx.Queue(applyCadences, b.ID, string(setting))
			tx.Queue(setCadences, b.ID, string(setting), cadences)
		})
	}
	if err != nil {
		return fmt.Errorf("apply recheck.every: %w", err)
	}
	return nil
}
