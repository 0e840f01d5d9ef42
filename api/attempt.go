package api

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sverka/internal/httpclient"
)

var errTimedOut = errors.New("the request timed out")

// An attempt is one request on its way. It keeps the request within its slot of the rate limiter, and within its timeout.
type attempt struct {
	// ctx is the request's context, and caller is the context that it was made from.
	ctx, caller context.Context
	cancel      context.CancelCauseFunc
	gate        Gate
	timeout     time.Duration
	timer       *time.Timer

	mu     sync.Mutex
	slotAt time.Time
	sendBy time.Time
}

// begin waits for a slot. The caller then sends one request with the attempt's context, and calls end.
func (t *transport) begin(ctx context.Context, gate Gate) (*attempt, error) {
	a := &attempt{caller: ctx, gate: gate, timeout: t.timeout}
	if err := a.awaitSlot(ctx); err != nil {
		return nil, err
	}
	ctx, a.cancel = context.WithCancelCause(ctx)
	a.ctx = httpclient.BeforeSend(ctx, a.useSlot)
	a.timer = time.AfterFunc(a.timeout, func() { a.cancel(errTimedOut) })
	return a, nil
}

func (a *attempt) awaitSlot(ctx context.Context) (err error) {
	a.sendBy, err = a.gate.Wait(ctx)
	if err != nil {
		return fmt.Errorf("wait for the rate limiter: %w", err)
	}
	a.slotAt = time.Now()
	return nil
}

// useSlot runs right before the request leaves. If its slot has passed, it would arrive
// among the requests of later slots, and they would exceed the limit. So it waits for another.
func (a *attempt) useSlot() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for a.ctx.Err() == nil && !a.sendBy.IsZero() && time.Now().After(a.sendBy) {
		a.timer.Stop()
		if err := a.awaitSlot(a.ctx); err != nil {
			a.cancel(err)
		}
		a.restartTimeout()
	}
	a.sendBy = a.slotAt // net/http may repeat a request on another connection, and that needs a slot too.
	return a.ctx.Err()
}

func (a *attempt) restartTimeout() { a.timer.Reset(a.timeout) }

// end frees the attempt, and returns how long it has taken since its slot.
func (a *attempt) end() time.Duration {
	a.cancel(nil)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.timer.Stop()
	return time.Since(a.slotAt)
}

// failure explains why the request got no whole reply.
func (a *attempt) failure(resp response, err error) error {
	cause := context.Cause(a.ctx)
	switch {
	case a.caller.Err() != nil:
		return fmt.Errorf("ask the registry: %w", a.caller.Err())
	case errors.Is(cause, errTimedOut):
		return resp.fail(TimedOut, fmt.Sprintf("the registry did not answer in %s: raise api.timeout if this lasts", a.timeout))
	case cause != nil:
		return cause // It is the gate's.
	default:
		return resp.networkError(err)
	}
}
