// Package bucket owns the table buckets, and the rule that prevents deadlocks. A transaction
// that changes a bucket's rows locks the bucket first, and locks buckets in ascending order.
// Before it commits, it saves each bucket's counters and events.
package bucket

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/feed"
	"sverka/internal/feed/index/backlog"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	lockBucket     = sql.Query("lock_bucket")
	updateCounters = sql.Query("update_counters")
	sumBuckets     = sql.Query("sum_buckets")
	setCadences    = sql.Query("set_cadences")
)

// Counts are a bucket's counters, a change to them, or their sum over all buckets.
type Counts struct {
	// Each code is in one of these counts. A claim does not move a code to another count.
	Waiting, Processed, Errors, Forgotten int64
	// Tries is the running total of answers and failures.
	Tries int64
	// Running totals of the recheck lane.
	RecheckChecked, RecheckChanged, RecheckFailed int64
}

// Locked is a bucket that a transaction holds. Its fields are filled by the next Flush.
type Locked struct {
	ID         int16
	LastCodeID int32
	// Change is what Save adds to the counters.
	Change Counts

	tx              *postgres.Tx
	cadenceByStatus map[string]int16
	lastSeq         int64
	events          feed.Writer
	backlog         backlog.Codes
}

// Lock queues the bucket's lock. Callers lock in ascending order.
func Lock(tx *postgres.Tx, id int16) *Locked {
	b := &Locked{ID: id, tx: tx}
	tx.Scan([]any{&b.LastCodeID, &b.lastSeq, &b.cadenceByStatus}, lockBucket, id)
	return b
}

// Cadence returns the days between checks for a code with this status; 0 is never.
// It uses the bucket's own copy of the setting, so that all the bucket's rows follow
// one setting even while processes have different ones.
func (b *Locked) Cadence(status string) int16 {
	if days, ok := b.cadenceByStatus[status]; ok {
		return days
	}
	return 1
}

// SetCadences stores the bucket's copy of the setting recheck.every, and the distinct cadences in it.
func (b *Locked) SetCadences(everyJSON string, cadences []int16) {
	b.tx.Queue(setCadences, b.ID, everyJSON, cadences)
}

// AddEvent adds an event about one version of a code to the feed.
func (b *Locked) AddEvent(kind, code string, id, lifecycleNum int32) {
	b.events.Add(kind, code, id, lifecycleNum)
}

// Reindex tells the indexes that a code's state changed without an event.
// former is the number of the version that the indexes last read, or 0.
func (b *Locked) Reindex(id, former int32) {
	b.backlog.Add(id, former)
}

// Save queues the events, and the update of the bucket's counters.
func (b *Locked) Save() {
	b.backlog.Write(b.tx, b.ID)
	b.events.Write(b.tx, b.ID, b.lastSeq)
	b.lastSeq += int64(b.events.Len())
	if c := b.Change; c != (Counts{}) || b.events.Len() > 0 {
		b.tx.Queue(updateCounters, b.ID, b.LastCodeID, c.Waiting, c.Processed, c.Errors, c.Forgotten,
			c.Tries, c.RecheckChecked, c.RecheckChanged, c.RecheckFailed, b.lastSeq)
	}
}

// Sum queues a read of all buckets' counters into c.
func (c *Counts) Sum(tx *postgres.Tx) {
	tx.Scan([]any{
		&c.Waiting, &c.Processed, &c.Errors, &c.Forgotten,
		&c.Tries, &c.RecheckChecked, &c.RecheckChanged, &c.RecheckFailed,
	}, sumBuckets)
}

// Total returns the sum of all buckets' counters.
func Total(ctx context.Context, pool *pgxpool.Pool) (Counts, error) {
	var total Counts
	if err := postgres.Send(ctx, pool, total.Sum); err != nil {
		return Counts{}, fmt.Errorf("count codes: %w", err)
	}
	return total, nil
}

// Codes returns the number of codes, including the forgotten ones.
func (c Counts) Codes() int64 { return c.Waiting + c.Processed + c.Errors + c.Forgotten }
