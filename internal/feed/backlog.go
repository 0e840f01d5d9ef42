package feed

import (
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertBacklog = sql.Query("insert_backlog")
	takeBacklog   = sql.Query("take_backlog")
	dropBacklog   = sql.Query("drop_backlog")
)

// A Backlog is some codes of one bucket whose states changed with no event, as in an import.
// The indexes follow the feed, so they would otherwise miss those changes.
type Backlog struct {
	IDs []int32
	// Previous has, for each code, the number of the version that the indexes may still hold, or 0.
	Previous []int32
}

// Add collects a code.
func (b *Backlog) Add(id, previous int32) {
	b.IDs = append(b.IDs, id)
	b.Previous = append(b.Previous, previous)
}

// Write queues the insert of the codes into the backlog.
func (b *Backlog) Write(tx *postgres.Tx, bucket int16) {
	if len(b.IDs) > 0 {
		tx.Queue(insertBacklog, bucket, b.IDs, b.Previous)
	}
}

// BacklogRow is what one Write inserted.
type BacklogRow struct {
	Bucket int16
	Backlog
}

// TakeBacklog queues the removal of the oldest few rows, which the next Flush appends to rows.
func TakeBacklog(tx *postgres.Tx, rows *[]BacklogRow) { postgres.Collect(tx, rows, takeBacklog) }

// DropUnusedBacklog queues the removal of every row, if there is no index to read them.
func DropUnusedBacklog(tx *postgres.Tx) { tx.Queue(dropBacklog) }
