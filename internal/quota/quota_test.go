package quota_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestNoSecondHoldsMoreThanTheLimit(t *testing.T) {
	url := pgtest.URL(t)
	var (
		mu      sync.Mutex
		sent    []time.Time
		senders sync.WaitGroup
	)
	for range 3 {
		gate := quota.NewLimiter(pgtest.Connect(t, url), 30)
		for worker := range 5 {
			ctx := t.Context()
			if worker == 0 {
				ctx = quota.Urgent(ctx)
			}
			senders.Go(func() {
				for range 5 {
					err := gate.Wait(ctx)
					now := time.Now()
					if err != nil {
						t.Error(err)
					}
					mu.Lock()
					sent = append(sent, now)
					mu.Unlock()
				}
			})
		}
	}
	senders.Wait()
	slices.SortFunc(sent, time.Time.Compare)
	for i := range sent[30:] {
		if span := sent[i+30].Sub(sent[i]); span < time.Second {
			t.Fatalf("31 requests within %s", span)
		}
	}
}

// spacing books a turn behind one that is an hour away, and returns how far behind.
func spacing(t *testing.T, pool *pgxpool.Pool, rate float64) string {
	t.Helper()
	last := pgtest.Value[time.Time](t, pool, "UPDATE sverka.quota SET last_turn = now() + interval '1h' RETURNING last_turn")
	ctx, cancel := context.WithCancel(t.Context())
	var waiter sync.WaitGroup
	defer waiter.Wait()
	defer cancel()
	// The ordinary request books nothing so far ahead; the urgent one does not wait for it.
	gate := quota.NewLimiter(pool, rate)
	waiter.Go(func() { _ = gate.Wait(ctx) })
	waiter.Go(func() { _ = gate.Wait(quota.Urgent(ctx)) })

	var behind time.Duration
	pgtest.Await(t, "a turn is booked", func() bool {
		behind = pgtest.Value[time.Duration](t, pool, "SELECT last_turn - $1 FROM sverka.quota", last)
		return behind > 0
	})
	return behind.String()
}

func TestTheLowestLimitOfALiveNodeHolds(t *testing.T) {
	pool := pgtest.New(t)
	pgtest.Equal(t, "alone", spacing(t, pool, 50), "20.4ms")
	pgtest.Equal(t, "a second holds whole requests", spacing(t, pool, 2.5), "510ms")

	slow := control.Node{ID: 1, RequestsPerSecond: 5}
	_, err := slow.Heartbeat(t.Context(), pool, time.Hour)
	pgtest.Must(t, err)
	pgtest.Equal(t, "beside a slower node", spacing(t, pool, 50), "204ms")
	pgtest.Must(t, slow.Leave(t.Context(), pool))
	pgtest.Equal(t, "after it left", spacing(t, pool, 50), "20.4ms")
}

func TestTheQuotaIsRefilledAfterACrash(t *testing.T) {
	pool := pgtest.New(t)
	pgtest.Exec(t, pool, "TRUNCATE sverka.quota")
	start := time.Now()
	pgtest.Must(t, quota.NewLimiter(pool, 50).Wait(t.Context()))
	pgtest.Equal(t, "waited out the forgotten second", time.Since(start) >= time.Second, true)
}

func probeNow(t *testing.T, breaker quota.Breaker, outage *quota.Outage) (probed bool) {
	t.Helper()
	pgtest.Must(t, control.Request{Lanes: []string{}}.Resume(t.Context(), breaker.Pool))
	pgtest.Must(t, breaker.Probe(t.Context(), func(context.Context) (*quota.Outage, error) {
		probed = true
		return outage, nil
	}))
	return probed
}

func nextProbe(t *testing.T, pool *pgxpool.Pool) int {
	t.Helper()
	return pgtest.Value[int](t, pool, "SELECT round(extract(epoch FROM probe_at - now()) / 10) * 10 FROM sverka.registry")
}

func TestProbesComeEverMoreSeldom(t *testing.T) {
	pool := pgtest.New(t)
	breaker, down := quota.Breaker{Pool: pool, Node: 1, Backoff: 30 * time.Second}, quota.Outage{Cause: "down"}
	for range 10 {
		pgtest.Must(t, breaker.Open(t.Context(), down))
	}
	for _, seconds := range []int{30, 60, 120, 240, 300, 300} {
		pgtest.Equal(t, "seconds to the next probe", nextProbe(t, pool), seconds)
		probeNow(t, breaker, &down)
	}
	probeNow(t, breaker, nil)
	pgtest.Must(t, breaker.ResetBackoff(t.Context()))
	pgtest.Must(t, breaker.Open(t.Context(), down))
	pgtest.Equal(t, "after work has passed", nextProbe(t, pool), 30)
}

func TestOnlyOneProbeGetsThroughAnOpenBreaker(t *testing.T) {
	pool := pgtest.New(t)
	gate := quota.NewLimiter(pool, 50)
	one, other := quota.Breaker{Pool: pool, Node: 1, Backoff: time.Nanosecond}, quota.Breaker{Pool: pool, Node: 2}
	_, err := control.Node{ID: 1, RequestsPerSecond: 50}.Heartbeat(t.Context(), pool, time.Hour)
	pgtest.Must(t, err)
	pgtest.Must(t, one.Open(t.Context(), quota.Outage{Cause: "down"}))

	died := errors.New("the prober died")
	err = one.Probe(t.Context(), func(ctx context.Context) (*quota.Outage, error) {
		pgtest.Must(t, gate.Wait(ctx))
		pgtest.Equal(t, "an urgent request", gate.Wait(quota.Urgent(t.Context())), quota.ErrBreakerOpen)
		pgtest.Equal(t, "a second probe", probeNow(t, other, nil), false)
		return nil, died
	})
	pgtest.Equal(t, "error", err, died)

	pgtest.Exec(t, pool, "UPDATE sverka.nodes SET expires_at = now()")
	pgtest.Equal(t, "a probe after the prober's death", probeNow(t, other, nil), true)
	pgtest.Must(t, gate.Wait(t.Context()))
}

func TestA429IsWaitedOutAndSlowsEveryone(t *testing.T) {
	pool := pgtest.New(t)
	breaker := quota.Breaker{Pool: pool, Node: 1, Backoff: 30 * time.Second}
	pgtest.Must(t, breaker.Open(t.Context(), quota.Outage{Throttled: true, RetryAfter: 10 * time.Second}))
	pgtest.Equal(t, "as the registry asked", nextProbe(t, pool), 10)
	pgtest.Must(t, breaker.Open(t.Context(), quota.Outage{Throttled: true, RetryAfter: 600 * time.Second}))
	pgtest.Equal(t, "the longest of the replies", nextProbe(t, pool), 600)

	probeNow(t, breaker, nil)
	pgtest.Equal(t, "at half the rate", spacing(t, pool, 50), "40.8ms")
	pgtest.Exec(t, pool, "UPDATE sverka.registry SET slow_until = now()")
	pgtest.Equal(t, "later", spacing(t, pool, 50), "20.4ms")
}
