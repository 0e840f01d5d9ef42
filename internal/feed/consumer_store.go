package feed

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/jackc/pgx/v5"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	lockConsumers = sql.Query("lock_consumers")
	readConsumers = sql.Query("read_consumers")
	insertPart    = sql.Query("insert_part")
	movePart      = sql.Query("move_part")
	dropConsumer  = sql.Query("drop_consumer")
)

// Stored is a part of a consumer as the database has it.
type Stored struct {
	Consumer
	Generation int64      `json:"-"`
	Offsets    Offsets    `json:"-"`
	AckedAt    *time.Time `json:"acked_at"`
	Reading    bool       `json:"reading"`
	// DisabledAt is when a webhook's receiver answered 410 Gone, if delivery has been off since.
	DisabledAt *time.Time `json:"disabled_at,omitempty"`
}

// ConsumerStatus is a part with its lag.
type ConsumerStatus struct {
	Stored
	Lag
}

// withParts runs change on the parts of a consumer, while nobody else sets offsets or trims.
func withParts(ctx context.Context, pool *pgxpool.Pool, name string, change func(*postgres.Tx, []Stored) error) error {
	return postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		var parts []Stored
		tx.Queue(lockConsumers)
		postgres.Collect(tx, &parts, readConsumers, name)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		return change(tx, parts)
	})
}

// register creates the consumer at the oldest stored event or at the end, unless it exists. If it exists with
// other parts and nobody reads it, the new parts start where the slowest old part was.
func (c Consumer) register(ctx context.Context, pool *pgxpool.Pool, fromEnd bool) error {
	return withParts(ctx, pool, c.Name, func(tx *postgres.Tx, parts []Stored) error {
		var start Offsets
		switch {
		case len(parts) == 0 && fromEnd:
			start = End(tx)
		case len(parts) == 0:
			start = offsetsAt(tx, time.Time{})
		case c.isSplitLike(parts[0].Consumer):
			return nil
		case slices.ContainsFunc(parts, func(p Stored) bool { return p.Reading }):
			return fmt.Errorf("%w on this consumer, and splits it in another way", ErrBusy)
		default:
			start = slowest(parts)
			tx.Queue(dropConsumer, c.Name)
		}
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for c.Part = 1; c.Part <= c.Parts; c.Part++ {
			c.insert(tx, start)
		}
		return nil
	})
}

// slowest returns, for each bucket, the offset of the part that is furthest behind.
func slowest(parts []Stored) Offsets {
	return minOffsets(len(parts), func(i int) Offsets { return parts[i].Offsets })
}

// insert queues the creation of the part, which starts at its own share of the offsets.
func (c Consumer) insert(tx *postgres.Tx, start Offsets) {
	tx.Queue(insertPart, pgx.StrictNamedArgs{
		"name":       c.Name,
		"part":       c.Part,
		"parts":      c.Parts,
		"part_by":    c.PartBy,
		"generation": rand.Int64(),
		"offsets":    c.ownOffsets(start),
	})
}

// Seek moves every part of a consumer to the first stored event at or after a time. The zero time
// means the start, and a future time means the end. It creates the consumer if there is none.
func Seek(ctx context.Context, pool *pgxpool.Pool, name string, at time.Time) error {
	return withParts(ctx, pool, name, func(tx *postgres.Tx, parts []Stored) error {
		var target Offsets
		if at.After(tx.Now) {
			target = End(tx)
		} else {
			target = offsetsAt(tx, at)
		}
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if len(parts) == 0 {
			Consumer{Name: name, Part: 1, Parts: 1}.insert(tx, target)
		}
		for _, p := range parts {
			tx.Queue(movePart, pgx.StrictNamedArgs{
				"name":       name,
				"part":       p.Part,
				"generation": rand.Int64(),
				"offsets":    p.ownOffsets(target),
			})
		}
		tx.Notify(postgres.Answers)
		return nil
	})
}

// Drop removes a consumer and its parked events, so that old events are no longer kept for it.
func Drop(ctx context.Context, pool *pgxpool.Pool, name string) error {
	return withParts(ctx, pool, name, func(tx *postgres.Tx, parts []Stored) error {
		if len(parts) == 0 {
			return ErrNoConsumer
		}
		tx.Queue(dropConsumer, name)
		tx.Queue(discardParked, name)
		return nil
	})
}

// List returns every part of every consumer, with its lag.
func List(ctx context.Context, pool *pgxpool.Pool) ([]ConsumerStatus, error) {
	var statuses []ConsumerStatus
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		var parts []Stored
		postgres.Collect(tx, &parts, readConsumers, "")
		end := End(tx)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		statuses = make([]ConsumerStatus, len(parts))
		for i, part := range parts {
			statuses[i].Stored = part
			part.Offsets.Measure(tx, end, &statuses[i].Lag)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list consumers: %w", err)
	}
	return statuses, nil
}
