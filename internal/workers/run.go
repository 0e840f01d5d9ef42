package workers

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"sverka/batch"
	"sverka/internal/control"
)

const (
	defaultPatience = 15 * time.Minute
	// runProgressInterval is how often a run for a single account looks at its progress.
	runProgressInterval = 500 * time.Millisecond
)

// RunOptions say what one Run works on.
type RunOptions struct {
	// Lanes are both by default.
	Lanes []batch.Lane
	// All re-checks every code, due or not.
	All bool
	// Limit ends the run after so many codes; 0 is no limit.
	Limit int
	// Patience is how long the run waits while no process makes progress: 15 minutes by default.
	Patience time.Duration
	// Progress, if set, is told now and then how many codes are done, and of how many.
	Progress func(done, total int)
}

// lanes returns the lanes to work on, with the lane new first.
func (o RunOptions) lanes() []batch.Lane {
	return slices.DeleteFunc([]batch.Lane{batch.New, batch.Recheck}, func(lane batch.Lane) bool {
		return len(o.Lanes) > 0 && !slices.Contains(o.Lanes, lane)
	})
}

// Run works until every code that was due at its start is checked or in ERROR. It waits for its
// retries and for other processes' batches, but not for codes scheduled later. It fails at once
// on a refusal that waiting cannot fix.
//
// The result counts this call's own work, also after an error.
func (e *Engine) Run(ctx context.Context, opts RunOptions) (batch.Result, error) {
	if err := e.prepare(ctx); err != nil {
		return batch.Result{}, err
	}
	s := e.newSession(sessionOptions{lanes: opts.lanes(), grace: e.settings.grace})
	for _, a := range s.accounts {
		if _, err := a.mender.mend(ctx); err != nil {
			return batch.Result{}, err
		}
	}
	state, err := control.Read(ctx, e.pool)
	if err != nil {
		return batch.Result{}, err
	}
	s.budget.limit = max(0, opts.Limit)
	progress := &runProgress{budget: s.budget, tell: opts.Progress}

	runs := map[*accountSession]*accountRun{}
	for _, a := range s.accounts {
		runs[a] = &accountRun{
			daily:         e.dailyRunsOf(a.account.Name),
			patience:      cmp.Or(opts.Patience, defaultPatience),
			interval:      e.settings.lease.progressInterval(runProgressInterval, len(s.accounts)),
			queue:         a.queue,
			claimer:       a.claimer,
			view:          a.view,
			partsAnswered: a.registry.partsAnswered.Load,
			progress:      progress,
			faults:        e.faults,
		}
		if slices.Contains(opts.lanes(), batch.New) {
			runs[a].settler = a.settler
		}
		due, err := runs[a].begin(ctx, opts, state.Of(a.account.Name))
		if err != nil {
			return batch.Result{}, err
		}
		progress.total += due
	}
	if opts.Limit > 0 {
		progress.total = min(progress.total, opts.Limit)
	}

	err = s.work(ctx, func(ctx context.Context, a *accountSession) error { return runs[a].watch(ctx) })
	result, _ := progress.report()
	for _, run := range runs {
		if !run.done {
			return result, cmp.Or(err, context.Cause(ctx))
		}
	}
	return result, err
}

// runProgress tells a run's caller how far all its accounts have come.
type runProgress struct {
	budget *runBudget
	tell   func(done, total int) // may be nil
	total  int
	mu     sync.Mutex // held while tell is called
}

// report tells the caller of the results so far. It returns them, and whether they have reached the run's limit.
func (p *runProgress) report() (result batch.Result, spent bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	result, spent = p.budget.total()
	if p.tell != nil {
		done := result.Checked() + result.Failed
		p.tell(done, max(done, p.total))
	}
	return result, spent
}
