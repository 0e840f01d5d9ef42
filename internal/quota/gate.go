// Package quota decides, for all processes together, when a request may go to the
// registry: in evenly spaced turns, and not at all while the breaker is open.
package quota

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	bookTurn    = sql.Query("book_turn")
	readTurn    = sql.Query("read_turn")
	refillQuota = sql.Query("refill_quota")
)

// A turn taken later than this would crowd the next ones: the 2% that the spacing
// leaves to spare is 20 ms of every second.
const latest = 15 * time.Millisecond

// ErrBreakerOpen is Wait's answer while the registry is taken to be down.
var ErrBreakerOpen = errors.New("the registry is not being asked until a probe finds it working")

type rank int

const (
	ordinary rank = iota
	urgent
	probe
)

type rankKey struct{}

// Urgent marks the requests under ctx to go before the ordinary ones.
func Urgent(ctx context.Context) context.Context { return context.WithValue(ctx, rankKey{}, urgent) }

// Probing marks the requests under ctx to get their turns while the breaker is open too.
func Probing(ctx context.Context) context.Context { return context.WithValue(ctx, rankKey{}, probe) }

// A Observer is told what requests wait for. Each method returns the one to call afterwards.
type Observer interface {
	// Waiting spans a whole Wait.
	Waiting() (done func())
	// Booking spans each round trip to the database within it.
	Booking() (done func())
}

type watcherKey struct{}

// WithObserver has w told of the requests under ctx.
func WithObserver(ctx context.Context, w Observer) context.Context {
	return context.WithValue(ctx, watcherKey{}, w)
}

// Limiter grants turns.
type Limiter struct {
	pool *pgxpool.Pool
	rate float64
	// line lets one ordinary request at a time wait at the database, so an urgent one
	// has no queue in front of it.
	line    chan struct{}
	metrics metrics

	mu        sync.Mutex
	roundTrip time.Duration // the shortest lately; it delays every turn alike
}

// NewLimiter returns a gate that keeps to requestsPerSecond, or to a live node's lower limit.
func NewLimiter(pool *pgxpool.Pool, requestsPerSecond float64) *Limiter {
	return &Limiter{pool: pool, rate: requestsPerSecond, line: make(chan struct{}, 1), metrics: newMetrics(nil), roundTrip: time.Hour}
}

// Wait returns at the moment when the caller may send one request.
func (g *Limiter) Wait(ctx context.Context) error {
	if w, ok := ctx.Value(watcherKey{}).(Observer); ok {
		defer w.Waiting()()
	}
	began := time.Now()
	rank, _ := ctx.Value(rankKey{}).(rank)
	if rank == ordinary {
		select {
		case g.line <- struct{}{}:
			defer func() { <-g.line }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for {
		t, err := g.book(ctx, rank)
		if err != nil {
			return err
		}
		if !wait.For(ctx, t.wait) {
			return ctx.Err()
		}
		if t.booked && g.inTime(t) {
			g.metrics.used.Inc()
			g.metrics.waits[rank].Observe(time.Since(began).Seconds())
			return nil
		}
	}
}

// turn is the last one given out, perhaps to someone else.
type turn struct {
	booked    bool
	wait      time.Duration
	askedAt   time.Time
	roundTrip time.Duration
}

func (g *Limiter) book(ctx context.Context, rank rank) (turn, error) {
	if w, ok := ctx.Value(watcherKey{}).(Observer); ok {
		defer w.Booking()()
	}
	var (
		askedAt time.Time
		booked  int
		until   *time.Duration
		open    bool
	)
	err := postgres.Send(ctx, g.pool, func(tx *postgres.Tx) {
		tx.Count(&booked, bookTurn, g.rate, rank >= urgent, rank == probe)
		tx.Scan([]any{&until, &open}, readTurn)
		askedAt = time.Now()
	})
	if err == nil && until == nil {
		until = new(time.Duration)
		err = postgres.Send(ctx, g.pool, func(tx *postgres.Tx) { tx.Queue(refillQuota) })
	}
	switch {
	case err != nil:
		return turn{}, fmt.Errorf("book a turn: %w", err)
	case open && rank != probe:
		return turn{}, ErrBreakerOpen
	}
	return turn{booked: booked > 0, wait: *until, askedAt: askedAt, roundTrip: time.Since(askedAt)}, nil
}

// inTime counts from before the booking, so a stall anywhere since then shows.
func (g *Limiter) inTime(t turn) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.roundTrip = min(g.roundTrip, t.roundTrip)
	if time.Since(t.askedAt)-t.wait-g.roundTrip <= latest {
		return true
	}
	g.metrics.late.Inc()
	g.roundTrip += time.Millisecond // The database may have moved further away.
	return false
}
