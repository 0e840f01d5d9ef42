package queue

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	lockLongForgotten     = sql.Query("lock_long_forgotten")
	deleteCurrentVersions = sql.Query("delete_current_versions")
	deleteCodes           = sql.Query("delete_codes")
)

// LongForgotten are forgotten codes of one bucket that a transaction is about to delete.
type LongForgotten struct {
	IDs   []int32
	Codes []string

	tx     *postgres.Tx
	bucket *bucket.Locked
	rows   []pgtype.TID
}

// LockLongForgotten locks a bucket, and those of the codes that were forgotten before the time and not checked since.
func LockLongForgotten(ctx context.Context, tx *postgres.Tx, bucketID int16, ids []int32, before time.Time) (*LongForgotten, error) {
	var (
		f             = &LongForgotten{tx: tx, bucket: bucket.Lock(tx, bucketID)}
		id            int32
		row           pgtype.TID
		code, account string
	)
	tx.Each([]any{&id, &row, &code, &account}, func() {
		f.IDs = append(f.IDs, id)
		f.rows = append(f.rows, row)
		f.Codes = append(f.Codes, code)
		f.bucket.Change(account).Forgotten-- // Only Delete saves this.
	}, lockLongForgotten, bucketID, before, ids)
	return f, tx.Flush(ctx)
}

// Delete queues the deletion of the codes and their current versions. The caller deletes their history.
// Their ids are never given out again.
func (f *LongForgotten) Delete() {
	f.tx.Queue(deleteCurrentVersions, f.bucket.ID, f.rows)
	f.tx.Queue(deleteCodes, f.bucket.ID, f.Codes)
	f.bucket.Save()
}
