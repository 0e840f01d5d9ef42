package quota

import (
	"context"
	"time"

	"sverka/internal/wait"
)

// Priority says which requests go first.
type Priority int

const (
	// Ordinary requests take the slots that are left.
	Ordinary Priority = iota
	// Urgent requests go before the ordinary ones.
	Urgent
	// Probe is like Urgent, and gets slots even while the circuit breaker is open.
	Probe
)

// An Observer is told what requests wait for. Each method returns the function to call when that wait is over.
type Observer interface {
	// Waiting spans a whole call of Wait.
	Waiting() (done func())
	// Reserving spans each round trip to the database within it.
	Reserving() (done func())
}

// Gate is where one caller's requests wait for the rate limiter. It is an api.Gate.
type Gate struct {
	Limiter  *Limiter
	Priority Priority
	// Observer may be nil.
	Observer Observer
}

// Wait returns at the moment when the caller may send one request, which must leave by the returned time.
func (g Gate) Wait(ctx context.Context) (sendBy time.Time, err error) {
	if g.Observer != nil {
		defer g.Observer.Waiting()()
	}
	l := g.Limiter
	began := time.Now()
	if g.Priority == Ordinary {
		select {
		case l.ordinary <- struct{}{}:
			defer func() { <-l.ordinary }()
		case <-ctx.Done():
			return time.Time{}, ctx.Err()
		}
	}
	for {
		s, err := g.reserve(ctx)
		if err != nil {
			return time.Time{}, err
		}
		if !wait.For(ctx, s.wait) {
			return time.Time{}, ctx.Err()
		}
		if !s.reserved {
			continue
		}
		if sendBy, inTime := l.deadline(s); inTime {
			l.metrics.used.Inc()
			l.metrics.waits[g.Priority].Observe(time.Since(began).Seconds())
			return sendBy, nil
		}
	}
}

func (g Gate) reserve(ctx context.Context) (slot, error) {
	if g.Observer != nil {
		defer g.Observer.Reserving()()
	}
	return g.Limiter.reserve(ctx, g.Priority)
}
