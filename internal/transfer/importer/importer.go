// Package importer imports the history that another system kept in a table.
//
// The source sorts its rows so that all those of a code come together. Each code is then
// repaired, and compared with what is stored, so an import can be repeated at any point: it
// adds only what is missing.
package importer

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/internal/roster"
)

// A chunk ends when it reaches either of these limits. Two chunks are in memory at a time.
const (
	chunkRows  = 30_000
	chunkBytes = 12 << 20
)

// Result counts source rows: Read is Imported + Merged + Rejected.
type Result struct {
	Read int `json:"read"`
	// Imported rows made a version, or a code that has none yet.
	Imported int `json:"imported"`
	// Merged rows say nothing that another row, or an earlier import, has not.
	Merged   int `json:"merged"`
	Rejected int `json:"rejected"`

	Codes  int `json:"codes"`
	Queued int `json:"queued"`
	// Moved counts the known codes that were another account's.
	Moved   int     `json:"moved,omitempty"`
	Repairs Repairs `json:"repairs"`
	// Statuses counts the rows by status.
	Statuses map[string]int `json:"statuses"`
}

// Rejection is a source row that is left out, or a code on which source and result differ.
type Rejection struct {
	ID    string `json:"id,omitempty"`
	Code  string `json:"code"` // redacted
	Cause string `json:"cause"`
}

// Observer receives the progress and the rejections. Only one goroutine calls it at a time.
type Observer struct {
	Progress func(read int)
	Reject   func(Rejection)
}

// chunk is some codes of the source, by bucket.
type chunk [cis.Buckets][]*code

// each calls do for the chunk's buckets. It spreads them over all parallel transactions,
// even if the codes are few and their histories long.
func (c *chunk) each(ctx context.Context, pool *pgxpool.Pool, do func(context.Context, *postgres.Tx, []int16) error) error {
	share := len(slices.Concat(c[:]...))/bucket.Parallelism + 1
	return bucket.Each(ctx, pool, (*[cis.Buckets][]*code)(c), min(share, bucket.TransactionSize), do)
}

// job is one pass over the source.
type job struct {
	Observer
	mu sync.Mutex
	Result
}

func (j *job) reject(r Rejection) {
	j.Rejected++
	j.Reject(r)
}

// eachChunk calls take for one chunk at a time, and reads the next chunk meanwhile.
func (s *Source) eachChunk(ctx context.Context, j *job, take func(context.Context, *chunk) error) error {
	j.Statuses = map[string]int{}
	chunks := make(chan *chunk)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for c := range chunks {
			if err := take(ctx, c); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error {
		defer close(chunks)
		return s.read(ctx, func(rows []row) error {
			select {
			case chunks <- j.groupByCode(rows):
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	err := group.Wait()
	if !s.mapping.has(colCurrent) {
		j.Repairs.NoCurrent = 0
	}
	return err
}

// groupByCode groups the rows by code, and repairs each code's history.
func (j *job) groupByCode(rows []row) *chunk {
	j.mu.Lock()
	defer j.mu.Unlock()
	var c chunk
	byCIS := map[string]*code{}
	for i := range rows {
		r := &rows[i]
		if r.err != nil {
			j.reject(Rejection{r.id, r.redactedCode, r.err.Error()})
		} else if r.state != nil && (len(j.Statuses) < maxStatuses || j.Statuses[r.state.Status()] > 0) {
			j.Statuses[r.state.Status()]++
		}
		if r.cis == "" {
			continue
		}
		if byCIS[r.cis] == nil {
			id := cis.Bucket(r.cis)
			byCIS[r.cis] = &code{cis: r.cis, account: r.account}
			c[id] = append(c[id], byCIS[r.cis])
		}
		if r.err == nil { // A code whose rows are all rejected is still added, and queued for a check.
			byCIS[r.cis].rows = append(byCIS[r.cis].rows, r)
		}
	}
	for _, code := range byCIS {
		code.repair(&j.Repairs)
		for _, r := range code.unordered {
			j.reject(Rejection{r.id, r.redactedCode, causeNoOrder})
		}
		if code.queued && !code.forgotten {
			j.Queued++
		}
	}
	j.Read += len(rows)
	j.Codes += len(byCIS)
	j.Progress(j.Read)
	return &c
}

// maxStatuses limits Result.Statuses, in case the status is mapped to a column of free text.
const maxStatuses = 100

// Import copies the source's history into sverka. After an error it may be called again.
func (s *Source) Import(ctx context.Context, pool *pgxpool.Pool, w Observer) (Result, error) {
	j := job{Observer: w}
	err := s.eachChunk(ctx, &j, func(ctx context.Context, c *chunk) error {
		return c.each(ctx, pool, func(ctx context.Context, tx *postgres.Tx, ids []int16) error {
			return j.write(ctx, tx, c, ids, roster.Roster{Configured: s.opts.Accounts}.HasDefault())
		})
	})
	if err != nil {
		return j.Result, fmt.Errorf("import: %w", err)
	}
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Notify(postgres.Work)
		tx.Notify(postgres.Answers)
	})
	if err != nil {
		return j.Result, fmt.Errorf("import: %w", err)
	}
	j.Merged = j.Read - j.Imported - j.Rejected
	return j.Result, nil
}
