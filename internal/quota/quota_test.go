package quota_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func pass(ctx context.Context, gate quota.Gate) error {
	_, err := gate.Wait(ctx)
	return err
}

// Three things together keep the limit, and none of them depends on how fast this machine is: the
// slots are far enough apart, no request goes before its slot, and none goes long after it.
func TestNoSecondHoldsMoreThanTheLimit(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, `
		CREATE TABLE public.slots (at timestamptz);
		CREATE FUNCTION public.record_slot() RETURNS trigger LANGUAGE plpgsql
		AS 'BEGIN INSERT INTO public.slots VALUES (NEW.last_turn); RETURN NULL; END';
		CREATE TRIGGER record_slot AFTER UPDATE ON sverka.quota FOR EACH ROW EXECUTE FUNCTION public.record_slot()`)
	var (
		mu      sync.Mutex
		sent    []time.Time
		senders sync.WaitGroup
	)
	for range 3 {
		limiter := quota.NewLimiter(pgtest.Connect(t, url), "default", 30, nil)
		for worker := range 5 {
			gate := quota.Gate{Limiter: limiter}
			if worker == 0 {
				gate.Priority = quota.Urgent
			}
			senders.Go(func() {
				for range 5 {
					if err := pass(t.Context(), gate); err != nil {
						t.Error(err)
					}
					mu.Lock()
					sent = append(sent, time.Now())
					mu.Unlock()
				}
			})
		}
	}
	senders.Wait()

	slots := pgtest.Column[time.Time](t, pool, "SELECT at FROM public.slots ORDER BY at")
	pgtest.Equal(t, "each request has a slot", len(slots) >= len(sent), true)
	for i := range slots[30:] {
		if span := slots[i+30].Sub(slots[i]); span < time.Second+20*time.Millisecond {
			t.Fatalf("31 slots within %s, which leaves no room for a late request", span)
		}
	}
	for i, at := range sent {
		if at.Before(slots[i]) {
			t.Fatalf("request %d went %s before its slot", i+1, slots[i].Sub(at))
		}
	}
}

// delayer holds up the first reservation by as much as the spacing leaves to spare.
type delayer struct{ reservations int }

func (*delayer) Waiting() func() { return func() {} }

func (d *delayer) Reserving() func() {
	return func() {
		d.reservations++
		if d.reservations == 1 {
			time.Sleep(20 * time.Millisecond)
		}
	}
}

func TestALateSlotIsNotUsed(t *testing.T) {
	t.Parallel()
	var d delayer
	gate := quota.Gate{Limiter: quota.NewLimiter(pgtest.New(t), "default", 50, nil), Observer: &d}
	pgtest.Must(t, pass(t.Context(), gate))
	pgtest.Equal(t, "another slot was reserved", d.reservations > 1, true)
}

// oneTry ends a wait after its first try to reserve a slot.
type oneTry struct{ cancel func() }

func (oneTry) Waiting() func()     { return func() {} }
func (o oneTry) Reserving() func() { return o.cancel }

// reserveBehind puts the last slot some time ahead, and lets a request try once to reserve the next.
// It returns how far the last slot has moved. If the machine stalls for more than 100 ms, it starts again.
func reserveBehind(t *testing.T, pool *pgxpool.Pool, ahead time.Duration, gate quota.Gate) (moved time.Duration) {
	t.Helper()
	pgtest.Await(t, "a try is made at once", func() bool {
		last := pgtest.Value[time.Time](t, pool, "UPDATE sverka.quota SET last_turn = now() + $1 RETURNING last_turn", ahead)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		gate.Observer = oneTry{cancel}
		_ = pass(ctx, gate)
		moved = pgtest.Value[time.Duration](t, pool, "SELECT last_turn - $1 FROM sverka.quota", last)
		return pgtest.Value[bool](t, pool, "SELECT now() < $1", last.Add(100*time.Millisecond-ahead))
	})
	return moved
}

func spacing(t *testing.T, pool *pgxpool.Pool, rate float64) string {
	t.Helper()
	gate := quota.Gate{Limiter: quota.NewLimiter(pool, "default", rate, nil), Priority: quota.Urgent}
	return reserveBehind(t, pool, 200*time.Millisecond, gate).String()
}

func TestOnlyUrgentRequestsReserveAheadAndOnlyByASecond(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	ordinary := quota.Gate{Limiter: quota.NewLimiter(pool, "default", 5, nil)}
	urgent := quota.Gate{Limiter: ordinary.Limiter, Priority: quota.Urgent}
	pgtest.Equal(t, "an ordinary request", reserveBehind(t, pool, 200*time.Millisecond, ordinary), 0)
	pgtest.Equal(t, "an urgent request", reserveBehind(t, pool, 700*time.Millisecond, urgent), 204*time.Millisecond)
	pgtest.Equal(t, "one whose slot is over a second away", reserveBehind(t, pool, 900*time.Millisecond, urgent), 0)
}

