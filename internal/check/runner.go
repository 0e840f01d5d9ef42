package check

import (
	"context"
	"sync/atomic"
	"time"

	"sverka/internal/known"
	"sverka/internal/wait"
)

// runner runs one check until it is done.
type runner struct {
	*Checker
	check    *Check
	fresh    atomic.Pointer[known.Fresh]
	deadline deadline
	// askedAll is set once every line that waits has been queued.
	askedAll bool
	// isAwaiting is set if the last pass has ended while answers were still on their way.
	isAwaiting bool
}

func newRunner(c *Checker, check *Check) *runner {
	r := &runner{Checker: c, check: check}
	r.fresh.Store(new(check.fresh()))
	r.deadline = deadline{timeout: check.timeout, account: check.account, lastAnswerAt: time.Now()}
	return r
}

// run judges the lines that wait, opens the boxes one level, and repeats. A list with no boxes to
// open never reaches finish: the statement count_verdicts ends it with its last verdict.
func (r *runner) run(ctx context.Context) error {
	if r.check.Done() {
		return nil
	}
	for !r.check.Done() {
		if err := r.step(ctx); err != nil {
			return err
		}
	}
	r.metrics.observe(r.check)
	return nil
}

func (r *runner) step(ctx context.Context) error {
	if r.check.Counts.Total() < r.check.Lines {
		return r.judgePages(ctx)
	}
	r.askedAll = false
	if r.check.depth == beforeInput {
		return r.copyInput(ctx)
	}
	if added, err := r.openBoxes(ctx); added || err != nil {
		return err
	}
	return r.finish(ctx)
}

// judgePages goes once through the pages that have lines with no verdict, and reads the check again.
func (r *runner) judgePages(ctx context.Context) error {
	r.isAwaiting = false
	if err := r.judgePending(ctx); err != nil {
		return err
	}
	r.askedAll = true
	check, err := r.Read(ctx, r.check.ID)
	if err != nil {
		return err
	}
	r.check = check
	someAwaitRetry := check.Counts.Total() < check.Lines && !r.isAwaiting
	if someAwaitRetry && !wait.For(ctx, min(pollInterval, check.timeout)) {
		return ctx.Err()
	}
	return nil
}
