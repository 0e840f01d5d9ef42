package workers_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/api"
	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestAnOutageCostsNoAttempt(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]simulator.Fault{
		"503": simulator.Outage, "429": simulator.Throttle, "cut off": simulator.CutOff,
		"500": simulator.ServerError, "HTML": simulator.HTMLPage, "504 for all": simulator.AllTimeOut,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := checkedWorld(t, 60)
			w.opts.BatchSize = 10
			w.opts.Attempts = 1
			w.registry.SetFault(fault)
			wait := w.startRun()
			pgtest.Await(t, "probes fail", func() bool {
				w.probeNow()
				return w.state().Breaker.Failures >= 3
			})
			pgtest.Await(t, "the run counts the time that it loses", func() bool { return w.state().Run.SecondsLostToOutages > 0 })
			w.registry.SetFault(simulator.NoFault)
			w.probeNow()

			pgtest.Equal(t, "result", wait(), batch.Result{Unchanged: 60})
			pgtest.Equal(t, "the lost time is kept", w.state().Run.SecondsLostToOutages > 0, true)
			pgtest.Audit(t, w.pool)
		})
	}
}

func TestAnOpenBreakerStopsEveryProcessUntilResumed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 10)
	w.opts.Backoff = time.Hour
	w.registry.SetFault(simulator.Outage)
	defer w.serve()()
	pgtest.Await(t, "the breaker opens", func() bool { return w.state().Breaker.IsOpen() })
	w.registry.SetFault(simulator.NoFault)

	_, err := w.run(dispatcher.RunOptions{Patience: 300 * time.Millisecond})
	wantError(t, err, "HTTP 503")
	pgtest.Equal(t, "requests: the batch and the canary", len(w.registry.Lookups()), 2)

	w.probeNow()
	w.await(processed, 10)
}

func TestACodeThatAlwaysTimesOutGoesToErrorAndIsTriedDaily(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 50)
	w.registry.FailItems("504", is(7))
	pgtest.Equal(t, "result", w.mustRun(due), batch.Result{Unchanged: 49, Retried: 4, Failed: 1})
	pgtest.Equal(t, "it keeps its state", w.count("current_codes WHERE record_status = 'ERROR' AND status IS NOT NULL"), 1)
	pgtest.Equal(t, "the same day", w.mustRun(due), batch.Result{})

	pgtest.PassDays(t, w.pool, 1)
	pgtest.Equal(t, "one more try", w.mustRun(due), batch.Result{Unchanged: 49, Failed: 1})
	pgtest.PassDays(t, w.pool, 1)
	w.registry.Intercept(nil)
	pgtest.Equal(t, "fixed", w.mustRun(due), batch.Result{Unchanged: 50})
	pgtest.Equal(t, "blamed", w.count(blamed), 0)
	pgtest.Audit(t, w.pool)
}

func TestAWrongPriceWaitsForAnOperator(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 5)
	w.registry.FailItems("701", is(2))
	pgtest.Equal(t, "result", w.mustRun(due), batch.Result{FirstSeen: 4, Failed: 1})
	pgtest.PassDays(t, w.pool, 1)
	w.registry.Intercept(nil)
	pgtest.Equal(t, "next day", w.mustRun(due), batch.Result{Unchanged: 4})

	for _, retry := range []struct {
		cause string
		codes []string
		want  int
	}{{"timeout", nil, 0}, {"", codesFrom(0, 2), 0}, {"wrong_price", codesFrom(0, 3), 1}} {
		retried, err := queue.RetryErrors(t.Context(), w.pool, queue.ErrorFilter{Accounts: roster.Everyone, Cause: retry.cause}, retry.codes)
		pgtest.Must(t, err)
		pgtest.Equal(t, fmt.Sprint(retry), retried, retry.want)
	}
	pgtest.Equal(t, "retried", w.mustRun(due), batch.Result{FirstSeen: 1})
	pgtest.Audit(t, w.pool)
}

func TestARefusalOfEverythingBlamesNoCode(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		world    func(pgtest.TB, int) *world
		requests int
	}{"none has ever passed": {newWorld, 50}, "known codes are refused too": {checkedWorld, 4}} {
		t.Run(name, func(t *testing.T) {
			w := test.world(t, 300)
			w.registry.SetFault(simulator.Forbidden)
			_, err := w.run(due)
			wantError(t, err, "HTTP 403")
			if n := len(w.registry.Lookups()); n > test.requests {
				t.Errorf("%d requests", n)
			}

			w.add(codesFrom(300, 310), queue.AddOptions{})
			stop := w.serve()
			pgtest.Await(t, "the breaker opens", func() bool { return strings.Contains(w.state().Breaker.Cause, "HTTP 403") })
			w.registry.SetFault(simulator.NoFault)
			w.await(processed, 310)
			stop()
			pgtest.Equal(t, "blamed", w.count(blamed), 0)
			pgtest.Audit(t, w.pool)
		})
	}
}

