package feed

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	readPart  = sql.Query("read_part")
	leasePart = sql.Query("lease_part")
)

// readerLease is how long a reader that was killed keeps the next one waiting.
const readerLease = 5 * time.Second

// Reader reads one part of a consumer, which nobody else does meanwhile.
type Reader struct {
	Consumer
	pool         *pgxpool.Pool
	id           int64
	stopRenewing func()

	// Where the last Fetch found the part. Within a generation, offsets only grow.
	generation int64
	offsets    Offsets
}

// Page is some events, and the cursor that acknowledges them.
type Page struct {
	Events []Event
	Cursor Cursor
	// More is set if the feed went on after the page, which may be empty all the same.
	More bool
}

// Open starts reading, and makes the consumer if there is none. It returns ErrBusy if
// another reader has the part. With patience, it first waits long enough to outlast a dead one.
func (c Consumer) Open(ctx context.Context, pool *pgxpool.Pool, waitForLease bool) (*Reader, error) {
	if c.Parts == 1 {
		c.PartBy = ""
	}
	r := &Reader{Consumer: c, pool: pool, id: rand.Int64()}
	for deadline := time.Now().Add(readerLease + time.Second); ; {
		err := c.register(ctx, pool)
		if err == nil {
			err = r.Check(ctx)
		}
		if err == nil {
			r.stopRenewing = wait.Every(readerLease/3, func() { _ = r.Check(ctx) }) // Fetch tells if it is lost.
			return r, nil
		}
		if !errors.Is(err, ErrBusy) || !waitForLease || time.Now().After(deadline) || !wait.For(ctx, readerLease/20) {
			return nil, fmt.Errorf("%s: %w", c, err)
		}
	}
}

func (r *Reader) setLease(ctx context.Context, lease *time.Duration) error {
	ours := 0
	err := postgres.Send(postgres.WithStatementTimeout(context.WithoutCancel(ctx), readerLease), r.pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		tx.Count(&ours, leasePart, r.Name, r.Part, r.id, lease)
	})
	if err == nil && ours == 0 {
		return ErrBusy
	}
	return err
}

// Check renews the lease, and returns ErrBusy if the part has passed to another reader.
func (r *Reader) Check(ctx context.Context) error { return r.setLease(ctx, new(readerLease)) }

// Close lets the next reader in.
func (r *Reader) Close() {
	r.stopRenewing()
	_ = r.setLease(context.Background(), nil) // Otherwise the lease runs out.
}

// Fetch returns up to limit of the events that are not acknowledged, or fewer large ones,
// leaving out the buckets to skip. Until they are acknowledged, it returns them again.
func (r *Reader) Fetch(ctx context.Context, limit int, skip ...int16) (page Page, err error) {
	err = postgres.Snapshot(ctx, r.pool, func(tx *postgres.Tx) error {
		var (
			from   Offsets
			reader int64
		)
		tx.Scan([]any{&page.Cursor.generation, &from, &reader}, readPart, r.Name, r.Part, r.Parts, r.PartBy)
		end := End(tx)
		switch err := tx.Flush(ctx); {
		case errors.Is(err, pgx.ErrNoRows):
			return ErrNoConsumer
		case err != nil:
			return err
		case page.Cursor.generation == r.generation && from.Lag(r.offsets) > 0:
			return ErrAhead
		case reader != r.id:
			return ErrBusy
		}
		r.generation, r.offsets = page.Cursor.generation, slices.Clone(from)
		for _, id := range skip {
			from[id] = notOwned
		}
		events, err := from.Read(ctx, tx, end, limit, nil)
		page.More = from.Lag(end) > int64(len(events))
		for _, e := range events {
			page.Cursor.moveTo(e)
		}
		page.Events = slices.DeleteFunc(events, func(e Event) bool { return !r.ownsEvent(e) })
		return err
	})
	if errors.Is(err, ErrBusy) && r.Check(ctx) == nil {
		return r.Fetch(ctx, limit, skip...) // A crash took the lease back, and nobody else has it.
	}
	if errors.Is(err, ErrTrimmed) {
		err = fmt.Errorf("%w: catch up from sverka.current_codes, then run `sverka feed seek --consumer %s start`", err, r.Name)
	}
	if err != nil {
		return Page{}, fmt.Errorf("%s: %w", r.Consumer, err)
	}
	return page, nil
}

// Ack acknowledges a page. If the consumer was moved since the page was fetched, the move stands.
func (r *Reader) Ack(ctx context.Context, cursor Cursor) error {
	switch err := cursor.Ack(ctx, r.pool, r.Name); {
	case errors.Is(err, ErrStaleCursor):
		return nil
	case err != nil:
		return err
	}
	cursor.advance(r.offsets)
	return nil
}
