// Package pace makes sure that no request goes to the registry without a rate limit. It knows no
// database, so the API client can use it.
package pace

import (
	"context"

	"golang.org/x/time/rate"
)

// RegistryLimit is the registry's own limit, in requests a second for each participant.
const RegistryLimit = 50

// A Limiter spaces requests out. Its Wait returns when the caller may send one request.
type Limiter interface {
	Wait(ctx context.Context) error
}

// Local returns a limiter that knows only of its own callers' requests.
func Local(requestsPerSecond float64) Limiter {
	return rate.NewLimiter(rate.Limit(requestsPerSecond), 1)
}

type limiterKey struct{}

// With offers the limiter to the clients under ctx that have none of their own.
func With(ctx context.Context, limiter Limiter) context.Context {
	return context.WithValue(ctx, limiterKey{}, limiter)
}

// Default returns the limiter for a client that was given none. It uses the one that the request's
// context offers, and otherwise keeps just under the registry's limit by itself.
func Default() Limiter { return fallback{Local(RegistryLimit - 2)} } // A sign-in takes two requests.

type fallback struct{ local Limiter }

func (f fallback) Wait(ctx context.Context) error {
	if offered, ok := ctx.Value(limiterKey{}).(Limiter); ok {
		return offered.Wait(ctx)
	}
	return f.local.Wait(ctx)
}
