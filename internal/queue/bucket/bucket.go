// Package bucket owns the tables buckets and counters, and the rule that prevents deadlocks. A transaction
// that changes a bucket's rows locks the bucket first, and locks buckets in ascending order.
// Before it commits, it saves each bucket's counters and events.
package bucket

import (
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/internal/queue/lease"
	"sverka/internal/queue/review"
	"sverka/sql"
)

var (
	lockBucket     = sql.Query("lock_bucket")
	setLastNumbers = sql.Query("set_last_numbers")
	startReviews   = sql.Query("start_reviews")
	setCadences    = sql.Query("set_cadences")
)

// Locked is a bucket that a transaction holds. Its fields are filled by the next Flush.
type Locked struct {
	ID         int16
	LastCodeID int32

	changes          []accountChange
	lastStoredCodeID int32
	tx               *postgres.Tx
	cadenceByStatus  map[string]int16
	lastSeq          int64
	events           []feed.NewEvent
	backlog          feed.Backlog
	reviewed         bool // see StartReviews
	reviews          []string
	leaving          []int32
}

// Lock queues the bucket's lock. Callers lock in ascending order.
func Lock(tx *postgres.Tx, id int16) *Locked {
	b := &Locked{ID: id, tx: tx}
	columns := []any{&b.LastCodeID, &b.lastSeq, &b.cadenceByStatus, &b.reviewed}
	tx.Each(columns, func() { b.lastStoredCodeID = b.LastCodeID }, lockBucket, id)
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
func (b *Locked) AddEvent(e feed.NewEvent) { b.events = append(b.events, e) }

// Reindex tells the indexes that a code's state changed without an event.
// former is the number of the version that the indexes last read, or 0.
func (b *Locked) Reindex(id, former int32) {
	b.backlog.Add(id, former)
}

// Review says that a code's discrepancies may have changed.
func (b *Locked) Review(code string) {
	if b.reviewed {
		b.reviews = append(b.reviews, code)
	}
}

// LeaveBatch takes a code out of its batch, if it is in one. That batch then writes nothing for it.
func (b *Locked) LeaveBatch(id int32) { b.leaving = append(b.leaving, id) }

// Save queues the events and the reviews, and the updates of the bucket's leases and counters. It comes after the writes of the codes' rows.
func (b *Locked) Save() {
	lease.Leave(b.tx, b.ID, b.leaving)
	review.Add(b.tx, b.ID, b.reviews)
	b.backlog.Write(b.tx, b.ID)
	feed.Write(b.tx, b.ID, b.lastSeq, b.events)
	b.lastSeq += int64(len(b.events))
	if len(b.events) > 0 || b.LastCodeID != b.lastStoredCodeID {
		b.tx.Queue(setLastNumbers, b.ID, b.LastCodeID, b.lastSeq)
	}
	b.saveCounters()
}
