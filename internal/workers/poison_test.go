package workers_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sverka/api"
	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func (w *world) errors() string {
	return strings.Join(pgtest.Column[string](w.t, w.pool,
		"SELECT cis || ' ' || cause FROM sverka.versions WHERE record_status = 'ERROR' ORDER BY cause"), "\n")
}

func TestPoisonCodesGoToErrorAndStopNothingElse(t *testing.T) {
	t.Parallel()
	for name, world := range map[string]func(pgtest.TB, int) *world{"new": newWorld, "known": checkedWorld} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world(t, 200)
			w.opts.Backoff = time.Hour // An open breaker, or a retry, would outlast the test.
			w.registry.Poison(simulator.Code(7), simulator.ServerError)
			hanging := failing{w.client(), &api.Error{Kind: api.TimedOut}, func(codes []api.Code) bool {
				return slices.ContainsFunc(codes, func(c api.Code) bool { return c.CIS == simulator.Code(150) })
			}}
			result, err := dispatcher.New(w.pool, hanging, w.opts).Run(t.Context(), due)
			pgtest.Must(t, err)
			pgtest.Equal(t, "checked, failed and retried", [3]int{result.Checked(), result.Failed, result.Retried}, [3]int{198, 2, 0})
			pgtest.Equal(t, "in ERROR", w.errors(), simulator.Code(7)+" server_error\n"+simulator.Code(150)+" timeout")
			pgtest.Audit(t, w.pool)
		})
	}
}

func TestAnyBreakdownOfOneCodeIsSingledOut(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]simulator.Fault{"cut off": simulator.CutOff, "HTML": simulator.HTMLPage} {
		for _, codes := range []int{1, 1000} {
			t.Run(fmt.Sprint(name, " ", codes), func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, codes)
				w.opts.Backoff = time.Hour
				w.registry.Poison(simulator.Code(0), fault)
				pgtest.Equal(t, "result", w.mustRun(due), batch.Result{FirstSeen: codes - 1, Failed: 1})
				if n := len(w.registry.Lookups()); n > 30 {
					t.Errorf("%d requests", n)
				}
			})
		}
	}
}

func TestARefusedCodeBesideAPoisonOne(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 100)
	w.registry.Refuse(http.StatusUnprocessableEntity, is(3))
	w.registry.Poison(simulator.Code(4), simulator.ServerError)
	pgtest.Equal(t, "checked", w.mustRun(due).Checked(), 98)
	pgtest.Equal(t, "in ERROR", w.errors(), simulator.Code(3)+" hidden_by_owner\n"+simulator.Code(4)+" server_error")
}

func TestARegistryThatHalfWorksCostsNoAttempt(t *testing.T) {
	t.Parallel()
	for name, fails := range map[string]func(request int64, codes []string) bool{
		"two requests in three fail":   func(request int64, _ []string) bool { return request%3 != 0 && request < 200 },
		"only single codes pass":       func(request int64, codes []string) bool { return len(codes) > 1 && request < 100 },
		"an outage begins in a search": func(request int64, _ []string) bool { return request != 2 && request < 20 },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := checkedWorld(t, 200)
			w.opts.Attempts, w.opts.Backoff = 1, time.Nanosecond // The database rounds it to zero, so doubling it adds no wait.
			var requests atomic.Int64
			w.registry.Intercept(func(rw http.ResponseWriter, _ *http.Request, codes []string) bool {
				failed := fails(requests.Add(1), codes)
				if failed {
					rw.WriteHeader(http.StatusBadGateway)
				}
				return failed
			})
			pgtest.Equal(t, "result", w.mustRun(due), batch.Result{Unchanged: 200})
		})
	}
}

func TestAnItemWithNoContractFailsAtOnce(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 20)
	w.registry.Rewrite(func(code string, item json.RawMessage) json.RawMessage {
		if code != simulator.Code(3) {
			return item
		}
		quoted, _ := json.Marshal(code)
		return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %s, "productGroup": "milk"}, "errorCode": "403"}`, quoted)
	})
	pgtest.Equal(t, "result", w.mustRun(due), batch.Result{Unchanged: 19, Failed: 1})
	pgtest.Equal(t, "the cause", pgtest.Value[string](t, w.pool, "SELECT cause || ': ' || detail FROM sverka.versions WHERE cause <> ''"),
		"forbidden: you have no contract for the product group milk")

	pgtest.PassDays(t, w.pool, 1)
	w.registry.Intercept(nil)
	w.registry.SetFault(simulator.NoContract)
	_, err := w.run(due)
	wantError(t, err, "no contract")
	pgtest.Equal(t, "blamed when no code at all passes", w.count(blamed), 1)
}

func TestLargeRepliesMakeBatchesSmaller(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 60)
	padding := fmt.Sprintf(`{"cisInfo":{"padding":%q,`, strings.Repeat("x", 400<<10))
	w.registry.Rewrite(func(_ string, item json.RawMessage) json.RawMessage {
		return json.RawMessage(strings.Replace(string(item), `{"cisInfo":{`, padding, 1))
	})
	pgtest.Equal(t, "result", w.mustRun(due), batch.Result{FirstSeen: 60})
	pgtest.Equal(t, "24 MB were asked for again in parts", len(slices.Concat(w.registry.Lookups()...)) > 60, true)
}
