package workers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// notifyInterval is the least time between two notifications.
const notifyInterval = 20 * time.Millisecond

// notifier tells the processes that wait for answers that some were written. A batch's own
// transaction does not do so, because PostgreSQL commits those that notify one at a time.
type notifier struct {
	pool    *pgxpool.Pool
	lease   lease
	written wait.Signal // raised when a batch has been written
}

func (n notifier) run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-n.written:
			// If this fails, those who wait notice the answers when they next poll.
			_ = postgres.Notify(n.lease.withShortTimeout(ctx), n.pool, postgres.Answers)
			wait.For(ctx, notifyInterval)
		case <-ctx.Done():
		}
	}
}
