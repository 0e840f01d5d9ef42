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
	// maxEvents is the same for events. Their entries take up to 256 statements, however few they are.
	maxEvents = 8000
)

// stepResult is what one step did.
type stepResult struct {
	// ages has the age of each event that the step applied.
	ages []time.Duration
	more bool
}

// step does one transaction's worth of pending work. Live changes go before the build.
func (x *Index) step(ctx context.Context) (stepResult, error) {
	done, err := x.applyEvents(ctx)
	if errors.Is(err, feed.ErrTrimmed) || errors.Is(err, feed.ErrAhead) {
		renewed, err := x.Renew(ctx)
		if err == nil {
			*x = renewed
		}
		return stepResult{more: true}, err
	}
	if err == nil && !done.more && x.Backlog > 0 {
		err = x.applyBacklog(ctx)
		done.more = true
	}
	if err == nil && !done.more && x.Built != nil {
		err = x.build(ctx)
		done.more = x.Built != nil
	}
	if err != nil {
		return stepResult{}, fmt.Errorf("update index %s: %w", x.Name, err)
	}
	return done, nil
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
		if events, err = x.Offsets.Read(ctx, tx, end, maxEvents, field.ByName(x.Name)); len(events) == 0 {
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
			entries, codes = append(entries, x.entriesForStates(found)...), codes+len(found)
			if len(found) < chunkSize {
				bucket, after = bucket+1, 0
			} else {
				after = int32(found[len(found)-1].code)
			}
		}
		x.write(tx, writeEntries, entries)
		if bucket < cis.Buckets {
			tx.Queue(advanceBuild, x.ID, bucket, after, codes)
		} else {
			tx.Queue(endBuild, x.ID)
		}
		return nil
	})
	switch {
	case errors.Is(err, pgx.ErrNoRows), err == nil && bucket == cis.Buckets:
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
