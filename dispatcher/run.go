package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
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

// Run works until every code that was due at its start is checked or in ERROR. It waits for its
// retries and for other processes' batches, but not for codes scheduled later. It fails at once
// on a refusal that waiting cannot fix. While a daemon is alive, Options.Every is not applied.
//
// The result counts this call's own work, also after an error.
func (d *Dispatcher) Run(ctx context.Context, opts RunOptions) (batch.Result, error) {
	r, err := d.newRun(ctx, opts)
	if err != nil {
		return batch.Result{}, err
	}
	err = r.work(ctx, r.watch)
	result, _ := r.reportProgress()
	if !r.done {
		err = cmp.Or(err, context.Cause(ctx))
	}
	return result, err
}

// A run is a session that ends when the codes that were due at its start are done.
type run struct {
	*session
	opts  RunOptions
	left  []batch.Backlog
	total int
	daily *control.Run // today's daily run, if this run is doing its work
	done  bool

	tries      int64 // answers and failures of all processes, as counted at progressAt
	progressAt time.Time
}

func (d *Dispatcher) newRun(ctx context.Context, opts RunOptions) (*run, error) {
	opts.Patience = cmp.Or(opts.Patience, 15*time.Minute)
	if err := d.bindHost(ctx); err != nil {
		return nil, err
	}
	state, err := control.Read(ctx, d.pool)
	if err == nil && !state.HasDaemon() {
		err = d.queue.SetCadences(ctx, d.settings.Recheck.Every)
	}
	if err != nil {
		return nil, err
	}
	plan, err := d.plan(ctx, opts, state.Now, d.queue.Count)
	if err != nil {
		return nil, err
	}

	var lanes []batch.Lane
	for _, backlog := range plan.backlogs {
		lanes = append(lanes, backlog.Lane)
	}
	r := &run{
		session: d.newSession(sessionOptions{lanes: lanes, grace: d.settings.Dispatcher.Grace}),
		opts:    opts, left: plan.backlogs, total: plan.New + plan.Recheck,
	}
	if opts.Limit > 0 {
		r.claimer.budget.limit, r.total = opts.Limit, min(r.total, opts.Limit)
	}
	if i := slices.Index(lanes, batch.Recheck); i >= 0 {
		err = r.openRecheck(ctx, plan.backlogs[i], plan.Recheck)
	}
	return r, err
}

// openRecheck lets the workers take the known codes that are due. A run that takes exactly those
// that are due today counts as today's daily run.
func (r *run) openRecheck(ctx context.Context, backlog batch.Backlog, due int) error {
	r.claimer.setDue(backlog.Due)
	if _, err := queue.RetryTransientErrors(ctx, r.pool, backlog.Due.Since); err != nil {
		return err
	}
	if r.opts.All || r.opts.Limit > 0 {
		return nil
	}
	if due > 0 {
		daily := control.Run{Day: backlog.Due.Since, Deadline: backlog.At.Add(r.settings.Recheck.Window)}
		if err := daily.Start(ctx, r.pool); err != nil {
			return err
		}
	}
	state, err := control.Read(ctx, r.pool)
	if err != nil {
		return err
	}
	if open := state.OpenRun(); open != nil && !open.Day.After(backlog.Due.Since) {
		r.daily = open
		return open.SetDue(ctx, r.pool, due)
	}
	return nil
}

// watch returns when the run is over.
func (r *run) watch(ctx context.Context) error {
	r.progressAt = time.Now()
	for ok := true; ok; ok = r.claimer.idle.Wait(ctx, min(r.heartbeatInterval(), 500*time.Millisecond)) {
		err := r.update(ctx)
		r.logError(ctx, err)
		if _, spent := r.reportProgress(); spent || len(r.left) == 0 {
			r.done = true
			return nil
		}
		state := r.heartbeat.state()
		for _, backlog := range r.left {
			if pause := state.Paused(string(backlog.Lane)); pause != nil && pause.Automatic {
				return errors.New(pause.String())
			}
		}
		if time.Since(r.progressAt) > r.opts.Patience {
			return fmt.Errorf("no progress for %s: %s", r.opts.Patience, r.blocker(state, err))
		}
	}
	return nil
}

// update drops the backlogs that are cleared, and notes whether any process has made progress.
func (r *run) update(ctx context.Context) error {
	for i, backlog := range slices.Backward(r.left) {
		cleared, err := r.queue.Cleared(ctx, backlog)
		if err == nil && backlog.Lane == batch.Recheck && r.daily != nil {
			err = r.daily.RecordProgress(ctx, r.pool, r.settings.Dispatcher.Lease, cleared)
		}
		if err != nil {
			return err
		}
		if cleared {
			r.left = slices.Delete(r.left, i, i+1)
		}
	}
	total, err := bucket.Total(ctx, r.pool)
	if tries := total.Tries + r.registry.partsAnswered.Load(); err == nil && tries != r.tries {
		r.tries, r.progressAt = tries, time.Now()
	}
	return err
}

// reportProgress returns the results so far, and whether they have reached the run's limit.
func (r *run) reportProgress() (result batch.Result, spent bool) {
	result, spent = r.claimer.budget.total()
	if done := result.Checked() + result.Failed; r.opts.Progress != nil {
		r.opts.Progress(done, max(done, r.total))
	}
	return result, spent
}

// blocker says what keeps the run from making progress.
func (r *run) blocker(state *control.State, databaseErr error) string {
	if databaseErr != nil {
		return databaseErr.Error()
	}
	for _, backlog := range r.left {
		if pause := state.Paused(string(backlog.Lane)); pause != nil {
			return pause.String() + " (`sverka resume` ends that)"
		}
	}
	if state.Breaker.IsOpen() || state.Breaker.Failures > 0 {
		return state.Breaker.Cause
	}
	return "codes still wait for a reply, a retry or another process; raise --patience to wait longer"
}
