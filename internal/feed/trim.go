package feed

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/jackc/pgx/v5"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	neededOffsets   = sql.Query("needed_offsets")
	consumerOffsets = sql.Query("consumer_offsets")
	trimEvents      = sql.Query("trim_events")
)

// Retention says how long events are kept: at least for Min, and up to Max while a consumer
// or an index has yet to read them.
type Retention struct{ Min, Max time.Duration }

// Trim deletes the events that have expired, and returns their number. It takes no
// bucket's lock, and works in short transactions, so workers and vacuum never wait for it.
func (r Retention) Trim(ctx context.Context, pool *pgxpool.Pool) (total int, err error) {
	return trim(ctx, pool, func(now time.Time) (read, unread time.Time) { return now.Add(-r.Min), now.Add(-r.Max) })
}

// TrimRead deletes the events from before a time, if every consumer and index has read them.
func TrimRead(ctx context.Context, pool *pgxpool.Pool, before time.Time) error {
	_, err := trim(ctx, pool, func(time.Time) (read, unread time.Time) { return before, time.Time{} })
	return err
}

// ReadByConsumers returns the position up to which every consumer has read.
func ReadByConsumers(ctx context.Context, pool *pgxpool.Pool) (Offsets, error) {
	var readers []struct{ Offsets Offsets }
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &readers, consumerOffsets) })
	return minOffsets(len(readers), func(i int) Offsets { return readers[i].Offsets }), err
}

// trim deletes old events until none is left to delete. The function keepFrom returns two times:
// from which to keep the events that all readers have read, and from which to keep the others.
func trim(ctx context.Context, pool *pgxpool.Pool, keepFrom func(now time.Time) (read, unread time.Time)) (total int, err error) {
	for {
		deleted := 0
		err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
			var readers []struct{ Offsets Offsets }
			tx.Queue(lockConsumers)
			postgres.Collect(tx, &readers, neededOffsets)
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			read, unread := keepFrom(tx.Now)
			for id, needed := range minOffsets(len(readers), func(i int) Offsets { return readers[i].Offsets }) {
				tx.Count(&deleted, trimEvents, pgx.StrictNamedArgs{
					"bucket":           int16(id),
					"read_up_to":       needed,
					"keep_read_from":   read,
					"keep_unread_from": unread,
				})
			}
			return nil
		})
		if err != nil {
			return total, fmt.Errorf("trim the feed: %w", err)
		}
		total += deleted
		if deleted == 0 {
			return total, nil
		}
	}
}
