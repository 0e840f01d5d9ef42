package workers

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/batch"
	"sverka/internal/wait"
)

// unfreezer ends the transactions of processes that have stood still inside one for a whole
// lease. That frees their locks.
type unfreezer struct {
	*Engine
	// connection must be one that never waits for those locks.
	connection *pgxpool.Pool
}

func (u unfreezer) run(ctx context.Context) {
	queue := batch.NewQueue(u.connection, batch.Options{Lease: u.settings.Dispatcher.Lease})
	for ok := true; ok; ok = wait.For(ctx, u.renewalInterval()) {
		ended, err := queue.EndFrozen(u.withShortTimeout(ctx))
		u.logError(ctx, err)
		if ended > 0 {
			u.metrics.frozen.Add(float64(ended))
			u.log.Warn("ended transactions of a frozen process", "count", ended)
		}
	}
}
