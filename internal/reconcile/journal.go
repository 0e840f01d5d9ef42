package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	assignOpenDiscrepancies   = sql.Query("assign_open_discrepancies")
	assignClosedDiscrepancies = sql.Query("assign_closed_discrepancies")
	countClosedDiscrepancies  = sql.Query("count_closed_discrepancies")
	findClosingTime           = sql.Query("find_closing_time")
	deleteClosedDiscrepancies = sql.Query("delete_closed_discrepancies")
	deleteClosedOfCodes       = sql.Query("delete_closed_of_codes")
)

// AssignPlace queues the move of a place's discrepancies, open and closed, to another. It is for stock.Assign, which holds the locks.
func AssignPlace(tx *postgres.Tx, from, to known.PlaceID) {
	args := pgx.StrictNamedArgs{"place": from.Place, "account": from.Account, "to_place": to.Place, "to_account": to.Account}
	tx.Queue(assignOpenDiscrepancies, args)
	tx.Queue(assignClosedDiscrepancies, args)
}

// NeededStays returns the ended stays that later reviews of a code depend on, which are its latest ones.
// The record needs its position, its journal and its discrepancies.
func NeededStays(r *known.Record) []known.Stay {
	c, stays := &code{Record: r}, r.Journal.Stays
	count := 0
	if len(stays) > 0 && c.needsLastStay() {
		count = 1
	} else if c.Position == nil {
		return nil
	}
	receipt, shipment := c.passages()
	for i, stay := range stays {
		if receipt.document != "" && stay.CameBy == receipt.document || shipment.document != "" && stay.LeftBy == shipment.document {
			count = i + 1
		}
	}
	return stays[:count]
}

func (c *code) needsLastStay() bool {
	last := c.Journal.LastStay()
	if p := c.Position; p != nil {
		return !p.IsListed() && p.Since.Equal(last.Until) // That may be what says since when it is with its box.
	}
	isUnaccepted := func(d known.OpenDiscrepancy) bool { return !d.Accepted }
	if c.Journal.Shipment != nil || slices.ContainsFunc(c.Discrepancies, isUnaccepted) {
		return true
	}
	maySeeSale := c.CheckedAt.Before(last.Until)
	return c.Stored && !c.Forgotten && (maySeeSale || c.isOnTheRoad())
}

// CountClosed queues a count of the discrepancies that were closed before a time.
func CountClosed(tx *postgres.Tx, before time.Time, count *int) {
	tx.Scan([]any{count}, countClosedDiscrepancies, before)
}

// DeleteClosed deletes the discrepancies that were closed before a time, in small transactions. If it fails, it counts what it did.
func DeleteClosed(ctx context.Context, pool *pgxpool.Pool, before time.Time) (total int, err error) {
	for {
		deleted := 0
		err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
			var last *time.Time
			tx.Scan([]any{&last}, findClosingTime, before, roundSize)
			if err := tx.Flush(ctx); err != nil || last == nil {
				return err
			}
			Lock(tx)
			tx.Count(&deleted, deleteClosedDiscrepancies, *last)
			return nil
		})
		if err != nil || deleted == 0 {
			return total, err
		}
		total += deleted
	}
}

// Lock makes the transaction wait until no review runs. Take it before the lock of any bucket.
func Lock(tx *postgres.Tx) { tx.Queue(lockReviewer) }

// DeleteCodes queues the deletion of all that the reviews have stored about codes that are being purged. The caller holds Lock.
func DeleteCodes(tx *postgres.Tx, codes []string) {
	tx.Queue(deleteDiscrepancies, codes)
	tx.Queue(deleteClosedOfCodes, codes)
	tx.Queue(deleteReviewTimes, codes)
}
