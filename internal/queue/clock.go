package queue

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	readCadencesInUse    = sql.Query("read_cadences_in_use")
	findFutureBuckets    = sql.Query("find_future_buckets")
	requeueFutureAnswers = sql.Query("requeue_future_answers")
	advanceFutureWaits   = sql.Query("advance_future_waits")
)

// RequeueFuture makes those of the account's codes due that were answered, added or tried while the
// database's clock was ahead. It returns how many answers from the future it gave to the lane recheck.
func RequeueFuture(ctx context.Context, pool *pgxpool.Pool, account string) (answers int, err error) {
	found, err := futureBuckets(ctx, pool, account)
	for i := 0; i < len(found) && err == nil; i++ {
		var n int
		n, err = requeueFutureIn(ctx, pool, account, found[i])
		answers += n
	}
	if err != nil {
		return answers, fmt.Errorf("queue the codes whose times lie in the future: %w", err)
	}
	return answers, nil
}

// futureBuckets has a statement for each cadence, since Citus cannot look up an index for each element of an array.
func futureBuckets(ctx context.Context, pool *pgxpool.Pool, account string) (ids []int16, err error) {
	var cadences []struct{ Days int16 }
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &cadences, readCadencesInUse) }); err != nil {
		return nil, err
	}
	var id int16
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		for _, cadence := range cadences {
			tx.Each([]any{&id}, func() { ids = append(ids, id) }, findFutureBuckets, account, postgres.ClockSlack, cadence.Days)
		}
	})
	slices.Sort(ids)
	return slices.Compact(ids), err
}

func requeueFutureIn(ctx context.Context, pool *pgxpool.Pool, account string, id int16) (answers int, err error) {
	err = postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		b := bucket.Lock(tx, id)
		if err := tx.Flush(ctx); err != nil { // This reads tx.Now.
			return err
		}
		args := pgx.StrictNamedArgs{"bucket": id, "account": account, "now": tx.Now, "future": tx.Now.Add(postgres.ClockSlack)}
		tx.Queue(advanceFutureWaits, args)
		var codeID int32
		tx.Each([]any{&codeID}, func() {
			b.LeaveBatch(codeID)
			answers++
		}, requeueFutureAnswers, args)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		*b.Change(account) = bucket.Counts{Processed: -int64(answers), Waiting: int64(answers)}
		b.Save()
		return nil
	})
	return answers, err
}
