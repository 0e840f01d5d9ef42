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
func (d *Engine) Run(ctx context.Context, opts RunOptions) (batch.Result, error) {
	r, err := d.newRun(ctx, opts)
	if err != nil {
		return batch.Result{}, err
	}
	err = r.work(ctx, func(ctx context.Context, a *accountSession) error { return r.byAccount[a].watch(ctx) })
	result, _ := r.reportProgress()
	for _, part := range r.byAccount {
		if !part.done {
			err = cmp.Or(err, context.Cause(ctx))
		}
	}
	return result, err
}

// A run is a session that ends when the codes that were due at its start are done.
type run struct {
	*session
	RunOptions
	byAccount map[*accountSession]*accountRun
	total     int
	reporting sync.Mutex // held while Progress is called
}

func (d *Engine) newRun(ctx context.Context, opts RunOptions) (*run, error) {
	opts.Patience = cmp.Or(opts.Patience, 15*time.Minute)
	if err := d.prepare(ctx); err != nil {
		return nil, err
	}
	state, err := control.Read(ctx, d.pool)
	if err != nil {
		return nil, err
	}
	lanes := opts.lanes()
	r := &run{session: d.newSession(sessionOptions{lanes: lanes, grace: d.settings.Dispatcher.Grace}), RunOptions: opts, byAccount: map[*accountSession]*accountRun{}}
	for _, a := range r.parts {
		plan, err := planAt(ctx, d.pool, PlanOptions{Run: opts, Account: a.account.Name, Timezone: d.settings.Recheck.Timezone.Location}, state.Now)
		if err != nil {
			return nil, err
		}
		r.byAccount[a], r.total = &accountRun{accountSession: a, run: r, left: plan.backlogs}, r.total+plan.New+plan.Recheck
		if i := slices.Index(lanes, batch.Recheck); i >= 0 {
			if err := r.byAccount[a].openRecheck(ctx, plan.backlogs[i], plan.Recheck); err != nil {
				return nil, err
			}
		}
	}
	if opts.Limit > 0 {
		r.budget.limit, r.total = opts.Limit, min(r.total, opts.Limit)
	}
	return r, nil
}

// reportProgress returns the results so far, and whether they have reached the run's limit.
func (r *run) reportProgress() (result batch.Result, spent bool) {
	r.reporting.Lock()
	defer r.reporting.Unlock()
	result, spent = r.budget.total()
	if done := result.Checked() + result.Failed; r.Progress != nil {
		r.Progress(done, max(done, r.total))
	}
	return result, spent
}
