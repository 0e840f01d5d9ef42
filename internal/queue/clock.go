package queue

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	findFutureBuckets    = sql.Query("find_future_buckets")
	requeueFutureAnswers = sql.Query("requeue_future_answers")
	advanceFutureWaits   = sql.Query("advance_future_waits")
)

// RequeueFuture makes those of the account's codes due that were answered, added or tried while the
// database's clock was ahead. It returns how many answers from the future it gave to the lane recheck.
func RequeueFuture(ctx context.Context, pool *pgxpool.Pool, account string) (answers int, err error) {
	var found []struct{ Bucket int16 }
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		postgres.Collect(tx, &found, findFutureBuckets, account, postgres.ClockSlack)
	})
	for i := 0; i < len(found) && err == nil; i++ {
		var n int
		n, err = requeueFutureIn(ctx, pool, account, found[i].Bucket)
		answers += n
	}
	if err != nil {
		return answers, fmt.Errorf("queue the codes whose times lie in the future: %w", err)
	}
	return answers, nil
}

func requeueFutureIn(ctx context.Context, pool *pgxpool.Pool, account string, id int16) (answers int, err error) {
	err = postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		b := bucket.Lock(tx, id)
		if err := tx.Flush(ctx); err != nil { // This reads tx.Now.
			return err
		}
		args := pgx.StrictNamedArgs{"bucket": id, "account": account, "now": tx.Now, "future": tx.Now.Add(postgres.ClockSlack)}
		tx.Queue(advanceFutureWaits, args)
		tx.Count(&answers, requeueFutureAnswers, args)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		*b.Change(account) = bucket.Counts{Processed: -int64(answers), Waiting: int64(answers)}
		b.Save()
		return nil
	})
	return answers, err
}
