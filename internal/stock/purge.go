package stock

import (
	"time"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	deleteStays        = sql.Query("delete_stays")
	deleteStaysOfCodes = sql.Query("delete_stays_of_codes")
	deleteStockChanges = sql.Query("delete_stock_changes")
)

// DeleteStays queues the deletion of each code's stays that ended before its time.
func DeleteStays(tx *postgres.Tx, codes []string, before []time.Time, deleted *int) {
	Lock(tx)
	tx.Count(deleted, deleteStays, codes, before)
}

// DeleteAllStays queues the deletion of the stays of codes that are being purged.
func DeleteAllStays(tx *postgres.Tx, codes []string) { tx.Queue(deleteStaysOfCodes, codes) }

// DeleteChanges queues the deletion of who made the changes before a time, except those at the times to keep.
func DeleteChanges(tx *postgres.Tx, before time.Time, keep []time.Time) {
	tx.Queue(deleteStockChanges, before, keep)
}
