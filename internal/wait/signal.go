package wait

import (
	"context"
	"time"
)

// A Signal wakes one goroutine: now, or when it next waits.
type Signal chan struct{}

// NewSignal returns a signal that is not raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never blocks. Raising a signal that is raised already does nothing.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Wait returns when the signal is raised or the time is up, and reports whether ctx is still alive.
func (s Signal) Wait(ctx context.Context, limit time.Duration) bool {
	select {
	case <-s:
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
