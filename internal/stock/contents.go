package stock

import (
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	deleteContents = sql.Query("delete_contents")
	insertContents = sql.Query("insert_contents")
)

// A Boxed is a row of the table contents: a code that is in a place because a box is.
type Boxed struct {
	CIS, Box, Place, Account string
	Since                    time.Time
	Distance                 int16
	PutBy, Document          string
}

// PlaceID returns the place with its account.
func (b Boxed) PlaceID() known.PlaceID { return known.PlaceID{Place: b.Place, Account: b.Account} }

// Lock queues a wait until no other transaction changes the stock.
func Lock(tx *postgres.Tx) { tx.Queue(lockStock) }

// ReplaceContents gives some boxes new rows. The caller holds the locks of the stock and of the reviews.
func ReplaceContents(tx *postgres.Tx, boxes []string, rows []Boxed) {
	tx.Queue(deleteContents, boxes)
	if len(rows) == 0 {
		return
	}
	tx.Queue(insertContents, pgx.StrictNamedArgs{
		"buckets":   postgres.Column(rows, func(b Boxed) int16 { return cis.Bucket(b.CIS) }),
		"codes":     postgres.Column(rows, func(b Boxed) string { return b.CIS }),
		"boxes":     postgres.Column(rows, func(b Boxed) string { return b.Box }),
		"places":    postgres.Column(rows, func(b Boxed) string { return b.Place }),
		"accounts":  postgres.Column(rows, func(b Boxed) string { return b.Account }),
		"put_by":    postgres.Column(rows, func(b Boxed) string { return b.PutBy }),
		"documents": postgres.Column(rows, func(b Boxed) string { return b.Document }),
		"since":     postgres.Column(rows, func(b Boxed) time.Time { return b.Since }),
		"distances": postgres.Column(rows, func(b Boxed) int16 { return b.Distance }),
	})
}
