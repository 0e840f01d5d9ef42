// Package review is the queue of codes whose discrepancies may have changed. A change of a code's
// state or place adds to it in the same transaction, and package reconcile takes from it.
package review

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertReview            = sql.Query("insert_review")
	deleteBackgroundReviews = sql.Query("delete_background_reviews")
	insertBackgroundReviews = sql.Query("insert_background_reviews")
	peekReviews             = sql.Query("peek_reviews")
	takeReviews             = sql.Query("take_reviews")
)

const codesPerRow = 1000

// Add queues a review of the codes. On Citus it becomes visible together with the other changes to the bucket.
func Add(tx *postgres.Tx, bucket int16, codes []string) { add(tx, bucket, nil, codes) }

// AddLoaded queues a review of what depends on the time at which the places were last loaded.
func AddLoaded(tx *postgres.Tx, places []string) {
	tx.Queue(insertReview, pgx.StrictNamedArgs{
		"bucket": int16(0), "id": rand.Int32(), "at": nil, "codes": nil, "loaded": places,
	})
}

// AddAll queues a review of every code, behind all other reviews.
func AddAll(ctx context.Context, tx *postgres.Tx) error {
	tx.Queue(deleteBackgroundReviews)
	for id := range int16(cis.Buckets) {
		tx.Queue(insertBackgroundReviews, id)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
	}
	return nil
}

func add(tx *postgres.Tx, bucket int16, at *time.Time, codes []string) {
	id := rand.Int32() // Rows with neighbouring ids are taken together, so their bucket can be read by one scan.
	for part := range slices.Chunk(codes, codesPerRow) {
		tx.Queue(insertReview, pgx.StrictNamedArgs{"bucket": bucket, "id": id, "at": at, "codes": part, "loaded": nil})
		id++
	}
}

// Taken are reviews that a transaction has taken off the queue.
type Taken struct {
	Codes []string
	// Loaded are the places that were given to AddLoaded.
	Loaded []string

	at time.Time
}

// Follow queues a review of other codes as a part of these reviews: whoever waits for these waits for it too.
func (t Taken) Follow(tx *postgres.Tx, codes []string) { add(tx, 0, &t.at, codes) }

// Take takes about the given number of codes, from the oldest reviews that were queued by a time.
// One from the future counts too, since the clock was set back after it.
// With background, it takes those of AddAll. Only one transaction at a time may call it.
func Take(ctx context.Context, tx *postgres.Tx, background bool, until time.Time, codes int) (Taken, error) {
	var rows []struct {
		At    time.Time
		ID    int32
		Codes int
	}
	postgres.Collect(tx, &rows, peekReviews, background)
	if err := tx.Flush(ctx); err != nil {
		return Taken{}, err
	}
	isDue := func(at time.Time) bool { return !at.After(until) || at.After(tx.Now.Add(postgres.ClockSlack)) }
	n := 0
	for size := 0; n < len(rows) && size < codes && isDue(rows[n].At); n++ {
		size += rows[n].Codes
	}
	if n == 0 {
		return Taken{at: until}, nil
	}
	var (
		taken       = Taken{at: rows[0].At}
		row, loaded []string
	)
	tx.Each([]any{&row, &loaded}, func() {
		taken.Codes = append(taken.Codes, row...)
		taken.Loaded = append(taken.Loaded, loaded...)
	}, takeReviews, pgx.StrictNamedArgs{
		"background": background, "first_at": rows[0].At, "first_id": rows[0].ID, "last_at": rows[n-1].At,
		"last_id": rows[n-1].ID,
	})
	err := tx.Flush(ctx)
	return taken, err
}
