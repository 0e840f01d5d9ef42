package batch_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/packed"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type fixture struct {
	*testing.T
	*batch.Queue
	pool *pgxpool.Pool
}

func setUp(t *testing.T, codes []string, opts batch.Options) fixture {
	t.Helper()
	t.Parallel()
	pool := pgtest.New(t)
	f := fixture{t, batch.NewQueue(pool, opts), pool}
	f.add(codes, queue.AddOptions{})
	return f
}

func (f fixture) add(codes []string, opts queue.AddOptions) {
	_, err := queue.Add(f.Context(), f.pool, codes, opts)
	pgtest.Must(f, err)
}

var newCodes = batch.Want{Lanes: []batch.Lane{batch.New}}

func everything() batch.Want {
	return batch.Want{Lanes: []batch.Lane{batch.Recheck}, Due: batch.Due{Since: time.Now(), All: true}}
}

func (f fixture) claim(want batch.Want) *batch.Batch {
	f.Helper()
	b, err := f.Claim(f.Context(), want)
	pgtest.Must(f, err)
	return b
}

func (f fixture) finish(b *batch.Batch, answers []api.Answer) batch.Result {
	f.Helper()
	result, err := b.Finish(f.Context(), answers)
	pgtest.Must(f, err)
	return result
}

// check gives every code of one claim the same status.
func (f fixture) check(want batch.Want, status string) batch.Result {
	f.Helper()
	b := f.claim(want)
	return f.finish(b, all(b, state(status)))
}

func (f fixture) value(query string) string {
	f.Helper()
	return pgtest.Value[string](f, f.pool, "SELECT ("+query+")::text")
}

func (f fixture) expireLeases() {
	pgtest.Exec(f, f.pool, "UPDATE sverka.batches SET expires_at = now() - interval '1s'")
}

func (f fixture) rescue() int {
	rescued, err := f.Rescue(f.Context())
	pgtest.Must(f, err)
	return rescued
}

func state(status string) api.Answer {
	return api.Answer{Hash: field.HashOfStatus(status), Status: status, Info: &packed.Info{Whole: fmt.Appendf(nil, `{"status": %q}`, status)}}
}

func all(b *batch.Batch, answer api.Answer) []api.Answer {
	return slices.Repeat([]api.Answer{answer}, b.Len())
}

func inBucket(bucket int16, n int) (codes []string) {
	for i := 0; len(codes) < n; i++ {
		if code := simulator.Code(i); cis.Bucket(code) == bucket {
			codes = append(codes, code)
		}
	}
	return codes
}

func TestBackAndForthIsThreeVersions(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 1), batch.Options{})
	const history = `SELECT string_agg(format('%s %s %s', lifecycle_num, status, is_current), ', ' ORDER BY lifecycle_num) FROM sverka.code_history`
	pgtest.Equal(t, "unchecked", f.value(history), "1  t")

	pgtest.Equal(t, "first", f.check(newCodes, "A"), batch.Result{FirstSeen: 1})
	pgtest.Equal(t, "same", f.check(everything(), "A"), batch.Result{Unchanged: 1})
	seen := f.value("SELECT updated_at FROM sverka.current_codes WHERE updated_at > first_seen_at")
	pgtest.Equal(t, "other", f.check(everything(), "B"), batch.Result{Changed: 1})
	pgtest.Equal(t, "back", f.check(everything(), "A"), batch.Result{Changed: 1})

	pgtest.Equal(t, "history", f.value(history), "1 A f, 2 B f, 3 A t")
	pgtest.Equal(t, "the closed version's time", f.value("SELECT updated_at FROM sverka.code_history WHERE lifecycle_num = 1"), seen)
	pgtest.Audit(t, f.pool)
}

func TestAnAnswerIsAsOldAsItsClaim(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 1), batch.Options{})
	f.check(newCodes, "A")
	b := f.claim(everything())
	pgtest.Equal(t, "in a batch", f.value("SELECT record_status FROM sverka.current_codes"), "PROCESSING")
	asked := f.value("now()")
	f.finish(b, all(b, state("A")))
	pgtest.Equal(t, "before the request", f.value("SELECT updated_at < '"+asked+"' FROM sverka.current_codes"), "true")
}

