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

	"sverka/batch"
	"sverka/internal/code/cis"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func (w *world) errors() string {
	return strings.Join(pgtest.Column[string](w.t, w.pool,
		"SELECT cis || ' ' || cause FROM sverka.versions WHERE record_status = 'ERROR' ORDER BY cause"), "\n")
}

// search_test.go has the rules of the search. This follows its result into the database.
func TestBadCodesGoToErrorAndStopNothingElse(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		world     func(pgtest.TB, int) *world
		breakdown simulator.Fault
	}{
		"new codes, a 500":             {newWorld, simulator.ServerError},
		"new codes, a page of HTML":    {newWorld, simulator.HTMLPage},
		"known codes, a reply cut off": {checkedWorld, simulator.CutOff},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := test.world(t, 40)
			if w.count(processed) > 0 { // Without a code outside the batch, a bad one might be picked as the canary.
				w.add(codesFrom(40, 41), queue.AddOptions{})
				w.mustRun(onlyNew)
			}
			w.opts.Backoff = time.Hour // An open breaker, or a retry, would outlast the test.
			w.registry.Refuse(http.StatusUnprocessableEntity, is(3))
			w.registry.Poison(nthCode(4), test.breakdown)
			result := w.mustRun(due)
			pgtest.Equal(t, "checked, failed and retried", [3]int{result.Checked(), result.Failed, result.Retried}, [3]int{38, 2, 0})
			pgtest.Equal(t, "in ERROR", w.errors(), nthCode(3)+" hidden_by_owner\n"+nthCode(4)+" server_error")
			pgtest.Audit(t, w.pool)
		})
	}
}

func TestARefusedGroupUsesAnAttempt(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 1)
	gtin := cis.GTIN(nthCode(0))
	var product []string
	for n := range 60 {
		product = append(product, fmt.Sprintf("01%s21%013d", gtin, n))
	}
	w.add(product, queue.AddOptions{})
	w.opts.Attempts = 1
	w.registry.Refuse(http.StatusForbidden, func(code string) bool { return slices.Contains(product, code) })
	pgtest.Equal(t, "result", w.mustRun(onlyNew), batch.Result{Failed: 60})
}

func TestARegistryThatHalfWorksCostsNoAttempt(t *testing.T) {
	t.Parallel()
	for name, fails := range map[string]func(request int64, codes []string) bool{
		"two requests in three fail":   func(request int64, _ []string) bool { return request%3 != 0 && request < 40 },
		"only single codes pass":       func(request int64, codes []string) bool { return len(codes) > 1 && request < 30 },
		"an outage begins in a search": func(request int64, _ []string) bool { return request != 2 && request < 20 },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := checkedWorld(t, 200)
			w.opts.Attempts = 1
			w.opts.Backoff = time.Nanosecond // The database rounds it to zero, so doubling it adds no wait.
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
		if code != nthCode(3) {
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
