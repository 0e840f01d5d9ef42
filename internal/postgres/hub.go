package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Hub passes the hints of one connection on to any number of waiters. The zero value is
// ready, and until Listen is called its waiters just poll.
type Hub struct {
	mu   sync.Mutex
	next map[Topic]chan struct{}
}

// Listen feeds the hub until ctx ends.
func (h *Hub) Listen(ctx context.Context, pool *pgxpool.Pool) { Listen(ctx, pool, h.pass) }

// pass wakes those who expect the hint.
func (h *Hub) pass(hint Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for expected, next := range h.next {
		if hint == expected || hint == Anything {
			close(next)
			delete(h.next, expected)
		}
	}
}

// Subscribe returns a function that waits for the next hint from now on, or at most for
// poll, and reports whether ctx is still alive. Call Expect before looking, and wait if
// there was nothing: a hint in between is then not lost.
func (h *Hub) Subscribe(hint Topic) (wait func(ctx context.Context, poll time.Duration) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.next == nil {
		h.next = map[Topic]chan struct{}{}
	}
	if h.next[hint] == nil {
		h.next[hint] = make(chan struct{})
	}
	next := h.next[hint]
	return func(ctx context.Context, poll time.Duration) bool {
		select {
		case <-next:
		case <-time.After(poll):
		case <-ctx.Done():
		}
		return ctx.Err() == nil
	}
}
