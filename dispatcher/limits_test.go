package dispatcher_test

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/dispatcher"
	"sverka/internal/queue"
	"sverka/internal/quota"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
	"sverka/token"
)

var quiet = slog.New(slog.DiscardHandler)

// slots counts the slots of the shared rate limiter that were taken, by priority.
type slots map[string]uint64

func takenSlots(t *testing.T, metrics prometheus.Gatherer) slots {
	t.Helper()
	families, err := metrics.Gather()
	if err != nil {
		t.Error(err)
	}
	taken := slots{}
	for _, family := range families {
		if family.GetName() == "sverka_quota_wait_seconds" {
			for _, m := range family.GetMetric() {
				taken[m.GetLabel()[0].GetValue()] = m.GetHistogram().GetSampleCount()
			}
		}
	}
	return taken
}

// since names the priorities that have taken a slot since an earlier count.
func (s slots) since(earlier slots) string {
	var priorities []string
	for priority, count := range s {
		if count > earlier[priority] {
			priorities = append(priorities, priority)
		}
	}
	slices.Sort(priorities)
	return cmp.Or(strings.Join(priorities, "+"), "none")
}

// program is set up as the example is. Its registry notes the slots that were taken when each request arrived.
type program struct {
	pool      *pgxpool.Pool
	simulator *simulator.Simulator
	client    *api.Client
	codes     int

	mu sync.Mutex
	// metrics and arrivals are those of the latest check.
	metrics  *prometheus.Registry
	arrivals []slots
}

func newProgram(t *testing.T) *program {
	t.Helper()
	p := &program{pool: pgtest.New(t), simulator: simulator.New(simulator.Options{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		p.arrivals = append(p.arrivals, takenSlots(t, p.metrics))
		p.mu.Unlock()
		p.simulator.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	opts := api.Options{URL: server.URL + simulator.BasePath}
	auth, err := api.NewAuth(opts)
	pgtest.Must(t, err)
	signIn := token.SignIn(auth, token.SignInOptions{Command: []string{"base64"}})
	p.client, err = api.New(token.NewKeeper(p.pool, signIn, token.Options{Log: quiet}), opts)
	pgtest.Must(t, err)
	return p
}

// check adds a new code and checks it. It returns the priority of each request's slot. It does not
// count the slots, since a request that misses its slot on a busy machine rightly takes another.
func (p *program) check(t *testing.T, registry dispatcher.Registry, priority uint8) string {
	t.Helper()
	_, err := queue.Add(t.Context(), p.pool, apitest.Codes(p.codes, p.codes+1), queue.AddOptions{Priority: priority})
	pgtest.Must(t, err)
	p.codes++
	p.mu.Lock()
	p.metrics = prometheus.NewRegistry()
	p.arrivals = nil
	p.mu.Unlock()

	opts := dispatcher.Options{RequestsPerSecond: 1000, Log: quiet, Metrics: p.metrics}
	result, err := dispatcher.New(p.pool, registry, opts).Run(t.Context(), dispatcher.RunOptions{})
	pgtest.Must(t, err)
	pgtest.Equal(t, "first seen", result.FirstSeen, 1)

	p.mu.Lock()
	defer p.mu.Unlock()
	var priorities []string
	var earlier slots
	for _, taken := range p.arrivals {
		priorities = append(priorities, taken.since(earlier))
		earlier = taken
	}
	return strings.Join(priorities, " ")
}

func TestEveryRequestPassesTheSharedLimiterWithItsPriority(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	pgtest.Equal(t, "a sign-in and a look-up", p.check(t, p.client, 0), "ordinary ordinary ordinary")

	p.simulator.RevokeTokens()
	pgtest.Equal(t, "an urgent look-up, its 401, a sign-in and the retry", p.check(t, p.client, 255), "urgent urgent urgent urgent")

	p.simulator.RevokeTokens()
	breaker := quota.Breaker{Pool: p.pool, Account: "default", Backoff: time.Nanosecond}
	pgtest.Must(t, breaker.Open(t.Context(), quota.Outage{Cause: "down"}))
	pgtest.Equal(t, "a probe that must sign in, and a look-up", p.check(t, p.client, 0), "probe probe probe probe ordinary")
}

func TestARequestThatLeavesInTimeTakesOneSlot(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	pgtest.Await(t, "a look-up, its 401, a sign-in and the retry take four slots", func() bool {
		p.check(t, p.client, 0)
		p.simulator.RevokeTokens()
		return len(p.arrivals) == 4 && takenSlots(t, p.metrics)["ordinary"] == 4
	})
}

// countingRegistry is a program's own Registry around a client.
type countingRegistry struct {
	*api.Client
	calls atomic.Uint64
}

func (r *countingRegistry) Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error) {
	r.calls.Add(1)
	return r.Client.Lookup(ctx, codes)
}

func TestEachCallOfAnotherRegistryPassesTheSharedLimiter(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	registry := &countingRegistry{Client: p.client}
	p.check(t, registry, 0)
	pgtest.Equal(t, "slots", takenSlots(t, p.metrics)["ordinary"], 1)
	pgtest.Equal(t, "calls", registry.calls.Load(), 1)
}
