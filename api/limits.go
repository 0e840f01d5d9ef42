package api

import (
	"context"
	"time"

	"golang.org/x/time/rate"
)

// RateLimit is the registry's own limit, in requests a second for each participant.
const RateLimit = 50

// Gate is a rate limiter.
type Gate interface {
	// Wait returns when one request may be sent. If the request has not left by the returned time,
	// as when it needs a new connection, it waits again. The zero time sets no such limit.
	Wait(ctx context.Context) (sendBy time.Time, err error)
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
func ownLimits() Limits { return Limits{Gate: LocalGate(RateLimit - 2)} }

// LocalGate returns a gate that knows only of its own requests.
func LocalGate(requestsPerSecond float64) Gate {
	return localGate{rate.NewLimiter(rate.Limit(requestsPerSecond), 1)}
}

type localGate struct{ limiter *rate.Limiter }

// Wait lets a request be late by half of what ownLimits leave to spare in a second.
func (g localGate) Wait(ctx context.Context) (sendBy time.Time, err error) {
	err = g.limiter.Wait(ctx)
	return time.Now().Add(time.Second / RateLimit), err
}

// With returns a client that keeps to these limits in place of c's. It shares c's connections and tokens.
func (c *Client) With(limits Limits) *Client {
	derived := *c
	derived.limits = limits
	return &derived
}
