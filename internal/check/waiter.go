package check

import (
	"context"
	"slices"
	"sync/atomic"
)

// A Waiter is a caller who waits for a check and alone reads its result, through the Check that Submit returns. It then calls Close.
//
// No other node has to carry on such a check. So Submit itself waits for the registry's answers, and
// a list that is then done keeps its lines out of the database.
type Waiter struct {
	// StartWorkers is called before each request for answers. It returns once somebody works on urgent codes.
	StartWorkers func()
	// Progress is called from several goroutines, with the number of lines that have a verdict and the number of all lines.
	Progress func(done, total int)
}

// waitInIntake makes the intake get the answers that its lines lack. Only those that wait for a retry are left for the runner.
func (d *draft) waitInIntake() {
	var (
		r      = newRunner(d.Checker, &d.check)
		judged atomic.Int64
	)
	d.intake.afterJudging = func(ctx context.Context, items []*Item) error {
		for stale := range slices.Chunk(pendingOf(items), maxAsked) {
			d.req.Waiter.Progress(int(judged.Load()), d.intake.lines)
			d.req.Waiter.StartWorkers()
			if _, err := r.askAndJudge(ctx, stale, false); err != nil {
				return err
			}
		}
		d.req.Waiter.Progress(int(judged.Add(int64(len(items)-len(pendingOf(items))))), d.intake.lines)
		return nil
	}
}
