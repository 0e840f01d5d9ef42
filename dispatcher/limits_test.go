package dispatcher_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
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

// program is set up as the example is, on a registry that counts all requests.
type program struct {
	pool      *pgxpool.Pool
	simulator *simulator.Simulator
	requests  atomic.Int64
	client    *api.Client
}

func newProgram(t *testing.T) *program {
	t.Helper()
	p := &program{pool: pgtest.New(t), simulator: simulator.New(simulator.Options{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.requests.Add(1)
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

// check adds the nth code and checks it. It returns how many slots of the shared rate limiter were used, by priority.
func (p *program) check(t *testing.T, registry dispatcher.Registry, n int, priority uint8) slots {
	t.Helper()
	_, err := queue.Add(t.Context(), p.pool, apitest.Codes(n, n+1), queue.AddOptions{Priority: priority})
	pgtest.Must(t, err)
	metrics := prometheus.NewRegistry()
	opts := dispatcher.Options{RequestsPerSecond: 1000, Log: quiet, Metrics: metrics}
	result, err := dispatcher.New(p.pool, registry, opts).Run(t.Context(), dispatcher.RunOptions{})
	pgtest.Must(t, err)
	pgtest.Equal(t, "first seen", result.FirstSeen, 1)

	families, err := metrics.Gather()
	pgtest.Must(t, err)
	used := map[string]uint64{}
	for _, family := range families {
		if family.GetName() == "sverka_quota_wait_seconds" {
			for _, m := range family.GetMetric() {
				used[m.GetLabel()[0].GetValue()] = m.GetHistogram().GetSampleCount()
			}
		}
	}
	return slots{ordinary: used["ordinary"], urgent: used["urgent"], probe: used["probe"]}
}

type slots struct{ ordinary, urgent, probe uint64 }

func TestEveryRequestPassesTheSharedLimiterWithItsPriority(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	pgtest.Equal(t, "a sign-in and a look-up", p.check(t, p.client, 0, 0), slots{ordinary: 3})
	pgtest.Equal(t, "requests", p.requests.Swap(0), 3)

	p.simulator.RevokeTokens()
	pgtest.Equal(t, "an urgent look-up, its 401, a sign-in and the retry", p.check(t, p.client, 1, 255), slots{urgent: 4})
	pgtest.Equal(t, "requests", p.requests.Swap(0), 4)

	p.simulator.RevokeTokens()
	breaker := quota.Breaker{Pool: p.pool, Account: "default", Backoff: time.Nanosecond}
	pgtest.Must(t, breaker.Open(t.Context(), quota.Outage{Cause: "down"}))
	pgtest.Equal(t, "a probe that must sign in, and a look-up", p.check(t, p.client, 2, 0), slots{probe: 4, ordinary: 1})
	pgtest.Equal(t, "requests", p.requests.Swap(0), 5)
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
	pgtest.Equal(t, "slots", p.check(t, registry, 0, 0), slots{ordinary: 1})
	pgtest.Equal(t, "calls", registry.calls.Load(), 1)
}
