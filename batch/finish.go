package batch

import (
	"context"
	"errors"
	"fmt"

	"sverka/api"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
)

// causeUnstorable is the failure of a code whose answer could not be written.
const causeUnstorable = "unstorable"

var errPanic = errors.New("panic")

// Result counts what a finish did. It leaves out codes that were no longer in the batch.
type Result struct {
	FirstSeen int `json:"first_seen"`
	Unchanged int `json:"unchanged"`
	Changed   int `json:"changed"`
	// Failed codes went to ERROR; retried ones wait for another attempt.
	Failed  int `json:"failed"`
	Retried int `json:"retried"`
	// Released codes went back to the queue unchanged.
	Released int `json:"-"`
}

// Checked returns the number of codes that were answered.
func (r Result) Checked() int { return r.FirstSeen + r.Unchanged + r.Changed }

// Add adds another result to r.
func (r *Result) Add(other Result) {
	r.FirstSeen += other.FirstSeen
	r.Unchanged += other.Unchanged
	r.Changed += other.Changed
	r.Failed += other.Failed
	r.Retried += other.Retried
	r.Released += other.Released
}

// Finish writes an answer for each code, in the order of Codes, in one transaction, and ends the lease.
// A code whose answer is the zero value is released, which does not count as an attempt.
//
// After an error Finish may be called again. The result counts what was written.
func (b *Batch) Finish(ctx context.Context, answers []api.Answer) (Result, error) {
	if len(answers) != len(b.rows) {
		return Result{}, fmt.Errorf("finish batch: %d answers for %d codes", len(answers), len(b.rows))
	}
	result, err := b.writeOrSplit(ctx, answers, 0, len(b.rows))
	if err != nil {
		return result, fmt.Errorf("finish batch: %w", err)
	}
	return result, nil
}

// writeOrSplit writes a range of the rows. If the database refuses an answer, it halves
// the range until that answer is alone, and fails only its code.
func (b *Batch) writeOrSplit(ctx context.Context, answers []api.Answer, from, to int) (Result, error) {
	result, err := b.write(ctx, answers, from, to)
	if !postgres.IsDataError(err) && !errors.Is(err, errPanic) {
		return result, err
	}
	if to-from == 1 {
		answers[from] = api.Answer{Failure: &api.Failure{Cause: causeUnstorable, Detail: err.Error(), Final: true}}
		return b.write(ctx, answers, from, to)
	}
	middle := (from + to) / 2
	result, err = b.writeOrSplit(ctx, answers, from, middle)
	if err != nil {
		return result, err
	}
	rest, err := b.writeOrSplit(ctx, answers, middle, to)
	result.Add(rest)
	return result, err
}

// write stores the answers for a range of the rows. That is one transaction of a few round trips, however many buckets it spans.
func (b *Batch) write(ctx context.Context, answers []api.Answer, from, to int) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = Result{}, fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	var (
		parts      []*bucketWrite
		newHistory history.Writer
	)
	err = postgres.Transact(ctx, b.queue.pool, func(tx *postgres.Tx) error {
		for _, p := range b.parts() {
			first, end := max(p.from, from), min(p.to, to)
			if first < end {
				parts = append(parts, &bucketWrite{
					batch: b, tx: tx, bucket: bucket.Lock(tx, p.bucket), history: &newHistory,
					rows: b.rows[first:end], answers: answers[first:end], endsLease: end == p.to,
				})
			}
		}
		for _, step := range []func(*bucketWrite){(*bucketWrite).read, (*bucketWrite).locateMoved, (*bucketWrite).write} {
			for _, part := range parts {
				step(part)
			}
			if err := tx.Flush(ctx); err != nil {
				return err
			}
		}
		for _, part := range parts {
			part.save()
			result.Add(part.result)
		}
		return newHistory.Write(ctx, tx)
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}
