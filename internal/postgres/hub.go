package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Hub passes the notifications of one connection on to any number of subscribers. The zero
// value is ready to use. Until Listen is called, subscribers only poll.
type Hub struct {
	mu   sync.Mutex
	next map[Topic]chan struct{}
}

// Listen feeds the hub until ctx ends.
func (h *Hub) Listen(ctx context.Context, pool *pgxpool.Pool) { Listen(ctx, pool, h.wake) }

// wake wakes the subscribers of a topic.
func (h *Hub) wake(topic Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for subscribed, next := range h.next {
		if topic == subscribed || topic == Anything {
			close(next)
			delete(h.next, subscribed)
		}
	}
}

// Subscribe returns a function that waits for the topic's next notification, or at most for
// poll, and reports whether ctx is still alive. Subscribe first, then read the database, and
// wait if there was nothing. A notification in between is then not lost.
func (h *Hub) Subscribe(topic Topic) (wait func(ctx context.Context, poll time.Duration) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.next == nil {
		h.next = map[Topic]chan struct{}{}
	}
	if h.next[topic] == nil {
		h.next[topic] = make(chan struct{})
	}
	next := h.next[topic]
	return func(ctx context.Context, poll time.Duration) bool {
		select {
		case <-next:
		case <-time.After(poll):
		case <-ctx.Done():
		}
		return ctx.Err() == nil
	}
}
