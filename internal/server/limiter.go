package server

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

const (
	// So many uploads and reports are worked on at once. Each may take tens of megabytes, and a core.
	maxUploads = 4
	maxReports = 2

	// So many more requests may wait for a slot, and for so long.
	maxQueued      = 32
	maxQueueTime   = 30 * time.Second
	busyRetryAfter = 5 * time.Second
)

// limiter lets a few heavy requests work at once, and queues some more for a short time.
type limiter struct {
	what     string
	slots    chan struct{}
	admitted atomic.Int32 // the requests that have a slot or wait for one
}

func newLimiter(what string, atOnce int) *limiter {
	return &limiter{what: what, slots: make(chan struct{}, atOnce)}
}

// acquire waits for a slot, or returns a 429. Calling release again does nothing.
func (l *limiter) acquire(ctx context.Context) (release func(), err error) {
	if int(l.admitted.Add(1)) <= cap(l.slots)+maxQueued {
		select {
		case l.slots <- struct{}{}:
			return sync.OnceFunc(func() {
				<-l.slots
				l.admitted.Add(-1)
			}), nil
		case <-time.After(maxQueueTime):
		case <-ctx.Done():
		}
	}
	l.admitted.Add(-1)
	return nil, retryAfter(busyRetryAfter, huma.Error429TooManyRequests(fmt.Sprintf(
		"the server is busy with other %s, and works on %d at once: try again in a few seconds", l.what, cap(l.slots))))
}
