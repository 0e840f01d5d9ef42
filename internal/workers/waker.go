package workers

import (
	"context"
	"slices"

	"sverka/internal/queue"
	"sverka/internal/wait"
)

// waker wakes the idle workers of the accounts that have waiting codes. It polls for all accounts
// with one statement, so that many idle accounts cost no more than one. A single account polls for itself.
type waker struct {
	*session
	queued wait.Signal
}

func newWaker(s *session) *waker { return &waker{s, wait.NewSignal()} }

func (w *waker) isUsed() bool { return len(w.parts) > 1 }

// codesQueued is called when some account may have new work.
func (w *waker) codesQueued() {
	if w.isUsed() {
		w.queued.Raise()
	} else {
		w.parts[0].claimer.wakeWorkers()
	}
}

func (w *waker) run(ctx context.Context) {
	for w.isUsed() && w.queued.Wait(ctx, maxPoll) {
		waiting, err := queue.AccountsWithWaiting(ctx, w.pool)
		w.logError(ctx, err)
		for _, a := range w.parts {
			if slices.Contains(waiting, a.account.Name) {
				a.claimer.wakeWorkers()
			}
		}
	}
}
