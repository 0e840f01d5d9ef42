package document

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	assignDocuments    = sql.Query("assign_documents")
	countOldDocuments  = sql.Query("count_old_documents")
	deleteOldDocuments = sql.Query("delete_old_documents")
)

// Assign gives the documents of a place to another, and returns their ids. Those that name
// the tax number of the place's company stay with that company. It flushes the transaction.
func Assign(ctx context.Context, tx *postgres.Tx, from, to known.PlaceID, taxNumber string) (ids []string, err error) {
	var id string
	tx.Each([]any{&id}, func() { ids = append(ids, id) }, assignDocuments, pgx.StrictNamedArgs{
		"place": from.Place, "account": from.Account, "to_place": to.Place, "to_account": to.Account, "tax_number": taxNumber,
	})
	if err := tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("assign the place's documents: %w", err)
	}
	return ids, nil
}

// CountOld queues a count of the documents that DeleteOld would delete.
func CountOld(tx *postgres.Tx, before time.Time, keep []string, count *int) {
	tx.Scan([]any{count}, countOldDocuments, before, keep)
}

// DeleteOld queues the deletion of the documents that were checked and moved before a time, except those with the ids to keep.
func DeleteOld(tx *postgres.Tx, before time.Time, keep []string, deleted *int) {
	tx.Count(deleted, deleteOldDocuments, before, keep)
}
