package workers

import (
	"context"
	"sync"

	"sverka/batch"
	"sverka/internal/control"
)

// inFlight holds the batches that the registry is being asked about, so that a pause can cancel their requests.
type inFlight struct {
	mu      sync.Mutex
	cancels map[*batch.Batch]context.CancelFunc
}

// add returns the context for a batch's requests, and the function to call when they are over.
func (f *inFlight) add(ctx context.Context, b *batch.Batch) (_ context.Context, remove func()) {
	ctx, cancel := context.WithCancel(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cancels == nil {
		f.cancels = map[*batch.Batch]context.CancelFunc{}
	}
	f.cancels[b] = cancel
	return ctx, func() {
		cancel()
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.cancels, b)
	}
}

// cancelPaused cancels the requests for codes of a paused lane, so that their batches are released.
func (f *inFlight) cancelPaused(now *control.AccountState) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, pause := range now.Pauses {
		for b, cancel := range f.cancels {
			if b.Holds(batch.Lane(pause.Lane)) {
				cancel()
			}
		}
	}
}
