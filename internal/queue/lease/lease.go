// Package lease owns the table batches, which says what each batch holds in each bucket. A code is in a batch
// while a lease names it. Its own row does not show that, so a check writes the row only once.
//
// A claim adds codes to a lease while it has their rows locked. Whoever takes codes out, or ends
// a lease, holds the bucket's lock. So what a finish reads under that lock stays true until it commits.
package lease

import (
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	takeLease     = sql.Query("take_lease")
	readLease     = sql.Query("read_lease")
	readLeases    = sql.Query("read_leases")
	renewLease    = sql.Query("renew_lease")
	leaveLeases   = sql.Query("leave_leases")
	endLease      = sql.Query("end_lease")
	expiredLeases = sql.Query("expired_leases")
)

// A Key names the lease of one batch in one bucket.
type Key struct {
	Bucket  int16
	BatchID int64
}

// A Set holds code ids of one bucket.
type Set map[int32]bool

// A Claim is some codes that a batch takes from one lane.
type Claim struct {
	CodeIDs []int32
	Account string
	Lasts   time.Duration
	// ScheduledAt is the earliest time of the codes if they are from the new lane, and otherwise zero.
	ScheduledAt time.Time
}

// Take queues the statement that adds codes to the lease, and makes the lease if it is new.
func (k Key) Take(tx *postgres.Tx, c Claim) {
	isNew := !c.ScheduledAt.IsZero()
	tx.Queue(takeLease, pgx.StrictNamedArgs{
		"bucket": k.Bucket, "batch_id": k.BatchID, "lease": c.Lasts, "code_ids": c.CodeIDs, "account": c.Account,
		"scheduled_at": pgtype.Timestamptz{Time: c.ScheduledAt, Valid: isNew}, "recheck": !isNew,
	})
}

// Read queues a read of the lease's codes. There are none if it has ended.
func (k Key) Read(tx *postgres.Tx) Set { return readSet(tx, readLease, k.Bucket, k.BatchID) }

// Renew queues the statement that makes the lease last so long from now, unless it has ended.
func (k Key) Renew(tx *postgres.Tx, lasts time.Duration) {
	tx.Queue(renewLease, k.Bucket, k.BatchID, lasts)
}

// End queues the end of the lease, which gives its codes back to their lanes.
func (k Key) End(tx *postgres.Tx) { tx.Queue(endLease, k.Bucket, k.BatchID) }

// ReadAll queues a read of the bucket's codes that are in any batch.
func ReadAll(tx *postgres.Tx, bucket int16) Set { return readSet(tx, readLeases, bucket) }

func readSet(tx *postgres.Tx, query string, args ...any) Set {
	var (
		set = Set{}
		ids []int32
	)
	tx.Each([]any{&ids}, func() {
		for _, id := range ids {
			set[id] = true
		}
	}, query, args...)
	return set
}

// ReadExpired queues a read of the leases that have run out, in the order of their buckets.
func ReadExpired(tx *postgres.Tx, keys *[]Key) { postgres.Collect(tx, keys, expiredLeases) }

// Leave queues the statement that takes codes out of whatever batches hold them. It must follow the writes
// of their rows: those wait for a claim that is under way, so that this statement sees its lease.
func Leave(tx *postgres.Tx, bucket int16, ids []int32) {
	if len(ids) > 0 {
		tx.Queue(leaveLeases, bucket, ids)
	}
}
