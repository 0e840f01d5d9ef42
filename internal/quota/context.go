package quota

import "context"

// The limiter is called from inside the API client, so callers steer it through the context.

type rank int

const (
	ordinary rank = iota
	urgent
	probe
)

type rankKey struct{}

// Urgent marks the requests under ctx to go before the ordinary ones.
func Urgent(ctx context.Context) context.Context { return context.WithValue(ctx, rankKey{}, urgent) }

// Probing marks the requests under ctx to get slots even while the circuit breaker is open.
func Probing(ctx context.Context) context.Context { return context.WithValue(ctx, rankKey{}, probe) }

// An Observer is told what requests wait for. Each method returns the function to call when that wait is over.
type Observer interface {
	// Waiting spans a whole call of Wait.
	Waiting() (done func())
	// Reserving spans each round trip to the database within it.
	Reserving() (done func())
}

type observerKey struct{}

// WithObserver has o told of the requests under ctx.
func WithObserver(ctx context.Context, o Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, o)
}
