package bucket

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/internal/cis"
	"sverka/internal/postgres"
)

const (
	// A transaction takes buckets until it has this many items: enough to spread its
	// cost, and few enough that an urgent check hardly waits behind it.
	transactionSize = 2000
	// Transactions in flight. They hold different buckets, so none waits for another.
	parallelism = 3
)

// Each calls do for the buckets that have items, some in each transaction and in ascending
// order. It does so from several goroutines.
func Each[T any](ctx context.Context, pool *pgxpool.Pool, items *[cis.Buckets][]T, do func(ctx context.Context, tx *postgres.Tx, ids []int16) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelism)
	for next := 0; next < cis.Buckets; {
		var ids []int16
		for size := 0; next < cis.Buckets && size < transactionSize; next++ {
			if n := len(items[next]); n > 0 {
				ids, size = append(ids, int16(next)), size+n
			}
		}
		if len(ids) > 0 {
			group.Go(func() error {
				return postgres.Transact(ctx, pool, func(tx *postgres.Tx) error { return do(ctx, tx, ids) })
			})
		}
	}
	return group.Wait()
}
