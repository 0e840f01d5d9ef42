package quota

import "context"

// The limiter is called from inside the API client, so callers pass it options through the context.

type priority int

const (
	ordinary priority = iota
	urgent
	probe
)

type priorityKey struct{}

// Urgent marks the requests under ctx to go before the ordinary ones.
func Urgent(ctx context.Context) context.Context {
	return context.WithValue(ctx, priorityKey{}, urgent)
}

// Probing marks the requests under ctx to get slots even while the circuit breaker is open.
func Probing(ctx context.Context) context.Context {
	return context.WithValue(ctx, priorityKey{}, probe)
}

// An Observer is told what requests wait for. Each method returns the function to call when that wait is over.
type Observer interface {
	// Waiting spans a whole call of Wait.
	Waiting() (done func())
	// Reserving spans each round trip to the database within it.
	Reserving() (done func())
}

type observerKey struct{}

// WithObserver returns a context whose requests report their waits to o.
func WithObserver(ctx context.Context, o Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, o)
}
