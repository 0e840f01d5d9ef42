package batch

import (
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"sverka/api"
	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/internal/queue"
)

// rowUpdates collects one bucket's rows by what happens to them, so that each kind takes one statement.
type rowUpdates struct {
	failed map[failure][]pgtype.TID

	answered struct {
		rows     []pgtype.TID
		numbers  []int32
		hashes   []int64
		cadences []int16
	}
}

type failure struct {
	api.Failure
	retryAt pgtype.Timestamptz
}

func (w *rowUpdates) fail(ctid pgtype.TID, cause *api.Failure, retryAt pgtype.Timestamptz) {
	if w.failed == nil {
		w.failed = map[failure][]pgtype.TID{}
	}
	key := failure{*cause, retryAt}
	w.failed[key] = append(w.failed[key], ctid)
}

func (w *rowUpdates) answer(ctid pgtype.TID, lifecycleNum int32, hash int64, cadence int16) {
	a := &w.answered
	a.rows = append(a.rows, ctid)
	a.numbers = append(a.numbers, lifecycleNum)
	a.hashes = append(a.hashes, hash)
	a.cadences = append(a.cadences, cadence)
}

func (w *rowUpdates) write(tx *postgres.Tx, bucket int16, b *Batch) {
	for f, rows := range w.failed {
		tx.Queue(failVersions, pgx.StrictNamedArgs{
			"bucket": bucket, "rows": rows, "retry_at": f.retryAt, "cause": f.Cause,
			"detail": f.Detail, "permanent": f.Permanent, "retry_priority": queue.RetryPriority,
		})
	}
	if a := w.answered; len(a.rows) > 0 {
		tx.Queue(answerVersions, pgx.StrictNamedArgs{
			"bucket": bucket, "rows": a.rows, "claimed_at": b.claimedAt,
			"lifecycle_nums": a.numbers, "hashes": a.hashes, "tracked_fields": len(field.Tracked), "cadences": a.cadences,
		})
	}
}
