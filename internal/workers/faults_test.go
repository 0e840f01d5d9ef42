package workers_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/api"
	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/code/cis"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestAnOutageCostsNoAttempt(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]simulator.Fault{
		"503": simulator.Outage, "429": simulator.Throttle, "no reply": simulator.Hang, "cut off": simulator.CutOff,
		"500": simulator.ServerError, "HTML": simulator.HTMLPage, "504 for all": simulator.AllTimeOut,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := checkedWorld(t, 60)
			w.opts.BatchSize, w.opts.Attempts, w.api.Timeout = 10, 1, 500*time.Millisecond
			w.registry.SetFault(fault)
			var result batch.Result
			_, wait := w.background(func(context.Context) (err error) {
				result, err = w.run(due)
				return err
			})
			pgtest.Await(t, "probes fail", func() bool { return w.state().Breaker.Failures >= 3 })
			pgtest.Await(t, "the run counts the time that it loses", func() bool { return w.state().Run.SecondsLostToOutages > 0 })
			w.registry.SetFault(simulator.NoFault)

			pgtest.Must(t, wait())
			pgtest.Equal(t, "result", result, batch.Result{Unchanged: 60})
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

	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: []string{}}.Resume(t.Context(), w.pool))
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
	}{{"timeout", nil, 0}, {"", apitest.Codes(0, 2), 0}, {"wrong_price", apitest.Codes(0, 3), 1}} {
		retried, err := queue.RetryErrors(t.Context(), w.pool, queue.ErrorFilter{Cause: retry.cause}, retry.codes)
		pgtest.Must(t, err)
		pgtest.Equal(t, fmt.Sprint(retry), retried, retry.want)
	}
	pgtest.Equal(t, "retried", w.mustRun(due), batch.Result{FirstSeen: 1})
	pgtest.Audit(t, w.pool)
}

func TestOneRefusedCodeCostsAboutTwentyRequests(t *testing.T) {
	t.Parallel()
	for status, cause := range map[int]string{400: "bad_request", 403: "forbidden", 422: "hidden_by_owner"} {
		for name, world := range map[string]func(pgtest.TB, int) *world{"new": newWorld, "known": checkedWorld} {
			t.Run(cause+" "+name, func(t *testing.T) {
				w := world(t, 1000)
				w.registry.Refuse(status, is(status))
				result := w.mustRun(due)
				pgtest.Equal(t, "checked and failed", [2]int{result.Checked(), result.Failed}, [2]int{999, 1})
				pgtest.Equal(t, "the culprit", pgtest.Value[string](t, w.pool, "SELECT cis || cause FROM sverka.versions WHERE cause <> ''"),
					simulator.Code(status)+cause)
				if n := len(w.registry.Lookups()); n > 23 {
					t.Errorf("%d requests", n)
				}
			})
		}
	}
}

func TestARefusedProductFailsAsAGroupWithinFiftyRequests(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 700)
	gtin := cis.GTIN(simulator.Code(5))
	bad := func(code string) bool { return cis.GTIN(code) == gtin }
	for n := range 300 {
		w.add([]string{fmt.Sprintf("01%s21%013d", gtin, n)}, queue.AddOptions{})
	}
	innocent := len(slices.DeleteFunc(apitest.Codes(0, 700), bad))
	w.opts.Attempts = 1
	w.registry.Refuse(http.StatusForbidden, bad)

	pgtest.Equal(t, "result", w.mustRun(due), batch.Result{FirstSeen: innocent, Failed: 1000 - innocent})
	if n := len(w.registry.Lookups()); n > 50 {
		t.Errorf("%d requests", n)
	}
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

			w.add(apitest.Codes(300, 310), queue.AddOptions{})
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

func TestARefusalThatBeginsMidwayBlamesNoCode(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 100)
	w.registry.Refuse(http.StatusForbidden, func(string) bool { return len(w.registry.Lookups()) != 2 })
	_, err := w.run(due)
	wantError(t, err, "HTTP 403")
	pgtest.Equal(t, "blamed", w.count(blamed), 0)
}

type panicking struct{ dispatcher.Registry }

func (p panicking) Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error) {
	if slices.ContainsFunc(codes, func(code api.Code) bool { return code.CIS == simulator.Code(3) }) {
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
			w := newWorld(t, 2500)
			w.opts.Workers, w.opts.BatchSize, w.opts.Attempts = 1, 100, 1
			// The registry recovers only once the dispatcher has got 100 codes through in small requests.
			registry := failing{w.client(), &api.Error{Kind: kind}, func(codes []api.Code) bool {
				return len(codes) > 30 && w.registry.Stats().Codes < 100
			}}
			result, err := dispatcher.New(w.pool, registry, w.opts).Run(t.Context(), due)
			pgtest.Must(t, err)
			pgtest.Equal(t, "first seen, and failed", [2]int{result.FirstSeen, result.Failed}, [2]int{2500, 0})
			lookups := w.registry.Lookups()
			pgtest.Equal(t, "size near the end", len(lookups[len(lookups)-2]), 100)
		})
	}
}

func TestKnownCodesDoNotVanishInBulkUnlessAccepted(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 500)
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

func TestAFifthMayVanish(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 500)
	w.registry.FailItems("404", func(code string) bool { return slices.Contains(apitest.Codes(0, 95), code) })
	pgtest.Equal(t, "checked", w.mustRun(due).Checked(), 500)

	w.registry.FailItems("404", func(code string) bool { return slices.Contains(apitest.Codes(0, 190), code) })
	_, err := w.run(dispatcher.RunOptions{All: true})
	wantError(t, err, "came back NOT_FOUND")

	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: []string{"recheck"}}.Resume(t.Context(), w.pool))
	w.opts.NotFoundShare = 0.5
	pgtest.Equal(t, "with a higher share", w.mustRun(dispatcher.RunOptions{All: true}).Checked(), 500)
}

func TestAnotherHostIsRefusedOnceThereIsHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	for _, w.opts.APIHost = range []string{"mistyped", "sandbox"} {
		w.mustRun(due)
	}
	w.add(apitest.Codes(0, 1), queue.AddOptions{})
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
