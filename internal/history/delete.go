package history

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	deletePastVersions = sql.Query("delete_past_versions")
	deleteStates       = sql.Query("delete_states")
	listBases          = sql.Query("list_bases")
	listUsedBases      = sql.Query("list_used_bases")
	markBase           = sql.Query("mark_base")
	deleteBase         = sql.Query("delete_base")
)

// basesPerTransaction keeps short the wait of a worker that needs one of them.
const basesPerTransaction = 200

// DeleteVersions queues the deletion of a code's versions up to the number last. It adds the number
// of past versions among them to *deleted. The transaction must hold the bucket's lock.
func DeleteVersions(tx *postgres.Tx, bucket int16, codeID, last int32, deleted *int) {
	tx.Count(deleted, deletePastVersions, bucket, codeID, last)
	tx.Queue(deleteStates, bucket, codeID, last)
}

// DeleteUnusedBases deletes the base answers that no state uses. awaitWriters must return
// once every transaction that now holds a bucket's lock has ended.
//
// A worker may begin to use a base at any moment. So the unused ones are marked first, and a worker that
// wants a marked one removes the mark. A worker that had read one before it was marked holds a bucket's
// lock. Once it has committed, a second search finds its states.
func DeleteUnusedBases(ctx context.Context, pool *pgxpool.Pool, awaitWriters func(context.Context) error) error {
	b := unusedBases{pool: pool, ids: map[int32]bool{}, purgeID: rand.Int64()}
	for _, step := range []func(context.Context) error{b.listAll, b.leaveOutUsed, b.mark, awaitWriters, b.leaveOutUsed, b.delete} {
		if err := step(ctx); err != nil {
			return fmt.Errorf("delete unused base answers: %w", err)
		}
		if len(b.ids) == 0 {
			break
		}
	}
	return nil
}

// unusedBases are the bases that no state is known to use.
type unusedBases struct {
	pool    *pgxpool.Pool
	ids     map[int32]bool
	purgeID int64
}

func (b unusedBases) listAll(ctx context.Context) error {
	var id int32
	return postgres.Send(ctx, b.pool, func(tx *postgres.Tx) { tx.Each([]any{&id}, func() { b.ids[id] = true }, listBases) })
}

func (b unusedBases) leaveOutUsed(ctx context.Context) error {
	var id int32
	return postgres.Send(ctx, b.pool, func(tx *postgres.Tx) { tx.Each([]any{&id}, func() { delete(b.ids, id) }, listUsedBases) })
}

func (b unusedBases) mark(ctx context.Context) error   { return b.change(ctx, markBase) }
func (b unusedBases) delete(ctx context.Context) error { return b.change(ctx, deleteBase) }

// change runs the statement for each base, in the order in which workers lock them.
func (b unusedBases) change(ctx context.Context, statement string) error {
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(b.ids)), basesPerTransaction) {
		err := postgres.Send(ctx, b.pool, func(tx *postgres.Tx) {
			for _, id := range ids {
				tx.Queue(statement, id, b.purgeID)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
