// Package backlog owns the table index_backlog: the codes whose states changed with no event,
// as in an import. The indexes follow the feed, so they would otherwise miss those changes.
package backlog

import (
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertBacklog = sql.Query("insert_backlog")
	takeBacklog   = sql.Query("take_backlog")
	dropBacklog   = sql.Query("drop_backlog")
)

// Codes are some codes of one bucket.
type Codes struct {
	IDs []int32
	// Previous has, for each code, the number of the version that the indexes may still hold, or 0.
	Previous []int32
}

// Add collects a code.
func (c *Codes) Add(id, previous int32) {
	c.IDs, c.Previous = append(c.IDs, id), append(c.Previous, previous)
}

// Write queues the insert of the codes into the backlog.
func (c *Codes) Write(tx *postgres.Tx, bucket int16) {
	if len(c.IDs) > 0 {
		tx.Queue(insertBacklog, bucket, c.IDs, c.Previous)
	}
}

// Row is what one Write inserted.
type Row struct {
	Bucket int16
	Codes
}

// Take queues the removal of the oldest few rows, which the next Flush appends to rows.
func Take(tx *postgres.Tx, rows *[]Row) { postgres.Collect(tx, rows, takeBacklog) }

// DropIfUnused queues the removal of every row, if there is no index to read them.
func DropIfUnused(tx *postgres.Tx) { tx.Queue(dropBacklog) }
