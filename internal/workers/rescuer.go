package workers

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/batch"
	"sverka/internal/wait"
)

// rescuer puts the codes of dead and frozen workers back in their queues, for all accounts. Each
// batch stores the end of its own lease, so this process's lease decides only how often it looks.
type rescuer struct {
	queue    *batch.Queue
	interval time.Duration
	wake     func() // wakes the idle workers
	rescued  prometheus.Counter
	faults   faultLog
	log      *slog.Logger
}

func (r rescuer) run(ctx context.Context) {
	for ctx.Err() == nil {
		rescued, err := r.queue.Rescue(ctx)
		r.faults.note(ctx, err)
		if rescued > 0 {
			r.rescued.Add(float64(rescued))
			r.log.Warn("rescued codes whose lease had run out", "codes", rescued)
			r.wake()
		}
		wait.For(ctx, r.interval)
	}
}
