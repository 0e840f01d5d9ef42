package bucket

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
)

const (
	// TransactionSize is enough items to spread a transaction's cost, and few enough
	// that an urgent check hardly waits for the transaction's locks.
	TransactionSize = 2000
	// Parallelism is the number of transactions at once. They hold different buckets, so none waits for another.
	Parallelism = 3
)

// Each calls do for the buckets that have items, in ascending order and from several
// goroutines. A transaction takes buckets until it has minItems.
func Each[T any](
	ctx context.Context, pool *pgxpool.Pool, items *[cis.Buckets][]T, minItems int,
	do func(ctx context.Context, tx *postgres.Tx, ids []int16) error,
) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Parallelism)
	for next := 0; next < cis.Buckets; {
		var ids []int16
		for size := 0; next < cis.Buckets && size < minItems; next++ {
			if n := len(items[next]); n > 0 {
				ids = append(ids, int16(next))
				size += n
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

// AwaitWriters returns once every transaction that now holds a bucket's lock has ended.
func AwaitWriters(ctx context.Context, pool *pgxpool.Pool) error {
	return postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		for id := range int16(cis.Buckets) {
			Lock(tx, id)
		}
	})
}

// StartReviews makes Locked.Review take effect. When it returns, every change that queued no review has been committed.
func StartReviews(ctx context.Context, pool *pgxpool.Pool) error {
	return postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		for id := range int16(cis.Buckets) {
			tx.Queue(startReviews, id)
		}
	})
}
