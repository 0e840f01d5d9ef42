package feed

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	lockPart = sql.Query("lock_part")
	ackPart  = sql.Query("ack_part")
)

var (
	// ErrStaleCursor means that the cursor is from before the consumer was moved, or belongs to another consumer.
	ErrStaleCursor = errors.New("the cursor is not this consumer's, or the consumer has been moved since: read again")
	// ErrNoPart means that the cursor is from a Peek at a part that was not stored.
	ErrNoPart = errors.New("the cursor is from a read that could not create or split the consumer: " +
		"read again with a key that has the scope write")
	errBadCursor = errors.New("not a cursor that sverka gave out")
)

// noGeneration is in the cursor of a part that is not stored. No stored part has a negative generation.
const noGeneration = -1

// Cursor marks the last event of a page in each of its buckets.
type Cursor struct {
	generation int64
	marks      []mark
}

// A mark is the last event of a page in one bucket. It has the event's time beside its number, which shows
// whether another event got the same number after a restore or a failover.
type mark struct {
	Bucket    uint8
	Seq, Time int64
}

// MoveTo puts the cursor just after an event, in that event's bucket.
func (c *Cursor) MoveTo(e Event) {
	to := mark{uint8(e.Bucket), e.Seq, e.At.UnixMicro()}
	if i := slices.IndexFunc(c.marks, func(m mark) bool { return m.Bucket == to.Bucket }); i >= 0 {
		c.marks[i] = to
	} else {
		c.marks = append(c.marks, to)
	}
}

// advance moves the offsets forward to the cursor's marks.
func (c Cursor) advance(offsets Offsets) {
	for _, m := range c.marks {
		if offsets[m.Bucket] != notOwned {
			offsets[m.Bucket] = max(offsets[m.Bucket], m.Seq)
		}
	}
}

// Ack acknowledges the cursor's page for the named consumer. Doing so again changes nothing.
func (c Cursor) Ack(ctx context.Context, pool *pgxpool.Pool, name string) error {
	if len(c.marks) == 0 {
		return nil
	}
	if c.generation == noGeneration {
		return ErrNoPart
	}
	err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		var offsets Offsets
		tx.Scan([]any{&offsets}, lockPart, name, c.generation)
		end := End(tx)
		replaced := false
		for _, m := range c.marks {
			var (
				seq int64
				at  time.Time
			)
			compare := func() {
				if seq == m.Seq && at.UnixMicro() != m.Time {
					replaced = true
				}
			}
			tx.Each([]any{&seq, &at}, compare, nextEvent, int16(m.Bucket), m.Seq-1)
		}
		err := tx.Flush(ctx)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return ErrStaleCursor
		case err != nil:
			return err
		case replaced || slices.ContainsFunc(c.marks, func(m mark) bool { return m.Seq > end[m.Bucket] }):
			return ErrAhead
		}
		c.advance(offsets)
		tx.Queue(ackPart, name, c.generation, offsets)
		return nil
	})
	if err != nil {
		return fmt.Errorf("acknowledge for consumer %s: %w", name, err)
	}
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (c Cursor) MarshalText() ([]byte, error) {
	raw, err := binary.Append(binary.BigEndian.AppendUint64(nil, uint64(c.generation)), binary.BigEndian, c.marks)
	return base64.RawURLEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Cursor) UnmarshalText(text []byte) error {
	const head = 8 // the generation
	raw, err := base64.RawURLEncoding.AppendDecode(nil, text)
	size := binary.Size(mark{})
	if err != nil || len(raw) < head || (len(raw)-head)%size != 0 || len(raw) > head+cis.Buckets*size {
		return errBadCursor
	}
	c.generation = int64(binary.BigEndian.Uint64(raw))
	c.marks = make([]mark, (len(raw)-head)/size)
	_, err = binary.Decode(raw[head:], binary.BigEndian, c.marks)
	return err
}
