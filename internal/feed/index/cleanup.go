package index

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	lockTombstones     = sql.Query("lock_tombstones")
	readDropped        = sql.Query("read_dropped")
	lockDroppedEntries = sql.Query("lock_dropped_entries")
	deleteEntries      = sql.Query("delete_entries")
	deleteDropped      = sql.Query("delete_dropped")
)

// tombstoneLifetime is how long a removed entry is kept to block a late insert. No insert is delayed for longer.
const tombstoneLifetime = time.Hour

// DeleteDeadEntries deletes old tombstones, and the entries of dropped indexes.
func DeleteDeadEntries(ctx context.Context, pool *pgxpool.Pool) error {
	if err := deleteDead(ctx, pool); err != nil {
		return fmt.Errorf("delete dead index entries: %w", err)
	}
	return nil
}

func deleteDead(ctx context.Context, pool *pgxpool.Pool) error {
	var (
		dropped []int32
		id      int32
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		feed.DropUnusedBacklog(tx)
		tx.Each([]any{&id}, func() { dropped = append(dropped, id) }, readDropped)
	})
	if err != nil {
		return err
	}
	for _, id := range dropped {
		if err := deleteFound(ctx, pool, dropped, lockDroppedEntries, id); err != nil {
			return err
		}
		if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Queue(deleteDropped, id) }); err != nil {
			return err
		}
	}
	return deleteFound(ctx, pool, dropped, lockTombstones, tombstoneLifetime)
}

// deleteFound deletes the entries that a query locks in each bucket, in short transactions,
// until it finds none.
func deleteFound[T any](ctx context.Context, pool *pgxpool.Pool, dropped []int32, query string, arg T) error {
	for {
		deleted := 0
		err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
			var (
				rows [cis.Buckets][]pgtype.TID
				row  pgtype.TID
			)
			for bucket := range int16(cis.Buckets) {
				tx.Each([]any{&row}, func() { rows[bucket] = append(rows[bucket], row) }, query, bucket, arg)
			}
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			tx.Queue("SET LOCAL enable_indexscan = off") // An index scan might read the whole bucket to find these rows.
			for bucket, found := range rows {
				if len(found) > 0 {
					tx.Count(&deleted, deleteEntries, pgx.StrictNamedArgs{
						"bucket":             int16(bucket),
						"ctids":              found,
						"tombstone_lifetime": tombstoneLifetime,
						"dropped":            dropped,
					})
				}
			}
			return nil
		})
		if err != nil || deleted == 0 {
			return err
		}
	}
}
