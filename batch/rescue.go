package batch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sverka/api"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	expiredLeases     = sql.Query("expired_leases")
	endFrozenBackends = sql.Query("end_frozen_backends")
)

// Rescue releases every batch whose lease has run out, whoever claimed it and for whatever account, and
// returns the number of codes that are back in their queues.
func (q *Queue) Rescue(ctx context.Context) (int, error) {
	type lease struct {
		ID      int64
		Bucket  int16
		CodeIDs []int32
	}
	var leases []lease
	err := postgres.Send(ctx, q.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &leases, expiredLeases) })
	if err != nil {
		return 0, fmt.Errorf("find expired leases: %w", err)
	}
	slices.SortFunc(leases, func(a, b lease) int { return cmp.Compare(a.Bucket, b.Bucket) })

	batches := map[int64]*Batch{}
	for _, l := range leases {
		b := cmp.Or(batches[l.ID], &Batch{queue: q, id: l.ID})
		for _, id := range l.CodeIDs {
			b.rows = append(b.rows, row{bucket: l.Bucket, id: id})
		}
		batches[l.ID] = b
	}
	rescued := 0
	for _, b := range batches {
		result, err := b.Finish(ctx, make([]api.Answer, b.Len())) // An empty answer releases its code.
		rescued += result.Released
		if err != nil {
			return rescued, fmt.Errorf("rescue: %w", err)
		}
	}
	return rescued, nil
}

// EndFrozen disconnects the sverka processes that have been silent inside a
// transaction for longer than a lease, which frees their locks. It returns their
// number. Call it on a Queue with a pool of its own: other pools may be waiting for those locks.
func (q *Queue) EndFrozen(ctx context.Context) (int, error) {
	ended := 0
	err := postgres.Send(ctx, q.pool, func(tx *postgres.Tx) { tx.Count(&ended, endFrozenBackends, q.opts.Lease) })
	if err != nil {
		return 0, fmt.Errorf("end frozen transactions: %w", err)
	}
	return ended, nil
}
