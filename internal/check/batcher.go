package check

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/queue"
)

// enqueueBatcher queues the codes of many checks together. Queueing the codes of one check locks
// most buckets, so checks cannot do it in parallel. One call for all of them takes about as long as a call for one.
type enqueueBatcher struct {
	nextMu sync.Mutex // guards next, the batch that callers add their codes to
	next   *enqueueBatch
	sendMu sync.Mutex // held while a batch is sent
}

type enqueueBatch struct {
	requests map[string]queue.UrgentRequest
	sent     bool
	err      error
}

// enqueue returns once the codes are queued, by this caller or by another.
func (b *enqueueBatcher) enqueue(ctx context.Context, pool *pgxpool.Pool, codes []string, request queue.UrgentRequest) error {
	b.nextMu.Lock()
	if b.next == nil {
		b.next = &enqueueBatch{requests: map[string]queue.UrgentRequest{}}
	}
	batch := b.next
	for _, code := range codes {
		merged := request
		if other, ok := batch.requests[code]; ok {
			if other.FreshAfter.After(request.FreshAfter) {
				merged = other
			}
			merged.NoTrack = other.NoTrack && request.NoTrack
		}
		batch.requests[code] = merged
	}
	b.nextMu.Unlock()

	b.sendMu.Lock()
	defer b.sendMu.Unlock()
	if !batch.sent {
		b.nextMu.Lock()
		b.next = nil
		b.nextMu.Unlock()
		batch.sent, batch.err = true, queue.EnqueueUrgent(ctx, pool, batch.requests)
	}
	return batch.err
}
