package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/cis"
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	parkEvent     = sql.Query("park_event")
	unparkEvent   = sql.Query("unpark_event")
	readParked    = sql.Query("read_parked")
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

// ListParked returns the parked events of one consumer, or with "" of all.
func ListParked(ctx context.Context, pool *pgxpool.Pool, consumer string) (parked []Parked, err error) {
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &parked, readParked, consumer, false) }); err != nil {
		return nil, fmt.Errorf("list parked events: %w", err)
	}
	return parked, nil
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

// read fills p, and returns the events that are to be replayed.
func (p *parking) read(ctx context.Context, pool *pgxpool.Pool, consumer string) (replays []Parked, err error) {
	*p = parking{}
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		var id, n int
		tx.Each([]any{&id, &n}, func() { p[id] = n }, countParked, consumer)
		postgres.Collect(tx, &replays, readParked, consumer, true)
	})
	return replays, err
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

func (d *delivery) replay(ctx context.Context, parked []Parked) error {
	for _, p := range parked {
		err := d.persist(ctx, []feed.Event{p.Event})
		if refused, ok := errors.AsType[refusal](err); ok {
			err = d.park(ctx, p.Event, refused)
		} else if err == nil {
			err = postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { tx.Queue(unparkEvent, d.opts.Name, p.Event.Bucket, p.Event.Seq) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