func TestClaimsAreFullHoweverCodesAreSpread(t *testing.T) {
	for name, codes := range map[string][]string{
		"scattered":  apitest.Codes(0, 2500),
		"one bucket": inBucket(7, 2500),
		"lopsided":   slices.Concat(inBucket(200, 1700), apitest.Codes(1e6, 1e6+800)),
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, codes, batch.Options{})
			for _, want := range []func() batch.Want{func() batch.Want { return newCodes }, everything} {
				var sizes []int
				want := want()
				for b := f.claim(want); b != nil; b = f.claim(want) {
					sizes = append(sizes, b.Len())
					f.finish(b, all(b, state("A")))
				}
				pgtest.Equal(t, "sizes", fmt.Sprint(sizes), "[1000 1000 500]")
			}
			pgtest.Audit(t, f.pool)
		})
	}
}

func TestHigherPrioritiesGoFirstButNotEarly(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 300), batch.Options{})
	f.add(apitest.Codes(300, 600), queue.AddOptions{Priority: 7})
	f.add(apitest.Codes(600, 650), queue.AddOptions{Priority: 255})
	f.add(apitest.Codes(650, 950), queue.AddOptions{Priority: 200, At: time.Now().Add(time.Hour)})

	for _, step := range []struct {
		want   batch.Want
		codes  []string
		urgent bool
	}{
		{batch.Want{Lanes: newCodes.Lanes, UrgentOnly: true}, apitest.Codes(600, 650), true},
		{batch.Want{Lanes: newCodes.Lanes, Size: 300}, apitest.Codes(300, 600), false},
		{newCodes, apitest.Codes(0, 300), false},
	} {
		b := f.claim(step.want)
		pgtest.Equal(t, "urgent", b.Urgent() > 0, step.urgent)
		pgtest.Equal(t, "size", b.Len(), len(step.codes))
		for _, code := range b.Codes() {
			if !slices.Contains(step.codes, code.CIS) {
				t.Errorf("the claim %+v took %s", step.want, code.CIS)
			}
		}
	}
	pgtest.Equal(t, "before their time", f.claim(newCodes), nil)
}

func TestOwnBucketsComeFirst(t *testing.T) {
	f := setUp(t, slices.Concat(inBucket(10, 20), inBucket(100, 20), inBucket(200, 20)), batch.Options{})
	want := batch.Want{Lanes: newCodes.Lanes, Size: 20, Owns: func(bucket int16) bool { return bucket == 100 }}
	for _, code := range f.claim(want).Codes() {
		pgtest.Equal(t, "bucket", cis.Bucket(code.CIS), 100)
	}
	want.Size = 100
	pgtest.Equal(t, "topped up from the others", f.claim(want).Len(), 40)
}

func TestALateOrRepeatedFinishWritesNothing(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 100), batch.Options{})
	for _, step := range []struct {
		want         func() batch.Want
		late, status string
	}{
		{func() batch.Want { return newCodes }, "stale", "A"},
		{everything, "stale", "B"},
		{everything, "B", "C"},
	} {
		late := f.claim(step.want())
		pgtest.Equal(t, "rescued from a live lease", f.rescue(), 0)
		f.expireLeases()
		pgtest.Equal(t, "rescued", f.rescue(), 100)

		next := f.claim(step.want())
		pgtest.Must(t, late.Renew(t.Context()))
		pgtest.Equal(t, "late", f.finish(late, all(late, state(step.late))), batch.Result{})
		pgtest.Equal(t, "in time", f.finish(next, all(next, state(step.status))).Checked(), 100)
		pgtest.Equal(t, "repeated", f.finish(next, all(next, state("again"))), batch.Result{})
	}
	pgtest.Equal(t, "statuses", f.value("SELECT string_agg(DISTINCT status, '') FROM sverka.code_history"), "ABC")
	pgtest.Audit(t, f.pool)
}