func TestTheLowestLimitOfALiveNodeHolds(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	pgtest.Equal(t, "alone", spacing(t, pool, 50), "20.4ms")
	pgtest.Equal(t, "a second holds whole requests", spacing(t, pool, 2.5), "510ms")

	slow := control.Node{ID: 1, Accounts: map[string]control.NodeAccount{"default": {RequestsPerSecond: 5}}}
	_, err := slow.Heartbeat(t.Context(), pool, time.Hour)
	pgtest.Must(t, err)
	pgtest.Equal(t, "beside a slower node", spacing(t, pool, 50), "204ms")
	pgtest.Must(t, slow.Leave(t.Context(), pool))
	pgtest.Equal(t, "after it left", spacing(t, pool, 50), "20.4ms")
}

func TestALostSlotHoldsRequestsUpForASecond(t *testing.T) {
	t.Parallel()
	for name, loss := range map[string]string{
		"a crash":               "TRUNCATE sverka.quota",
		"the clock is set back": "UPDATE sverka.quota SET last_turn = now() + interval '3h'",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pool := pgtest.New(t)
			pgtest.Exec(t, pool, loss)
			ctx, cancel := context.WithTimeout(t.Context(), pgtest.Patience)
			defer cancel()
			start := time.Now()
			var processes sync.WaitGroup
			for i := range 8 { // They notice the loss together, and only one of them mends it.
				processes.Go(func() {
					err := pass(ctx, quota.Gate{Limiter: quota.NewLimiter(pool, "default", 50, nil), Priority: quota.Priority(i % 2)})
					if waited := time.Since(start); err != nil || waited < time.Second {
						t.Errorf("a request waited for %s, and got the error %v", waited, err)
					}
				})
			}
			processes.Wait()
		})
	}
}

// probeNow makes a probe due, and has node 2 try to make it.
func probeNow(t *testing.T, breaker quota.Breaker, outage *quota.Outage) (probed bool) {
	t.Helper()
	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: []string{}}.Resume(t.Context(), breaker.Pool))
	pgtest.Must(t, breaker.Probe(t.Context(), 2, func(context.Context) (*quota.Outage, error) {
		probed = true
		return outage, nil
	}))
	return probed
}

func nextProbe(t *testing.T, pool *pgxpool.Pool) int {
	t.Helper()
	return pgtest.Value[int](t, pool, "SELECT round(extract(epoch FROM probe_at - now()) / 10) * 10 FROM sverka.accounts")
}

func TestProbesComeEverMoreSeldom(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	breaker := quota.Breaker{Pool: pool, Account: "default", Backoff: 30 * time.Second}
	down := quota.Outage{Cause: "down"}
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
	pgtest.Equal(t, "after a batch was answered", nextProbe(t, pool), 30)
}

func TestOnlyOneProbeGetsThroughAnOpenBreaker(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	limiter := quota.NewLimiter(pool, "default", 50, nil)
	breaker := quota.Breaker{Pool: pool, Account: "default", Backoff: time.Nanosecond}
	_, err := control.Node{ID: 1, Accounts: map[string]control.NodeAccount{"default": {RequestsPerSecond: 50}}}.Heartbeat(t.Context(), pool, time.Hour)
	pgtest.Must(t, err)
	pgtest.Must(t, breaker.Open(t.Context(), quota.Outage{Cause: "down"}))

	died := errors.New("the prober died")
	err = breaker.Probe(t.Context(), 1, func(ctx context.Context) (*quota.Outage, error) {
		pgtest.Must(t, pass(ctx, quota.Gate{Limiter: limiter, Priority: quota.Probe}))
		pgtest.Equal(t, "an urgent request", pass(ctx, quota.Gate{Limiter: limiter, Priority: quota.Urgent}), quota.ErrBreakerOpen)
		pgtest.Equal(t, "a second probe", probeNow(t, breaker, nil), false)
		return nil, died
	})
	pgtest.Equal(t, "error", err, died)

	pgtest.Exec(t, pool, "UPDATE sverka.nodes SET expires_at = now()")
	pgtest.Equal(t, "a probe after the prober's death", probeNow(t, breaker, nil), true)
	pgtest.Must(t, pass(t.Context(), quota.Gate{Limiter: limiter}))
}

func TestA429IsWaitedOutAndSlowsEveryone(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	breaker := quota.Breaker{Pool: pool, Account: "default", Backoff: 30 * time.Second}
	pgtest.Must(t, breaker.Open(t.Context(), quota.Outage{Kind: quota.OutageThrottled, RetryAfter: 10 * time.Second}))
	pgtest.Equal(t, "as the registry asked", nextProbe(t, pool), 10)
	pgtest.Must(t, breaker.Open(t.Context(), quota.Outage{Kind: quota.OutageThrottled, RetryAfter: 600 * time.Second}))
	pgtest.Equal(t, "the longest of the replies", nextProbe(t, pool), 600)

	probeNow(t, breaker, nil)
	pgtest.Equal(t, "at half the rate", spacing(t, pool, 50), "40.8ms")
	pgtest.Exec(t, pool, "UPDATE sverka.accounts SET slow_until = now()")
	pgtest.Equal(t, "later", spacing(t, pool, 50), "20.4ms")
}
