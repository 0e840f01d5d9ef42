package index

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	lockIndex    = sql.Query("lock_index")
	advanceIndex = sql.Query("advance_index")
	lockBuild    = sql.Query("lock_build")
	advanceBuild = sql.Query("advance_build")
	endBuild     = sql.Query("end_build")
)

const (
	// chunkSize is the number of codes in one transaction.
	chunkSize = 2000
	// maxEvents is the number of events in one transaction. It is larger, because even a few
	// events can take a statement for each of the 256 buckets.
	maxEvents = 8000
)

// stepResult is what one step did.
type stepResult struct {
	// ages has the age of each event that the step applied.
	ages []time.Duration
	more bool
}

// step does one transaction's worth of pending work: new events first, then the backlog, then the build.
// If the index has lost its position in the feed, step replaces it by an empty one.
func (x *Index) step(ctx context.Context) (stepResult, error) {
	done, err := x.applyEvents(ctx)
	if errors.Is(err, feed.ErrTrimmed) || errors.Is(err, feed.ErrAhead) {
		renewed, err := x.Renew(ctx)
		if err == nil {
			*x = renewed
		}
		return stepResult{more: true}, err
	}
	if err == nil && !done.more {
		done.more, err = x.applyOlderStates(ctx)
	}
	if err != nil {
		return stepResult{}, fmt.Errorf("update index %s: %w", x.Name, err)
	}
	return done, nil
}

// applyOlderStates indexes some of the states that no new event brings: those of the backlog, or else of the build.
func (x *Index) applyOlderStates(ctx context.Context) (more bool, err error) {
	if x.Backlog > 0 {
		return true, x.applyBacklog(ctx)
	}
	if x.Built != nil {
		err = x.build(ctx)
	}
	return x.Built != nil, err
}

// applyEvents applies the next events, and moves the offsets in the same transaction.
func (x *Index) applyEvents(ctx context.Context) (done stepResult, err error) {
	var events []feed.Event
	began := time.Now()
	err = postgres.Transact(ctx, x.pool, func(tx *postgres.Tx) (err error) {
		tx.Queue("SET LOCAL synchronous_commit = off") // A crash loses the entries and the offsets together.
		tx.Scan([]any{&x.Offsets}, lockIndex, x.ID)
		end := feed.End(tx)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		events, err = x.Offsets.Read(ctx, tx, end, maxEvents, field.ByName(x.Name))
		if err != nil || len(events) == 0 {
			return err
		}
		x.write(tx, writeEntries, x.entriesForEvents(events))
		for _, e := range events {
			x.Offsets[e.Bucket] = e.Seq
			done.ages = append(done.ages, tx.Now.Sub(e.At))
		}
		tx.Queue(advanceIndex, x.ID, x.Offsets)
		done.more = x.Offsets.Lag(end) > 0
		return nil
	})
	for i := range done.ages {
		done.ages[i] += time.Since(began)
	}
	if errors.Is(err, pgx.ErrNoRows) {
		return stepResult{}, MissingError{x.Name}
	}
	return done, err
}

// build indexes the next codes, and saves its position in the same transaction.
func (x *Index) build(ctx context.Context) error {
	var (
		bucket int16
		after  int32
		codes  int
	)
	err := postgres.Transact(ctx, x.pool, func(tx *postgres.Tx) error {
		tx.Scan([]any{&bucket, &after}, lockBuild, x.ID)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		var entries []entry
		for codes < chunkSize && bucket < cis.Buckets {
			found, err := scan(ctx, tx, bucket, after)
			if err != nil {
				return err
			}
			entries = append(entries, x.entriesForStates(found)...)
			codes += len(found)
			if len(found) < chunkSize {
				bucket++
				after = 0
			} else {
				after = int32(found[len(found)-1].code)
			}
		}
		x.write(tx, writeEntries, entries)
		if bucket < cis.Buckets {
			tx.Queue(advanceBuild, pgx.StrictNamedArgs{"index_id": x.ID, "bucket": bucket, "after_id": after, "codes": codes})
		} else {
			tx.Queue(endBuild, x.ID)
		}
		return nil
	})
	switch {
	case errors.Is(err, pgx.ErrNoRows), err == nil && bucket == cis.Buckets: // Another process or this one has ended it.
		x.Built = nil
	case err != nil:
		return err
	default:
		x.Built = new(*x.Built + int64(codes))
	}
	return nil
}

// entriesForStates returns the entries that states must have.
func (x Index) entriesForStates(states []codeState) (entries []entry) {
	for _, c := range states {
		if value := x.value(c.state); value != "" {
			entries = append(entries, entry{entryKey: entryKey{hashOf(value), c.code}, seq: c.seq})
		}
	}
	return entries
}

// CatchUp does the index's pending work: the events so far, and its build. If progress is
// set, it is called after each step with the number of codes that the build has covered.
func (x *Index) CatchUp(ctx context.Context, progress func(built int64)) error {
	for {
		done, err := x.step(ctx)
		if err != nil || !done.more {
			return err
		}
		if progress != nil && x.Built != nil {
			progress(*x.Built)
		}
	}
}