// A claim leaves no mark on the rows, so one may find them free just as another's lease is committed.
func TestClaimsOfSeveralProcessesShareNoCode(t *testing.T) {
	const codes, rounds = 3000, 4
	f := setUp(t, inBucket(7, codes), batch.Options{})
	for round := range rounds {
		var (
			processes errgroup.Group
			claimed   atomic.Int64
		)
		for range 4 {
			q := batch.NewQueue(f.pool, batch.Options{})
			processes.Go(func() error {
				for {
					b, err := q.Claim(t.Context(), batch.Want{Lanes: newCodes.Lanes, Size: 100})
					if b == nil {
						return err
					}
					claimed.Add(int64(b.Len()))
				}
			})
		}
		pgtest.Must(t, processes.Wait())
		pgtest.Equal(t, fmt.Sprint("claimed in round ", round), claimed.Load(), codes)
		f.expireLeases()
		pgtest.Equal(t, "rescued", f.rescue(), codes)
	}
}

func TestACodeThatLeftItsBatchBelongsToTheNext(t *testing.T) {
	codes := inBucket(7, 10)
	f := setUp(t, codes, batch.Options{})
	f.check(newCodes, "A")
	first := f.claim(everything())
	urgent := map[string]queue.UrgentRequest{codes[3]: {Fresh: known.Fresh{After: time.Now()}}}
	pgtest.Must(t, queue.EnqueueUrgent(t.Context(), f.pool, urgent))
	next := f.claim(newCodes)
	pgtest.Equal(t, "the first batch", f.finish(first, all(first, state("A"))), batch.Result{Unchanged: 9})
	pgtest.Equal(t, "still claimed", f.value("SELECT cis FROM sverka.current_codes WHERE record_status = 'PROCESSING'"), codes[3])
	pgtest.Equal(t, "the next batch", f.finish(next, all(next, state("B"))), batch.Result{Changed: 1})
	pgtest.Audit(t, f.pool)
}

func TestRenewalHoldsTheLease(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 100), batch.Options{})
	b := f.claim(newCodes)
	f.expireLeases()
	pgtest.Must(t, b.Renew(t.Context()))
	pgtest.Equal(t, "rescued", f.rescue(), 0)
}

func TestRowsThatMovedAreFoundByKey(t *testing.T) {
	f := setUp(t, inBucket(3, 400), batch.Options{})
	f.check(newCodes, "A")
	b := f.claim(everything())
	pgtest.Exec(t, f.pool, "UPDATE sverka.versions SET cadence = cadence WHERE code_id % 3 = 0") // The rows change their order too.
	pgtest.Exec(t, f.pool, "VACUUM FULL sverka.versions")

	answers := all(b, state("A"))
	for i := 0; i < 400; i += 4 {
		answers[i], answers[i+1] = state("B"), api.Answer{}
	}
	pgtest.Equal(t, "result", f.finish(b, answers), batch.Result{Unchanged: 200, Changed: 100, Released: 100})
	pgtest.Equal(t, "touched", f.value("SELECT count(*) FROM sverka.current_codes WHERE updated_at > first_seen_at"), "200")
	pgtest.Audit(t, f.pool)
}

func TestAForgottenCodeLeavesItsBatch(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 100), batch.Options{})
	for i, want := range []func() batch.Want{func() batch.Want { return newCodes }, everything} {
		b := f.claim(want())
		_, err := queue.Forget(t.Context(), f.pool, apitest.Codes(10*i, 10*i+10))
		pgtest.Must(t, err)
		pgtest.Equal(t, "checked", f.finish(b, all(b, state("A"))).Checked(), 90-10*i)
		pgtest.Audit(t, f.pool)
	}
}

