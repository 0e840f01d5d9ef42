// Package queue makes every change to a code's place in the queue outside a batch: it adds,
// imports, forgets, restores and moves codes, makes them urgent, and retries those in ERROR.
// Package batch makes the others. Repeating a call has no further effect.
package queue

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var findCodes = sql.Query("find_codes")

// bucketCodes is a locked bucket, and the codes in it that the caller wants to change.
type bucketCodes struct {
	*bucket.Locked
	codes    []string // sorted, each once
	known    []knownCode
	requeued int // by AddOptions.Again
}

// knownCode is a code's current version.
type knownCode struct {
	CIS          string
	CTID         pgtype.TID
	ID           int32
	LifecycleNum int32 // 0 before its first answer
	RecordStatus string
	Forgotten    bool
	CheckOnly    bool // the code is forgotten, and queued only for a check
	Priority     pgtype.Int2
	ScheduledAt  pgtype.Timestamptz
	FailedAt     pgtype.Timestamptz
	UpdatedAt    pgtype.Timestamptz // null if the state can never count as fresh: see find_codes
	Account      string
}

func (k *knownCode) columns() []any {
	return []any{
		&k.CIS, &k.CTID, &k.ID, &k.LifecycleNum, &k.RecordStatus, &k.Forgotten, &k.CheckOnly,
		&k.Priority, &k.ScheduledAt, &k.FailedAt, &k.UpdatedAt, &k.Account,
	}
}

// stored says where the code is in the queue.
func (k knownCode) stored() StoredCode {
	return StoredCode{
		ID: k.ID, Account: k.Account, Forgotten: k.Forgotten,
		InError: k.RecordStatus == "ERROR", Processed: !k.ScheduledAt.Valid,
	}
}

// StoredCode says where a code that sverka already has is in the queue.
// It is waiting, unless it is Processed or InError.
type StoredCode struct {
	ID                 int32
	Account            string
	Forgotten          bool
	Processed, InError bool
}

// counter returns the change to the bucket's counter that includes the code.
func (c StoredCode) counter(b *bucket.Locked) *int64 {
	counts := b.Change(c.Account)
	switch {
	case c.Forgotten:
		return &counts.Forgotten
	case c.InError:
		return &counts.Errors
	case c.Processed:
		return &counts.Processed
	default:
		return &counts.Waiting
	}
}

// A bucketChange queues the writes to one bucket's codes.
type bucketChange func(*postgres.Tx, *bucketCodes)

// changeByBucket locks each bucket that the codes belong to, and reads the known codes.
// Then it calls change for each bucket to add the writes, from several goroutines.
func changeByBucket(ctx context.Context, pool *pgxpool.Pool, codes []string, change bucketChange) error {
	inBucket := cis.ByBucket(codes)
	return bucket.Each(ctx, pool, &inBucket, bucket.TransactionSize, func(ctx context.Context, tx *postgres.Tx, ids []int16) error {
		return changeBuckets(ctx, tx, ids, &inBucket, change)
	})
}

// changeBuckets is one transaction of changeByBucket. The ids are in ascending order.
func changeBuckets(ctx context.Context, tx *postgres.Tx, ids []int16, inBucket *[cis.Buckets][]string, change bucketChange) error {
	var row knownCode
	parts := make([]bucketCodes, len(ids))
	for i, id := range ids {
		slices.Sort(inBucket[id])
		parts[i] = bucketCodes{Locked: bucket.Lock(tx, id), codes: slices.Compact(inBucket[id])}
		part := &parts[i]
		tx.Each(row.columns(), func() { part.known = append(part.known, row) }, findCodes, pgx.StrictNamedArgs{
			"bucket": id, "codes": parts[i].codes, "imported_hash": history.Unconfirmed, "tracked_fields": len(field.Tracked),
		})
	}
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	for i := range parts {
		change(tx, &parts[i])
		parts[i].Save()
	}
	return nil
}
