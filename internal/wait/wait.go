// Package wait has the pauses that end early with their context.
package wait

import (
	"context"
	"sync"
	"time"
)

// For pauses, and reports whether ctx is still alive.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Every calls do after each interval, until the returned function is called. That
// waits for a call that is under way.
func Every(interval time.Duration, do func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var loop sync.WaitGroup
	loop.Go(func() {
		for For(ctx, interval) {
			do()
		}
	})
	return func() {
		cancel()
		loop.Wait()
	}
}
