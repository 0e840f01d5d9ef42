package workers

import (
	"context"

	"sverka/internal/wait"
)

// rescuer puts the codes of dead and frozen workers back in their queues, once their lease has run out.
type rescuer struct {
	*Engine
	waker *waker
}

func (r rescuer) run(ctx context.Context) {
	for ok := true; ok; ok = wait.For(ctx, r.renewalInterval()) {
		rescued, err := r.anyQueue().Rescue(ctx)
		r.logError(ctx, err)
		if rescued > 0 {
			r.metrics.rescued.Add(float64(rescued))
			r.log.Warn("rescued codes whose lease had run out", "codes", rescued)
			r.waker.codesQueued()
		}
	}
}
