package workers

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/queue"
	"sverka/internal/wait"
)

// waker wakes the idle workers of the accounts that have waiting codes. It polls for all accounts
// with one statement, so that many idle accounts cost no more than one. A single account polls for itself.
type waker struct {
	pool     *pgxpool.Pool
	claimers map[string]*claimer // by account
	queued   wait.Signal
	faults   faultLog
}

func (w *waker) polls() bool { return len(w.claimers) > 1 }

// codesQueued is called when some account may have new work.
func (w *waker) codesQueued() {
	if w.polls() {
		w.queued.Raise()
		return
	}
	for _, c := range w.claimers {
		c.wakeWorkers()
	}
}

func (w *waker) run(ctx context.Context) {
	for w.polls() && w.queued.Wait(ctx, maxPoll) {
		waiting, err := queue.AccountsWithWaiting(ctx, w.pool)
		w.faults.note(ctx, err)
		for _, account := range waiting {
			if c := w.claimers[account]; c != nil {
				c.wakeWorkers()
			}
		}
	}
}
