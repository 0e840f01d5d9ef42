package batch

import (
	"context"
	"fmt"

	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/internal/queue/lease"
	"sverka/sql"
)

var endFrozenBackends = sql.Query("end_frozen_backends")

// Rescue releases every batch whose lease has run out, whoever claimed it and for whatever account, and
// returns the number of codes that are back in their queues.
func (q *Queue) Rescue(ctx context.Context) (int, error) {
	var codes []lease.Set
	err := postgres.Transact(ctx, q.pool, func(tx *postgres.Tx) error {
		var expired []lease.Key
		lease.ReadExpired(tx, &expired)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for _, key := range expired {
			bucket.Lock(tx, key.Bucket)
			codes = append(codes, key.Read(tx))
			key.End(tx)
		}
		return nil
	})
	if err != nil {
		return 0, fmt.Errorf("rescue: %w", err)
	}
	rescued := 0
	for _, set := range codes {
		rescued += len(set)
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
