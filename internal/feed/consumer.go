package feed

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/config"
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

var (
	// ErrNoConsumer means that no consumer has the name.
	ErrNoConsumer = errors.New("there is no such consumer: `sverka feed list` shows those that there are")
	// ErrBusy means that another reader holds the part.
	ErrBusy = errors.New("another reader is at work")
)

// Consumer names one part of a reader of the feed. One that is not split is part 1 of 1.
type Consumer struct {
	Name  string `json:"consumer"`
	Part  int    `json:"part"`
	Parts int    `json:"parts"`
	// PartBy is the field that splits the stream, or "" for the bucket.
	PartBy string `json:"part_by"`
}

// SetPart reads a part written as I/N. Validate reports a text that has another form.
func (c *Consumer) SetPart(text string) {
	i, n, _ := strings.Cut(text, "/")
	c.Part, _ = strconv.Atoi(i)
	c.Parts, _ = strconv.Atoi(n)
}

// Validate returns what is wrong with a consumer as a user gave it.
func (c Consumer) Validate() error {
	name, _, _ := strings.Cut(c.Name, "@")
	switch {
	case !config.IsConsumerName(name) || slices.ContainsFunc(AccountsOf(c.Name), func(account string) bool { return !config.IsConsumerName(account) }):
		return errors.New("a consumer's name is 1 to 100 letters, digits and _.:-")
	case c.Part < 1 || c.Part > c.Parts || c.Parts > cis.Buckets:
		return fmt.Errorf("a part is I/N, with I from 1 to N, and N at most %d", cis.Buckets)
	case c.PartBy != "" && field.ByName(c.PartBy) == nil:
		return fmt.Errorf("the stream can be split by one of %q", field.Names(field.All))
	}
	return nil
}

func (c Consumer) String() string {
	if c.Parts == 1 {
		return "consumer " + c.Name
	}
	return fmt.Sprintf("part %d/%d of consumer %s", c.Part, c.Parts, c.Name)
}

// ownsEvent reports whether an event from one of the part's buckets belongs to the part. An event that changes
// the field PartBy belongs both to the part of the old value and to the part of the new value.
func (c Consumer) ownsEvent(e Event) bool {
	owns := func(s *field.State) bool {
		return int(xxhash.Sum64String(s.Format(field.ByName(c.PartBy)))%uint64(c.Parts)) == c.Part-1
	}
	return c.PartBy == "" || owns(e.New) || e.Old != nil && owns(e.Old)
}

// ownOffsets returns a copy of all offsets in which the buckets of other parts are notOwned.
func (c Consumer) ownOffsets(all Offsets) Offsets {
	own := slices.Clone(all)
	for id := range own {
		if c.PartBy == "" && id%c.Parts != c.Part-1 {
			own[id] = notOwned
		}
	}
	return own
}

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
		case parts[0].Parts == c.Parts && parts[0].PartBy == c.PartBy:
			return nil
		case slices.ContainsFunc(parts, func(p Stored) bool { return p.Reading }):
			return fmt.Errorf("%w on this consumer, and splits it in another way", ErrBusy)
		default:
			start = minOffsets(len(parts), func(i int) Offsets { return parts[i].Offsets })
			tx.Queue(dropConsumer, c.Name)
		}
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for c.Part = 1; c.Part <= c.Parts; c.Part++ {
			tx.Queue(insertPart, c.Name, c.Part, c.Parts, c.PartBy, rand.Int64(), c.ownOffsets(start))
		}
		return nil
	})
}

// minOffsets returns, for each bucket, the lowest of n readers' offsets.
func minOffsets(n int, of func(i int) Offsets) Offsets {
	lowest := slices.Repeat(Offsets{1<<63 - 1}, cis.Buckets)
	for i := range n {
		for id, offset := range of(i) {
			if offset != notOwned {
				lowest[id] = min(lowest[id], offset)
			}
		}
	}
	return lowest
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
			tx.Queue(insertPart, name, 1, 1, "", rand.Int64(), target)
		}
		for _, p := range parts {
			tx.Queue(movePart, name, p.Part, rand.Int64(), p.ownOffsets(target))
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
		err := tx.Flush(ctx)
		statuses = make([]ConsumerStatus, len(parts))
		for i, part := range parts {
			statuses[i].Stored = part
			part.Offsets.Measure(tx, end, &statuses[i].Lag)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list consumers: %w", err)
	}
	return statuses, nil
}
