package feed

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
)

// ErrNoEndToKeep refuses a Peek from the end for a consumer that does not exist. Each such
// Peek would start at a new end, and silently miss the events since the one before.
var ErrNoEndToKeep = errors.New("it does not exist, and a key with the scope read cannot create it: " +
	"run `sverka feed seek --consumer NAME end`, or read once with a key that has the scope write")

// Peek returns the page that Open and LongPoll would return, and writes nothing. It creates and
// splits no consumer, takes no lease and acknowledges nothing, so it never disturbs a reader.
func (c Consumer) Peek(ctx, waiting context.Context, pool *pgxpool.Pool, hub *postgres.Hub, filter Filter, limit int) (Page, error) {
	p := &peeker{selection: c.selecting(filter), pool: pool}
	return p.longPoll(ctx, waiting, hub, p, limit)
}

// A peeker keeps in memory what a Reader acknowledges.
type peeker struct {
	selection
	pool   *pgxpool.Pool
	passed Cursor
}

func (p *peeker) pass(_ context.Context, cursor Cursor) error {
	p.passed = cursor
	return nil
}

func (p *peeker) next(ctx context.Context, limit int) (page Page, err error) {
	err = postgres.Snapshot(ctx, p.pool, func(tx *postgres.Tx) error {
		var parts []Stored
		postgres.Collect(tx, &parts, readConsumers, p.Name)
		end := End(tx)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		part, err := p.partAmong(ctx, tx, parts)
		if err != nil {
			return err
		}
		page.Cursor.generation = part.Generation
		if p.passed.generation == part.Generation {
			p.passed.advance(part.Offsets)
			page.Cursor.marks = slices.Clone(p.passed.marks)
		}
		return p.fill(ctx, tx, &page, part.Offsets, end, limit)
	})
	if err != nil {
		return Page{}, p.explain(err)
	}
	return page, nil
}

// partAmong returns the stored part that is asked for, or else the part that Open would store.
func (p *peeker) partAmong(ctx context.Context, tx *postgres.Tx, parts []Stored) (Stored, error) {
	var start Offsets
	switch {
	case len(parts) == 0 && p.filter.fromEnd:
		return Stored{}, ErrNoEndToKeep
	case len(parts) == 0:
		start = offsetsAt(tx, time.Time{})
		if err := tx.Flush(ctx); err != nil {
			return Stored{}, err
		}
	case p.isSplitLike(parts[0].Consumer):
		return parts[p.Part-1], nil
	default:
		start = slowest(parts)
	}
	return Stored{Generation: noGeneration, Offsets: p.ownOffsets(start)}, nil
}
