package api

import (
	"context"
	"fmt"

	"golang.org/x/time/rate"
)

// RateLimit is the registry's own limit, in requests a second for each participant.
const RateLimit = 50

// Gate is a rate limiter. Wait is called right before every request, and returns when it may be sent.
type Gate interface {
	Wait(ctx context.Context) error
}

// Memory limits how many bytes of replies a process holds at once.
type Memory interface {
	// Take accounts for n more bytes of a reply, and reports whether they fit.
	Take(n int64) bool
	// Await accounts for n more bytes of a reply that cannot be made smaller. It waits until they fit.
	Await(ctx context.Context, n int64) error
}

// Limits are what a client's requests keep to.
type Limits struct {
	// Gate is required. The requests that get a token pass it too.
	Gate Gate
	// Memory may be nil. Then only the size of each single reply is limited.
	Memory Memory
}

// ownLimits keep a client just under the registry's limit, as long as nothing else asks for the same participant.
func ownLimits() Limits { return Limits{Gate: rate.NewLimiter(RateLimit-2, 1)} }

// With returns a client that keeps to these limits in place of c's. It shares c's connections and tokens.
func (c *Client) With(limits Limits) *Client {
	derived := *c
	derived.limits = limits
	return &derived
}

func awaitSlot(ctx context.Context, gate Gate) error {
	if err := gate.Wait(ctx); err != nil {
		return fmt.Errorf("wait for the rate limiter: %w", err)
	}
	return nil
}
