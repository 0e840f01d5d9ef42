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

// Reader reads one part of a consumer, and holds a lease that keeps other readers out.
type Reader struct {
	selection
	pool         *pgxpool.Pool
	id           int64
	stopRenewing func()

	// The part's generation and offsets at the last Fetch. Within a generation, offsets only grow.
	generation int64
	offsets    Offsets
}

// Options say how to read. The zero value reads every event.
type Options struct {
	Filter Filter
	// WaitForLease makes Open wait until the lease of a reader that was killed has expired.
	WaitForLease bool
}

// Open starts reading, and creates the consumer if there is none. It returns ErrBusy if another reader has the part.
func (c Consumer) Open(ctx context.Context, pool *pgxpool.Pool, opts Options) (*Reader, error) {
	r := &Reader{selection: c.selecting(opts.Filter), pool: pool, id: rand.Int64()}
	deadline := time.Now().Add(readerLease + time.Second)
	for {
		err := r.takePart(ctx)
		if err == nil {
			r.stopRenewing = wait.Every(readerLease/3, func() { _ = r.Check(ctx) }) // Fetch reports a lost lease.
			return r, nil
		}
		mayRetry := errors.Is(err, ErrBusy) && opts.WaitForLease && time.Now().Before(deadline)
		if !mayRetry || !wait.For(ctx, readerLease/20) {
			return nil, fmt.Errorf("%s: %w", c, err)
		}
	}
}

// takePart creates the consumer if there is none, and takes the lease on the reader's part.
func (r *Reader) takePart(ctx context.Context) error {
	if err := r.register(ctx, r.pool, r.filter.fromEnd); err != nil {
		return err
	}
	return r.Check(ctx)
}

// setLease takes or renews the lease for the given time. With nil, it gives the lease up.
func (r *Reader) setLease(ctx context.Context, lease *time.Duration) error {
	updated := 0
	ctx = postgres.WithStatementTimeout(context.WithoutCancel(ctx), readerLease)
	err := postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		tx.Count(&updated, leasePart, pgx.StrictNamedArgs{"name": r.Name, "part": r.Part, "reader": r.id, "lease": lease})
	})
	if err == nil && updated == 0 {
		return ErrBusy
	}
	return err
}

// Check renews the lease, and returns ErrBusy if the part has passed to another reader.
func (r *Reader) Check(ctx context.Context) error { return r.setLease(ctx, new(readerLease)) }

// Close gives up the lease.
func (r *Reader) Close() {
	r.stopRenewing()
	_ = r.setLease(context.Background(), nil) // If this fails, the lease expires by itself.
}

// Fetch returns up to limit of the events that are not acknowledged, or fewer large ones,
// leaving out the buckets to skip. Until they are acknowledged, it returns them again.
func (r *Reader) Fetch(ctx context.Context, limit int, skip ...int16) (page Page, err error) {
	err = postgres.Snapshot(ctx, r.pool, func(tx *postgres.Tx) error {
		var (
			from   Offsets
			reader int64
		)
		tx.Scan([]any{&page.Cursor.generation, &from, &reader}, readPart, pgx.StrictNamedArgs{
			"name":    r.Name,
			"part":    r.Part,
			"parts":   r.Parts,
			"part_by": r.PartBy,
		})
		end := End(tx)
		err := tx.Flush(ctx)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return ErrNoConsumer
		case err != nil:
			return err
		case page.Cursor.generation == r.generation && from.Lag(r.offsets) > 0:
			return ErrAhead
		case reader != r.id:
			return ErrBusy
		}
		r.generation = page.Cursor.generation
		r.offsets = slices.Clone(from)
		for _, id := range skip {
			from[id] = notOwned
		}
		return r.fill(ctx, tx, &page, from, end, limit)
	})
	if errors.Is(err, ErrBusy) && r.Check(ctx) == nil {
		// A database crash lost the write of the lease, and no other reader has taken it.
		return r.Fetch(ctx, limit, skip...)
	}
	if err != nil {
		return Page{}, r.explain(err)
	}
	return page, nil
}

// Ack acknowledges a page. If the consumer was moved since the page was fetched, the new offsets stay.
func (r *Reader) Ack(ctx context.Context, cursor Cursor) error {
	err := cursor.Ack(ctx, r.pool, r.Name)
	switch {
	case errors.Is(err, ErrStaleCursor):
		return nil
	case err != nil:
		return err
	}
	cursor.advance(r.offsets)
	return nil
}
