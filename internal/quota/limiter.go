// Package quota decides, for all processes together, when a request may go to the registry. Each
// account's rate limiter hands out evenly spaced request slots, and none while its circuit breaker is open.
package quota

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	reserveSlot       = sql.Query("reserve_slot")
	readLastSlot      = sql.Query("read_last_slot")
	advanceFutureSlot = sql.Query("advance_future_slot")
	restoreQuota      = sql.Query("restore_quota")
)

// maxLateness is how late a slot may be used. A later request would come too close to the next
// ones: the spacing leaves 2% to spare, which is 20 ms of every second.
const maxLateness = 15 * time.Millisecond

// ErrBreakerOpen is what Gate.Wait returns while the circuit breaker is open.
var ErrBreakerOpen = errors.New("the registry is not being asked until a probe finds it working")

// Limiter is an account's rate limiter. Its state is one row of the database, so it holds for all
// processes. Requests wait for it at a Gate.
type Limiter struct {
	pool    *pgxpool.Pool
	account string
	rate    atomic.Pointer[float64]
	// ordinary lets one ordinary request at a time wait at the database, so an urgent one has no
	// queue in front of it.
	ordinary chan struct{}
	metrics  metrics

	mu sync.Mutex
	// roundTrip is the shortest recent round trip to the database. It delays every slot equally,
	// so it does not count as lateness.
	roundTrip time.Duration
}

// NewLimiter returns a limiter that keeps to requestsPerSecond, or to a live node's lower limit.
// With a nil registerer, its metrics are not exported.
func NewLimiter(pool *pgxpool.Pool, account string, requestsPerSecond float64, r prometheus.Registerer) *Limiter {
	l := &Limiter{pool: pool, account: account, ordinary: make(chan struct{}, 1), metrics: newMetrics(r), roundTrip: time.Hour}
	l.SetRate(requestsPerSecond)
	return l
}

// Rate returns this process's limit, in requests a second.
func (l *Limiter) Rate() float64 { return *l.rate.Load() }

// SetRate changes the limit, from the next slot on.
func (l *Limiter) SetRate(requestsPerSecond float64) { l.rate.Store(&requestsPerSecond) }

// slot is the last request slot that was reserved, by this caller or by another.
type slot struct {
	ours      bool
	wait      time.Duration // until its time
	askedAt   time.Time
	roundTrip time.Duration
}

// reserve tries to reserve a slot. If the slot that it returns is not ours, the caller tries again at its time.
func (l *Limiter) reserve(ctx context.Context, priority Priority) (slot, error) {
	var (
		askedAt     time.Time
		reserved    int
		until       *time.Duration // nil if a crash of the database has emptied the table
		breakerOpen bool
	)
	err := postgres.Send(ctx, l.pool, func(tx *postgres.Tx) {
		tx.Count(&reserved, reserveSlot, pgx.StrictNamedArgs{
			"account": l.account, "rate": l.Rate(), "urgent": priority != Ordinary, "probe": priority == Probe,
		})
		tx.Scan([]any{&until, &breakerOpen}, readLastSlot, l.account)
		askedAt = time.Now()
	})
	if err != nil {
		return slot{}, fmt.Errorf("reserve a request slot: %w", err)
	}
	if breakerOpen && priority != Probe {
		return slot{}, ErrBreakerOpen
	}
	if until == nil {
		return slot{}, l.restore(ctx)
	}
	if *until > postgres.ClockSlack {
		if isAdvanced, err := l.advanceFutureSlot(ctx); isAdvanced || err != nil {
			return slot{}, err
		}
	}
	return slot{ours: reserved > 0, wait: *until, askedAt: askedAt, roundTrip: time.Since(askedAt)}, nil
}

// advanceFutureSlot gives up a slot that was handed out while the database's clock was ahead, and reports whether there was one.
func (l *Limiter) advanceFutureSlot(ctx context.Context) (bool, error) {
	advanced := 0
	if err := postgres.Send(ctx, l.pool, func(tx *postgres.Tx) { tx.Count(&advanced, advanceFutureSlot, l.account, l.Rate()) }); err != nil {
		return false, fmt.Errorf("mend the rate limiter: %w", err)
	}
	return advanced > 0, nil
}

func (l *Limiter) restore(ctx context.Context) error {
	if err := postgres.Send(ctx, l.pool, func(tx *postgres.Tx) { tx.Queue(restoreQuota, l.account) }); err != nil {
		return fmt.Errorf("restore the rate limiter: %w", err)
	}
	return nil
}

// inTime reports whether the slot can still be used. It counts from before the reservation, so it
// notices a delay anywhere since then.
func (l *Limiter) inTime(s slot) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.roundTrip = min(l.roundTrip, s.roundTrip)
	if time.Since(s.askedAt)-s.wait-l.roundTrip <= maxLateness {
		return true
	}
	l.metrics.late.Inc()
	l.roundTrip += time.Millisecond // The connection to the database may have become permanently slower.
	return false
}
