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
	reserveSlot  = sql.Query("reserve_slot")
	restoreQuota = sql.Query("restore_quota")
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

// slot is the outcome of one try to reserve a request slot.
type slot struct {
	reserved bool
	// wait is the time until the slot, or until the next try if none was reserved.
	wait      time.Duration
	askedAt   time.Time
	roundTrip time.Duration
}

// reserve tries to reserve a slot.
func (l *Limiter) reserve(ctx context.Context, priority Priority) (slot, error) {
	var (
		s                 slot
		isRefused, isLost bool
	)
	err := postgres.Send(ctx, l.pool, func(tx *postgres.Tx) {
		tx.Scan([]any{&isRefused, &s.reserved, &s.wait, &isLost}, reserveSlot, pgx.StrictNamedArgs{
			"account": l.account, "rate": l.Rate(), "urgent": priority != Ordinary, "probe": priority == Probe,
			"clock_slack": postgres.ClockSlack,
		})
		s.askedAt = time.Now()
	})
	switch {
	case err != nil:
		return slot{}, fmt.Errorf("reserve a request slot: %w", err)
	case isRefused:
		return slot{}, ErrBreakerOpen
	case isLost:
		return slot{}, l.restore(ctx)
	}
	s.roundTrip = time.Since(s.askedAt)
	return s, nil
}

func (l *Limiter) restore(ctx context.Context) error {
	err := postgres.Send(ctx, l.pool, func(tx *postgres.Tx) { tx.Queue(restoreQuota, l.account, postgres.ClockSlack) })
	if err != nil {
		return fmt.Errorf("restore the rate limiter: %w", err)
	}
	return nil
}

// deadline returns the last moment at which the slot can be used, and whether that is still to come.
// It counts from before the reservation, so it notices a delay anywhere since then.
func (l *Limiter) deadline(s slot) (sendBy time.Time, inTime bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.roundTrip = min(l.roundTrip, s.roundTrip)
	sendBy = s.askedAt.Add(l.roundTrip + s.wait + maxLateness)
	if time.Now().Before(sendBy) {
		return sendBy, true
	}
	l.metrics.late.Inc()
	l.roundTrip += time.Millisecond // The connection to the database may have become permanently slower.
	return sendBy, false
}
