package check

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/internal/known"
	"sverka/internal/wait"
)

// parallelWindows lets one window be read or stored while the other is judged, or waits for its answers.
const parallelWindows = 2

// runner runs one check until it is done, by windows of pages. So a long check takes little memory.
type runner struct {
	*Checker
	check    *Check
	fresh    atomic.Pointer[known.Fresh]
	deadline deadline
	// askedAll is set once every line that waits has been queued.
	askedAll bool
	// asking is held by the window whose codes are in the queue. So a short check waits behind at most one window of a long one.
	asking sync.Mutex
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
	group, working := errgroup.WithContext(ctx)
	var nextPage atomic.Int64
	for range min(parallelWindows, 1+r.check.pages/windowSize) {
		group.Go(func() error {
			for {
				from := int(nextPage.Add(windowSize)) - windowSize
				if from >= r.check.pages {
					return nil
				}
				if err := r.judgeWindow(working, from); err != nil {
					return err
				}
			}
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	r.askedAll = true
	check, err := r.Read(ctx, r.check.ID)
	if err != nil {
		return err
	}
	r.check = check
	someAwaitRetry := check.Counts.Total() < check.Lines
	if someAwaitRetry && !wait.For(ctx, min(pollInterval, check.timeout)) {
		return ctx.Err()
	}
	return nil
}
