package wait

import (
	"context"
	"sync"
)

// Go runs each loop in a goroutine of its own, until ctx ends or stop is called. Stop waits for them to return.
func Go(ctx context.Context, loops ...func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for _, loop := range loops {
		running.Go(func() { loop(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}