func TestARefusedValueCostsOnlyItsCode(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 200), batch.Options{})
	f.check(newCodes, "A")
	b := f.claim(everything())
	answers := all(b, state("A"))
	answers[5], answers[50], answers[150] = state("B"), state("B"), state("nul \x00")
	answers[50].Info.Whole = []byte(`{"name": "\ud800"}`)

	pgtest.Equal(t, "result", f.finish(b, answers), batch.Result{Unchanged: 197, Changed: 1, Failed: 2})
	pgtest.Equal(t, "kept", f.value("SELECT string_agg(status, '') FROM sverka.current_codes WHERE record_status = 'ERROR'"), "AA")
	pgtest.Audit(t, f.pool)
}

func TestFailuresWaitLongerAndLongerThenGoToError(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 1), batch.Options{Backoff: time.Minute, Attempts: 7})
	f.check(newCodes, "A")
	checked := f.value("SELECT updated_at FROM sverka.current_codes")
	timeout := []api.Answer{{Failure: &api.Failure{Cause: api.CauseTimeout}}}

	for _, wait := range []string{"00:01:00", "00:02:00", "00:04:00", "00:08:00", "00:10:00", "00:10:00"} {
		pgtest.Equal(t, "result", f.finish(f.claim(everything()), timeout), batch.Result{Retried: 1})
		pgtest.Equal(t, "wait", f.value("SELECT scheduled_at - failed_at FROM sverka.versions"), wait)
		pgtest.Equal(t, "before its time", f.claim(everything()), nil)
		pgtest.Exec(t, f.pool, "UPDATE sverka.versions SET scheduled_at = now()")
	}
	pgtest.Equal(t, "last", f.finish(f.claim(everything()), timeout), batch.Result{Failed: 1})
	pgtest.Equal(t, "state", f.value("SELECT format('%s %s %s', record_status, status, updated_at) FROM sverka.code_history"), "ERROR A "+checked)
	pgtest.Audit(t, f.pool)
}

func TestARetryGoesWithWhateverElseIsDue(t *testing.T) {
	f := setUp(t, apitest.Codes(0, 10), batch.Options{Backoff: time.Nanosecond})
	f.check(newCodes, "A")
	want := everything()
	want.Size = 1
	f.finish(f.claim(want), []api.Answer{{Failure: &api.Failure{Cause: api.CauseMissing}}})
	f.add(apitest.Codes(10, 15), queue.AddOptions{})

	want.Lanes, want.Size = []batch.Lane{batch.New, batch.Recheck}, 0
	pgtest.Equal(t, "one batch", f.check(want, "A"), batch.Result{FirstSeen: 5, Unchanged: 10})
	pgtest.Audit(t, f.pool)
}

func TestAFrozenTransactionIsEnded(t *testing.T) {
	f := setUp(t, nil, batch.Options{Lease: 100 * time.Millisecond})
	// Both freeze inside a transaction, and only the second holds a lock.
	resume := make(chan struct{})
	defer close(resume)
	freeze := func(transact func(context.Context, *pgxpool.Pool, func(*postgres.Tx) error) error, queue func(*postgres.Tx)) <-chan error {
		outcome := make(chan error, 2)
		go func() {
			outcome <- transact(t.Context(), f.pool, func(tx *postgres.Tx) error {
				queue(tx)
				outcome <- tx.Flush(t.Context())
				<-resume
				return nil
			})
		}()
		pgtest.Must(t, <-outcome)
		return outcome
	}
	reader := freeze(postgres.Snapshot, new(bucket.Counts).Sum)
	frozen := freeze(postgres.Transact, func(tx *postgres.Tx) { bucket.Lock(tx, cis.Bucket(simulator.Code(0))) })

	pgtest.Await(t, "it is ended", func() bool {
		ended, err := f.EndFrozen(t.Context())
		pgtest.Must(t, err)
		return ended == 1
	})
	f.add(apitest.Codes(0, 10), queue.AddOptions{})
	resume <- struct{}{}
	resume <- struct{}{}
	if <-frozen == nil {
		t.Error("the frozen transaction could still commit")
	}
	pgtest.Must(t, <-reader)
}
