package feed

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	neededOffsets = sql.Query("needed_offsets")
	trimEvents    = sql.Query("trim_events")
)

// Retention says how long events are kept: at least for Min, and up to Max while a consumer
// or an index has yet to read them.
type Retention struct{ Min, Max time.Duration }

// Trim deletes the events that have expired, and returns their number. It takes no
// bucket's lock, and works in short transactions, so workers and vacuum never wait for it.
func (r Retention) Trim(ctx context.Context, pool *pgxpool.Pool) (total int, err error) {
	for {
		deleted := 0
		err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
			var readers []struct{ Offsets Offsets }
			tx.Queue(lockConsumers)
			postgres.Collect(tx, &readers, neededOffsets)
			err := tx.Flush(ctx)
			for id, needed := range minOffsets(len(readers), func(i int) Offsets { return readers[i].Offsets }) {
				tx.Count(&deleted, trimEvents, int16(id), needed, r.Min, r.Max)
			}
			return err
		})
		if err != nil {
			return total, fmt.Errorf("trim the feed: %w", err)
		}
		if total += deleted; deleted == 0 {
			return total, nil
		}
	}
}
