package batch_test

import (
	"testing"
	"time"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/known"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func (f fixture) forget(codes []string) {
	_, err := queue.Forget(f.Context(), f.pool, codes)
	pgtest.Must(f, err)
}

// queueForCheck does what a check does with codes whose answers are too old.
func (f fixture) queueForCheck(codes []string) {
	requests := map[string]queue.UrgentRequest{}
	for _, code := range codes {
		requests[code] = queue.UrgentRequest{Fresh: known.Fresh{After: time.Now().Add(time.Hour)}}
	}
	pgtest.Must(f, queue.EnqueueUrgent(f.Context(), f.pool, requests))
}

// counted compares the counters by state, and the view, with what is wanted.
func (f fixture) counted(want bucket.Counts) {
	f.Helper()
	got, err := bucket.Total(f.Context(), f.pool)
	pgtest.Must(f, err)
	got.Tries = 0
	pgtest.Equal(f, "counters", got, want)
	pgtest.Equal(f, "forgotten in the view", pgtest.Value[int64](f, f.pool, "SELECT count(*) FROM sverka.current_codes WHERE forgotten"), want.Forgotten)
}

func TestAForgottenCodeIsAnsweredForACheckAndStaysForgotten(t *testing.T) {
	codes := apitest.Codes(0, 20)
	answer := func(f fixture) { pgtest.Equal(f, "checked", f.check(newCodes, "B").Checked(), 20) }
	fail := func(f fixture, b *batch.Batch, final bool) {
		f.finish(b, all(b, api.Answer{Failure: &api.Failure{Cause: api.CauseTimeout, Final: final}}))
	}
	forgotten := bucket.Counts{Forgotten: 20}
	for name, tt := range map[string]struct {
		steps func(fixture, *batch.Batch)
		want  bucket.Counts
	}{
		"answered": {func(f fixture, b *batch.Batch) { f.finish(b, all(b, state("B"))) }, forgotten},
		"failed":   {func(f fixture, b *batch.Batch) { fail(f, b, true) }, forgotten},
		"retried": {func(f fixture, b *batch.Batch) {
			fail(f, b, false)
			f.counted(forgotten)
			answer(f)
		}, forgotten},
		"rescued": {func(f fixture, _ *batch.Batch) {
			f.expireLeases()
			pgtest.Equal(f, "rescued", f.rescue(), 20)
			f.queueForCheck(codes)
			f.counted(forgotten)
			answer(f)
		}, forgotten},
		"forgotten again": {func(f fixture, b *batch.Batch) {
			f.forget(codes)
			pgtest.Equal(f, "checked", f.finish(b, all(b, state("B"))).Checked(), 20)
		}, forgotten},
		"added in its batch": {func(f fixture, b *batch.Batch) {
			f.add(codes[:5], queue.AddOptions{})
			f.counted(bucket.Counts{Waiting: 5, Forgotten: 15})
			pgtest.Equal(f, "checked", f.finish(b, all(b, state("B"))).Checked(), 20)
		}, bucket.Counts{Processed: 5, Forgotten: 15}},
		"added before its retry": {func(f fixture, b *batch.Batch) {
			fail(f, b, false)
			f.add(codes[:5], queue.AddOptions{})
			fail(f, f.claim(newCodes), true)
		}, bucket.Counts{Errors: 5, Forgotten: 15}},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, codes[:10], batch.Options{Backoff: time.Microsecond})
			f.check(newCodes, "A")
			f.add(codes[10:], queue.AddOptions{}) // These are forgotten before their first answer.
			f.forget(codes)
			f.queueForCheck(codes)
			f.counted(forgotten)

			tt.steps(f, f.claim(newCodes))
			f.counted(tt.want)
			pgtest.Audit(t, f.pool)
			due, err := f.Count(t.Context(), batch.Backlog{Lane: batch.Recheck, Due: everything().Due})
			pgtest.Must(t, err)
			pgtest.Equal(t, "in the daily run", int64(due), tt.want.Processed)
		})
	}
}
