package check

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/queue"
)

// convoy queues the codes of many checks in one go. Scattered codes lock most buckets, so
// checks would otherwise go one at a time, each at nearly the cost of all.
type convoy struct {
	boarding sync.Mutex
	next     *trip
	moving   sync.Mutex
}

type trip struct {
	needs map[string]queue.UrgentRequest
	made  bool
	err   error
}

// hurry returns once the codes are queued, by this caller or by another.
func (c *convoy) hurry(ctx context.Context, pool *pgxpool.Pool, codes []string, need queue.UrgentRequest) error {
	c.boarding.Lock()
	if c.next == nil {
		c.next = &trip{needs: map[string]queue.UrgentRequest{}}
	}
	t := c.next
	for _, code := range codes {
		if need.FreshAfter.After(t.needs[code].FreshAfter) {
			t.needs[code] = need
		}
	}
	c.boarding.Unlock()

	c.moving.Lock()
	defer c.moving.Unlock()
	if !t.made {
		c.boarding.Lock()
		c.next = nil
		c.boarding.Unlock()
		t.made, t.err = true, queue.EnqueueUrgent(ctx, pool, t.needs)
	}
	return t.err
}
