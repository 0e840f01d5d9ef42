package retention

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/wait"
	"sverka/sql"
)

var findUnchangedCodes = sql.Query("find_unchanged_codes")

// A search reads the state of every code, so a daemon searches only as often as the shortest age needs, within these limits.
const minSearchInterval, maxSearchInterval = time.Second, 12 * time.Hour

// Forgetter takes codes off the daily run once their state is old enough.
type Forgetter struct {
	Pool *pgxpool.Pool
	// After is the age of a state at which its code is forgotten, by status.
	After map[string]time.Duration
	Log   *slog.Logger
}

// Run forgets codes until ctx ends.
func (f Forgetter) Run(ctx context.Context) {
	interval := maxSearchInterval
	for _, age := range f.After {
		interval = min(interval, max(age/10, minSearchInterval))
	}
	for ok := len(f.After) > 0; ok; ok = wait.For(ctx, interval) {
		if err := f.ForgetOld(ctx); err != nil && ctx.Err() == nil {
			f.Log.Warn("could not apply retention.forget_after", "error", err)
		}
	}
}

// ForgetOld forgets the codes that are old enough now.
func (f Forgetter) ForgetOld(ctx context.Context) error {
	if len(f.After) == 0 {
		return nil
	}
	total := 0
	for id := range int16(cis.Buckets) {
		versions, err := f.find(ctx, id)
		if err != nil {
			return fmt.Errorf("find the codes to forget: %w", err)
		}
		n, err := queue.ForgetUnchanged(ctx, f.Pool, versions)
		if err != nil {
			return err
		}
		total += n
	}
	if total > 0 {
		f.Log.Info("forgot codes, as retention.forget_after says", "codes", total)
	}
	return nil
}

// find returns the number of the current version of each code in the bucket that is old enough.
func (f Forgetter) find(ctx context.Context, bucket int16) (map[string]int32, error) {
	versions := map[string]int32{}
	err := postgres.Transact(ctx, f.Pool, func(tx *postgres.Tx) error {
		if err := tx.Flush(ctx); err != nil { // This reads tx.Now.
			return err
		}
		var (
			statuses []string
			times    []time.Time
			code     string
			number   int32
		)
		for status, age := range f.After {
			statuses = append(statuses, status)
			times = append(times, tx.Now.Add(-age))
		}
		tx.Each([]any{&code, &number}, func() { versions[code] = number }, findUnchangedCodes, pgx.StrictNamedArgs{
			"bucket": bucket, "statuses": statuses, "seen_before": times, "imported_hash": history.Unconfirmed,
		})
		return nil
	})
	return versions, err
}
