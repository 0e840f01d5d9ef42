package retention

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/control"
	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
	"sverka/internal/reconcile"
	"sverka/internal/stock"
)

// transactionSize is in versions or codes. It keeps a worker's wait for the bucket to some tens of milliseconds.
const transactionSize = 500

// PurgeOptions describe a purge.
type PurgeOptions struct {
	// Before is the time from which the history stays whole. A time in the future means now.
	Before time.Time
	// By is the operator, for the journal.
	By string
	// Progress, if set, is called after each bucket.
	Progress func(done, total int)
}

// Counts say what a purge deletes.
type Counts struct {
	// Versions are past ones. Each of the Codes takes its last version with it too.
	Versions int `json:"versions"`
	Codes    int `json:"codes"`
	// Stays, Documents and Discrepancies are rows of the journal. Each of the Codes takes the rest of its rows with it too.
	Stays         int `json:"stays"`
	Documents     int `json:"documents"`
	Discrepancies int `json:"discrepancies"`
	// Held are versions and codes that are old enough, but stay for events that a consumer has yet to read.
	Held int `json:"held"`
}

// OfJournal returns the number of the journal's rows.
func (c Counts) OfJournal() int { return c.Stays + c.Documents + c.Discrepancies }

type purge struct {
	Counts
	pool     *pgxpool.Pool
	before   time.Time
	progress func(done, total int)
}

func newPurge(ctx context.Context, pool *pgxpool.Pool, opts PurgeOptions) (*purge, error) {
	var now time.Time
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Scan([]any{&now}, "SELECT now()") })
	if err != nil {
		return nil, fmt.Errorf("read the database's time: %w", err)
	}
	p := &purge{pool: pool, before: opts.Before, progress: opts.Progress}
	if p.before.After(now) {
		p.before = now
	}
	return p, nil
}

// Count returns what Purge would delete now. It writes nothing.
func Count(ctx context.Context, pool *pgxpool.Pool, opts PurgeOptions) (Counts, error) {
	p, err := newPurge(ctx, pool, opts)
	if err != nil {
		return Counts{}, err
	}
	if err := p.count(ctx); err != nil {
		return Counts{}, fmt.Errorf("count what a purge would delete: %w", err)
	}
	return p.Counts, nil
}

func (p *purge) count(ctx context.Context) error {
	if err := p.countJournal(ctx); err != nil {
		return err
	}
	read, err := feed.ReadByConsumers(ctx, p.pool)
	if err != nil {
		return err
	}
	return p.eachBucket(ctx, read, func(_ int16, plan bucketPlan) error {
		for _, r := range plan.versions {
			p.Versions += r.len()
		}
		p.Codes += len(plan.codes)
		return nil
	})
}

// Purge deletes the versions that were replaced before the time, the codes that were forgotten before it, and the journal up to it.
// It works in small transactions beside the workers. If it fails, the counts say what it did, and it can be run again.
// Let the reviews catch up first: one that waits may need a stay or a version, to tell whether a sale was unfit.
func Purge(ctx context.Context, pool *pgxpool.Pool, opts PurgeOptions) (Counts, error) {
	p, err := newPurge(ctx, pool, opts)
	if err != nil {
		return Counts{}, err
	}
	if err := p.run(ctx, opts.By); err != nil {
		return p.Counts, fmt.Errorf("purge: %w", err)
	}
	return p.Counts, nil
}

func (p *purge) run(ctx context.Context, by string) error {
	err := postgres.Send(ctx, p.pool, func(tx *postgres.Tx) {
		control.AddJournalEntry(tx, by, "purge", "history before "+p.before.UTC().Format(time.RFC3339))
	})
	if err != nil {
		return err
	}
	if err := p.deleteJournal(ctx); err != nil {
		return err
	}
	// An event shows the versions that it is about. So old events go first, once all have read them.
	if err := (index.Updater{Pool: p.pool}).CatchUp(ctx); err != nil {
		return err
	}
	if err := feed.TrimRead(ctx, p.pool, p.before); err != nil {
		return err
	}
	err = p.eachBucket(ctx, make(feed.Offsets, cis.Buckets), func(id int16, plan bucketPlan) error {
		if err := p.deleteVersions(ctx, id, plan.versions); err != nil {
			return err
		}
		return p.deleteCodes(ctx, id, plan.codes)
	})
	if err != nil {
		return err
	}
	awaitWriters := func(ctx context.Context) error { return bucket.AwaitWriters(ctx, p.pool) }
	return history.DeleteUnusedBases(ctx, p.pool, awaitWriters)
}

func (p *purge) eachBucket(ctx context.Context, read feed.Offsets, visit func(id int16, plan bucketPlan) error) error {
	for id := range int16(cis.Buckets) {
		plan, err := p.plan(ctx, id, read[id])
		if err != nil {
			return err
		}
		if err := visit(id, plan); err != nil {
			return err
		}
		p.Held += plan.held
		if p.progress != nil {
			p.progress(int(id)+1, cis.Buckets)
		}
	}
	return nil
}

// deleteVersions deletes past versions, the oldest first, so what is left of a code's history never has a gap.
func (p *purge) deleteVersions(ctx context.Context, id int16, ranges []versionRange) error {
	for len(ranges) > 0 {
		deleted := 0
		err := postgres.Send(ctx, p.pool, func(tx *postgres.Tx) {
			bucket.Lock(tx, id)
			for room := transactionSize; room > 0 && len(ranges) > 0; {
				r := &ranges[0]
				n := min(room, r.len())
				room -= n
				r.First += int32(n)
				history.DeleteVersions(tx, id, r.CodeID, r.First-1, &deleted)
				if r.len() == 0 {
					ranges = ranges[1:]
				}
			}
		})
		if err != nil {
			return err
		}
		p.Versions += deleted
	}
	return nil
}

// deleteCodes deletes forgotten codes with their history. It passes over one that has been added or checked since the plan was made.
func (p *purge) deleteCodes(ctx context.Context, id int16, candidates []int32) error {
	for chunk := range slices.Chunk(candidates, transactionSize) {
		var deleted Counts
		err := postgres.Transact(ctx, p.pool, func(tx *postgres.Tx) error {
			reconcile.Lock(tx)
			codes, err := queue.LockLongForgotten(ctx, tx, id, chunk, p.before)
			if err != nil || len(codes.IDs) == 0 {
				return err
			}
			deleted.Codes = len(codes.IDs)
			if err := index.RemoveCodes(ctx, tx, id, codes.IDs); err != nil {
				return err
			}
			for _, code := range codes.IDs {
				history.DeleteVersions(tx, id, code, math.MaxInt32, &deleted.Versions)
			}
			stock.DeleteAllStays(tx, codes.Codes)
			reconcile.DeleteCodes(tx, codes.Codes)
			codes.Delete()
			return nil
		})
		if err != nil {
			return err
		}
		p.Versions += deleted.Versions
		p.Codes += deleted.Codes
	}
	return nil
}
