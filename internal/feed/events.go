// Package feed is the change feed: its events, and the consumers that read them.
//
// Each bucket numbers its own events 1, 2, 3 in the order of their commits. A position in
// the feed is therefore one offset per bucket, and a reader can always detect a gap.
package feed

import (
	"errors"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	feedEnd       = sql.Query("feed_end")
	feedOffsetsAt = sql.Query("feed_offsets_at")
	nextEvent     = sql.Query("next_event")
)

var (
	// ErrTrimmed means that a reader's next events are gone.
	ErrTrimmed = errors.New("events that were not read yet are older than feed.max_retention and have been deleted")
	// ErrAhead means that a reader has seen events which the database does not have.
	ErrAhead = errors.New("the database has gone back in time, as after a failover or a restore: " +
		"events that were already read are gone, and their numbers will be given to others")
)

// Event is a first answer, a change, or a code taken off the schedule.
type Event struct {
	Bucket       int16  `json:"bucket"`
	Seq          int64  `json:"seq"`
	Kind         string `json:"kind"`
	CIS          string `json:"cis"`
	LifecycleNum int32  `json:"lifecycle_num"`
	Account      string `json:"account,omitempty" doc:"The code's account when the event is read. It is left out while the default account is the only one"`
	// Changed names the fields in which Old and New differ.
	Changed []string `json:"changed" nullable:"false"`
	// Old is null for a first answer. Forgetting changes no state: both are then the last known one.
	Old *field.State `json:"old"`
	New *field.State `json:"new"`
	At  time.Time    `json:"at"`

	CodeID int32 `json:"-"`
}

// Offsets are a position in the feed: for each bucket, the number of the last event read.
type Offsets []int64

// notOwned is the offset of a bucket that belongs to another part of the consumer.
const notOwned = -1

// End queues a read of the offsets after the last event.
func End(tx *postgres.Tx) Offsets { return readOffsets(tx, feedEnd) }

// offsetsAt queues a read of the offsets just before the first stored event at or after the given time.
func offsetsAt(tx *postgres.Tx, at time.Time) Offsets { return readOffsets(tx, feedOffsetsAt, at) }

func readOffsets(tx *postgres.Tx, query string, args ...any) Offsets {
	var (
		read = make(Offsets, cis.Buckets)
		id   int16
		seq  int64
	)
	tx.Each([]any{&id, &seq}, func() { read[id] = seq }, query, args...)
	return read
}

// Lag returns the number of events between o and the end.
func (o Offsets) Lag(end Offsets) (lag int64) {
	for id, offset := range o {
		if offset != notOwned {
			lag += max(0, end[id]-offset)
		}
	}
	return lag
}

// Lag is how far a reader is behind.
type Lag struct {
	Events int64 `json:"lag_events"`
	// Seconds is the age of the oldest event that the reader has not read yet.
	Seconds float64 `json:"lag_seconds"`
	// FellOff is set if some unread events have been deleted.
	FellOff bool `json:"fell_off"`
}

// Measure queues the reads that fill lag. Both o and end must have been read already.
func (o Offsets) Measure(tx *postgres.Tx, end Offsets, lag *Lag) {
	lag.Events = o.Lag(end)
	missing := 0 // buckets whose next event has not been found yet
	for id, offset := range o {
		if offset == notOwned || offset >= end[id] {
			continue
		}
		missing++
		lag.FellOff = true
		var (
			seq int64
			at  time.Time
		)
		tx.Each([]any{&seq, &at}, func() {
			if seq == offset+1 {
				missing--
			}
			lag.Seconds = max(lag.Seconds, tx.Now.Sub(at).Seconds())
			lag.FellOff = missing > 0
		}, nextEvent, int16(id), offset)
	}
}
