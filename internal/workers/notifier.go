package workers

import (
	"context"
	"time"

	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// notifyInterval is the least time between two notifications.
const notifyInterval = 20 * time.Millisecond

// notifier tells the processes that wait for answers that some were written. A batch's own
// transaction does not do so, because PostgreSQL commits those that notify one at a time.
type notifier struct {
	*Engine
	written wait.Signal // raised when a batch has been written
}

func newNotifier(d *Engine) *notifier { return &notifier{d, wait.NewSignal()} }

func (n *notifier) run(ctx context.Context) {
	for ok := true; ok; ok = wait.For(ctx, notifyInterval) {
		select {
		case <-n.written:
			_ = postgres.Notify(n.withShortTimeout(ctx), n.pool, postgres.Answers) // Those who wait also poll.
		case <-ctx.Done():
		}
	}
}