type panicking struct{ dispatcher.Registry }

func (p panicking) Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error) {
	if slices.ContainsFunc(codes, func(code api.Code) bool { return code.CIS == nthCode(3) }) {
		panic("a bug")
	}
	return p.Registry.Lookup(ctx, codes)
}

func TestAPanicCostsOnlyItsCode(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 100)
	result, err := dispatcher.New(w.pool, panicking{w.client()}, w.opts).Run(t.Context(), due)
	pgtest.Must(t, err)
	pgtest.Equal(t, "result", result, batch.Result{FirstSeen: 99, Failed: 1})
	pgtest.Equal(t, "cause", w.count("versions WHERE cause = 'panic'"), 1)
}

// failing is a registry that gives the error for each request that fails, with no wait.
type failing struct {
	dispatcher.Registry
	err   *api.Error
	fails func(codes []api.Code) bool
}

func (f failing) Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error) {
	if f.fails(codes) {
		return nil, f.err
	}
	return f.Registry.Lookup(ctx, codes)
}

func TestBatchesShrinkAndGrowBack(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]api.Kind{"413": api.TooLarge, "timeouts": api.TimedOut} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 1000)
			w.opts.Workers = 1
			w.opts.BatchSize = 50
			w.opts.Attempts = 1
			// The registry recovers only once the dispatcher has got 50 codes through in small requests.
			registry := failing{w.client(), &api.Error{Kind: kind}, func(codes []api.Code) bool {
				return len(codes) > 30 && w.registry.Stats().Codes < 50
			}}
			result, err := dispatcher.New(w.pool, registry, w.opts).Run(t.Context(), due)
			pgtest.Must(t, err)
			pgtest.Equal(t, "first seen, and failed", [2]int{result.FirstSeen, result.Failed}, [2]int{1000, 0})
			lookups := w.registry.Lookups()
			pgtest.Equal(t, "size near the end", len(lookups[len(lookups)-2]), 50)
		})
	}
}

func TestKnownCodesDoNotVanishInBulkUnlessAccepted(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 150)
	found := w.count("current_codes WHERE status <> 'NOT_FOUND'")
	w.registry.SetFault(simulator.AllUnknown)
	resume := control.Request{Accounts: []string{"default"}, Lanes: []string{"recheck"}}
	for range 2 {
		for range 2 {
			_, err := w.run(due)
			wantError(t, err, "came back NOT_FOUND")
		}
		pgtest.Must(t, resume.Resume(t.Context(), w.pool))
	}
	pgtest.Equal(t, "requests", len(w.registry.Lookups()), 2)
	pgtest.Equal(t, "written", w.count("code_history WHERE updated_at > now() - interval '1h'"), 0)

	resume.AcceptNotFound = true
	pgtest.Must(t, resume.Resume(t.Context(), w.pool))
	pgtest.Equal(t, "accepted", w.mustRun(due).Changed, found)
	pgtest.Audit(t, w.pool)
}

func TestAHigherShareLetsMoreCodesVanish(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 200)
	vanished := codesFrom(0, 70)
	w.registry.FailItems("404", func(code string) bool { return slices.Contains(vanished, code) })
	_, err := w.run(due)
	wantError(t, err, "came back NOT_FOUND")

	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: []string{"recheck"}}.Resume(t.Context(), w.pool))
	w.opts.NotFoundShare = 0.5
	pgtest.Equal(t, "with a higher share", w.mustRun(due).Checked(), 200)
}

func TestAnotherHostIsRefusedOnceThereIsHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	for _, host := range []string{"mistyped", "sandbox"} {
		w.opts.APIHost = host
		w.mustRun(due)
	}
	w.add(codesFrom(0, 1), queue.AddOptions{})
	_, wait := w.background(dispatcher.New(w.pool, w.client(), w.opts).Serve)
	w.await(processed, 1)

	w.opts.APIHost = "live"
	_, err := w.run(due)
	wantError(t, err, "comes from sandbox")
	pgtest.Must(t, control.BindHost(t.Context(), w.pool, "live", "anna"))
	w.mustRun(due)
	if _, ok := errors.AsType[*control.HostError](wait()); !ok {
		t.Errorf("the node that still asks the old host ended with %v", wait())
	}
}
