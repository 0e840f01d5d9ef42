package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/feed"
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

// Parked is an event that a receiver refused.
type Parked struct {
	Consumer string    `json:"consumer"`
	Cause    string    `json:"cause"`
	ParkedAt time.Time `json:"parked_at"`
	// Replay is set while it waits to be sent again.
	Replay bool       `json:"replay"`
	Event  feed.Event `json:"event"`
}

// EachParked visits the parked events of one consumer, or with "" of all. It holds one at a time.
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

// Replay has a consumer's parked events sent again, and returns their number.
func Replay(ctx context.Context, pool *pgxpool.Pool, consumer string) (int, error) {
	return release(ctx, pool, replayParked, consumer)
}

// Discard gives a consumer's parked events up, and returns their number.
func Discard(ctx context.Context, pool *pgxpool.Pool, consumer string) (int, error) {
	return release(ctx, pool, discardParked, consumer)
}

func release(ctx context.Context, pool *pgxpool.Pool, query, consumer string) (n int, err error) {
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Count(&n, query, consumer)
		tx.Notify(postgres.Answers)
		tx.Notify(postgres.Control)
	})
	return n, err
}

// parking is the number of a consumer's parked events in each bucket.
type parking [cis.Buckets]int

// count queues the read that fills p.
func (p *parking) count(tx *postgres.Tx, consumer string) {
	*p = parking{}
	var id, n int
	tx.Each([]any{&id, &n}, func() { p[id] = n }, countParked, consumer)
}

func (p *parking) total() (total int) {
	for _, n := range p {
		total += n
	}
	return total
}

func (d *delivery) park(ctx context.Context, e feed.Event, cause refusal) error {
	d.log.Warn("the receiver refused an event; it is parked", "bucket", e.Bucket, "seq", e.Seq, "cause", cause, "bucket_stopped", d.opts.Stop)
	d.parked[e.Bucket]++
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { tx.Queue(parkEvent, d.opts.Name, e.Bucket, e.Seq, string(text), cause.Error()) })
}

// eventKey names an event.
type eventKey struct {
	Bucket int16
	Seq    int64
}

// replay sends parked events again, and reads each only when its turn comes.
func (d *delivery) replay(ctx context.Context, keys []eventKey) error {
	for _, key := range keys {
		var event feed.Event
		err := postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { tx.Scan([]any{&event}, readReplay, d.opts.Name, key.Bucket, key.Seq) })
		if errors.Is(err, pgx.ErrNoRows) {
			continue // It was discarded meanwhile.
		} else if err != nil {
			return err
		}
		err = d.persist(ctx, []feed.Event{event})
		if refused, ok := errors.AsType[refusal](err); ok {
			err = d.park(ctx, event, refused)
		} else if err == nil {
			err = postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { tx.Queue(unparkEvent, d.opts.Name, key.Bucket, key.Seq) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
