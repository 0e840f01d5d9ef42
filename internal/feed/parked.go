package feed

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	parkEvent     = sql.Query("park_event")
	unparkEvent   = sql.Query("unpark_event")
	readParked    = sql.Query("read_parked")
	listReplays   = sql.Query("list_replays")
	readReplay    = sql.Query("read_replay")
	countParked   = sql.Query("count_parked")
	replayParked  = sql.Query("replay_parked")
	discardParked = sql.Query("discard_parked")
)

// Parked is a copy of an event that a webhook's receiver refused. It is kept until it is delivered or discarded.
type Parked struct {
	Consumer string    `json:"consumer"`
	Cause    string    `json:"cause"`
	ParkedAt time.Time `json:"parked_at"`
	// Replay is set while the event waits to be sent again.
	Replay bool  `json:"replay"`
	Event  Event `json:"event"`
}

// EachParked visits the parked events of one consumer, or with "" of all. It keeps only one in memory at a time.
func EachParked(ctx context.Context, pool *pgxpool.Pool, consumer string, visit func(Parked) error) error {
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Queue(readParked, consumer).Query(func(rows pgx.Rows) error {
			for rows.Next() {
				parked, err := pgx.RowToStructByPos[Parked](rows)
				if err != nil {
					return err
				}
				if err := visit(parked); err != nil {
					return err
				}
			}
			return rows.Err()
		})
	})
	if err != nil {
		return fmt.Errorf("list parked events: %w", err)
	}
	return nil
}

// ReplayParked marks a consumer's parked events to be sent again, and returns their number.
func ReplayParked(ctx context.Context, pool *pgxpool.Pool, consumer string) (int, error) {
	return changeParked(ctx, pool, replayParked, consumer)
}

// DiscardParked deletes a consumer's parked events, and returns their number.
func DiscardParked(ctx context.Context, pool *pgxpool.Pool, consumer string) (int, error) {
	return changeParked(ctx, pool, discardParked, consumer)
}

// changeParked runs a statement on a consumer's parked events, and wakes the node that delivers to it.
func changeParked(ctx context.Context, pool *pgxpool.Pool, query, consumer string) (n int, err error) {
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Count(&n, query, consumer)
		tx.Notify(postgres.Answers)
		tx.Notify(postgres.Control)
	})
	return n, err
}

// EventID names an event.
type EventID struct {
	Bucket int16
	Seq    int64
}

// Park keeps a copy of an event that the consumer refused. An event that is parked already gets the new cause.
func (r *Reader) Park(ctx context.Context, e Event, cause string) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		tx.Queue(parkEvent, pgx.StrictNamedArgs{
			"consumer": r.Name,
			"bucket":   e.Bucket,
			"seq":      e.Seq,
			"event":    string(text),
			"cause":    cause,
		})
	})
}

// Unpark deletes a parked event.
func (r *Reader) Unpark(ctx context.Context, id EventID) error {
	return postgres.Send(ctx, r.pool, func(tx *postgres.Tx) { tx.Queue(unparkEvent, r.Name, id.Bucket, id.Seq) })
}

// ReadParked returns a parked event, or nil if it has been discarded.
func (r *Reader) ReadParked(ctx context.Context, id EventID) (found *Event, err error) {
	var e Event
	err = postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&e}, func() { found = &e }, readReplay, r.Name, id.Bucket, id.Seq)
	})
	return found, err
}

// DeliveryStatus is what a webhook must know before it sends more events.
type DeliveryStatus struct {
	Disabled bool
	// Parked is the number of parked events in each bucket.
	Parked [cis.Buckets]int
	// Replays are the parked events that are to be sent again.
	Replays []EventID
}

// TotalParked returns the number of parked events in all buckets.
func (s *DeliveryStatus) TotalParked() (total int) {
	for _, n := range s.Parked {
		total += n
	}
	return total
}

// DeliveryStatus reads the consumer's status.
func (r *Reader) DeliveryStatus(ctx context.Context) (s DeliveryStatus, err error) {
	err = postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		var bucket, n int
		tx.Scan([]any{&s.Disabled}, isDisabled, r.Name)
		tx.Each([]any{&bucket, &n}, func() { s.Parked[bucket] = n }, countParked, r.Name)
		postgres.Collect(tx, &s.Replays, listReplays, r.Name)
	})
	return s, err
}
