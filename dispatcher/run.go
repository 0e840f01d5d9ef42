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
	// Patience is how long the run waits while no process makes progress: 15 minutes.
	Patience time.Duration
	// Progress, if set, is told now and then how many codes are done, and of how many.
	Progress func(done, total int)
}

// Plan is the number of codes that are due, by lane.
type Plan struct {
	New     int `json:"new"`
	Recheck int `json:"recheck"`

	backlogs []batch.Backlog
}

// Plan counts what Run would check. It asks and writes nothing.
func (d *Dispatcher) Plan(ctx context.Context, opts RunOptions) (Plan, error) {
	state, err := control.Read(ctx, d.pool)
	if err != nil {
		return Plan{}, err
	}
	return d.plan(ctx, opts, state.Now, !state.HasDaemon())
}

// plan counts by the cadences that the codes have now, or by this process's own.
func (d *Dispatcher) plan(ctx context.Context, opts RunOptions, now time.Time, ownCadences bool) (plan Plan, err error) {
	due := batch.Due{Since: d.today(now)}
	if opts.All {
		due = batch.Due{Since: now, All: true}
	}
	if opts.takes(batch.New) {
		backlog := batch.Backlog{Lane: batch.New, At: now}
		plan.backlogs = append(plan.backlogs, backlog)
		if plan.New, err = d.queue.Count(ctx, backlog); err != nil {
			return plan, err
		}
	}
	if opts.takes(batch.Recheck) {
		backlog := batch.Backlog{Lane: batch.Recheck, At: now, Due: due}
		plan.backlogs = append(plan.backlogs, backlog)
		if ownCadences {
			plan.Recheck, err = d.queue.CountUnder(ctx, backlog, d.opts.Every)
		} else {
			plan.Recheck, err = d.queue.Count(ctx, backlog)
		}
		if err != nil {
			return plan, err
		}
		failed, err := queue.CountTransientErrors(ctx, d.pool, due.Since)
		plan.Recheck += failed
		return plan, err
	}
	return plan, nil
}

func (o RunOptions) takes(lane batch.Lane) bool {
	return len(o.Lanes) == 0 || slices.Contains(o.Lanes, lane)
}

// Run works until every code that was due at its start is checked or in ERROR. It waits
// for its retries and for other processes' batches, but not for codes scheduled later.
// It fails at once on a refusal that waiting cannot mend.
//
// The result counts this call's own work, also after an error.
func (d *Dispatcher) Run(ctx context.Context, opts RunOptions) (batch.Result, error) {
	opts.Patience = cmp.Or(opts.Patience, 15*time.Minute)
	now, err := d.prepareRun(ctx)
	if err != nil {
		return batch.Result{}, err
	}
	plan, err := d.plan(ctx, opts, now, false)
	if err != nil {
		return batch.Result{}, err
	}
	r := &run{shift: d.newShift(nil, false), opts: opts, left: plan.backlogs, total: plan.New + plan.Recheck}
	if opts.Limit > 0 {
		r.ledger.limit, r.total = opts.Limit, min(r.total, opts.Limit)
	}
	for _, backlog := range plan.backlogs {
		r.lanes = append(r.lanes, backlog.Lane)
		if backlog.Lane == batch.Recheck {
			if err := r.openRecheck(ctx, backlog, plan.Recheck); err != nil {
				return batch.Result{}, err
			}
		}
	}
	err = r.work(ctx, r.lead)
	result, _ := r.report()
	if !r.done {
		err = cmp.Or(err, context.Cause(ctx))
	}
	return result, err
}

// prepareRun makes the database agree with this process's settings, and returns its time.
// While a daemon is alive, the cadences stay as that has set them.
func (d *Dispatcher) prepareRun(ctx context.Context) (time.Time, error) {
	if err := d.bindHost(ctx); err != nil {
		return time.Time{}, err
	}
	state, err := control.Read(ctx, d.pool)
	if err != nil {
		return time.Time{}, err
	}
	if !state.HasDaemon() {
		err = d.queue.SetCadences(ctx, d.opts.Every)
	}
	return state.Now, err
}

// run is a shift with an end.
type run struct {
	*shift
	opts  RunOptions
	left  []batch.Backlog
	total int
	daily *control.Run // today's daily run, while this one works on it
	done  bool

	tries      int64 // of all processes, at progressAt
	progressAt time.Time
}

// openRecheck readies the recheck lane. Taking all that is due today makes it today's daily run.
func (r *run) openRecheck(ctx context.Context, backlog batch.Backlog, due int) error {
	r.due.Store(&backlog.Due)
	if _, err := queue.RetryTransientErrors(ctx, r.pool, backlog.Due.Since); err != nil {
		return err
	}
	if r.opts.All || r.opts.Limit > 0 {
		return nil
	}
	if due > 0 {
		daily := control.Run{Day: backlog.Due.Since, Deadline: backlog.At.Add(r.shift.opts.Window)}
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

// lead returns when the run is over.
func (r *run) lead(ctx context.Context) error {
	r.progressAt = time.Now()
	for ok := true; ok; ok = r.idle.wait(ctx, min(r.pulse(), 500*time.Millisecond)) {
		fault := r.review(ctx)
		r.complain(ctx, fault)
		if _, spent := r.report(); spent || len(r.left) == 0 {
			r.done = true
			return nil
		}
		state := r.state.Load()
		for _, backlog := range r.left {
			if pause := state.Paused(string(backlog.Lane)); pause != nil && pause.Automatic {
				return errors.New(pause.String())
			}
		}
		if time.Since(r.progressAt) > r.opts.Patience {
			return fmt.Errorf("no progress for %s: %s", r.opts.Patience, r.hindrance(state, fault))
		}
	}
	return nil
}

// review drops the backlogs that are cleared, and notes whether any process has made progress.
func (r *run) review(ctx context.Context) error {
	for i, backlog := range slices.Backward(r.left) {
		cleared, err := r.queue.Cleared(ctx, backlog)
		if err == nil && backlog.Lane == batch.Recheck && r.daily != nil {
			err = r.daily.RecordProgress(ctx, r.pool, r.shift.opts.Lease, cleared)
		}
		if err != nil {
			return err
		}
		if cleared {
			r.left = slices.Delete(r.left, i, i+1)
		}
	}
	total, err := bucket.Total(ctx, r.pool)
	if tries := total.Tries + r.narrowed.Load(); err == nil && tries != r.tries {
		r.tries, r.progressAt = tries, time.Now()
	}
	return err
}

func (r *run) report() (result batch.Result, spent bool) {
	result, spent = r.ledger.total()
	if done := result.Checked() + result.Failed; r.opts.Progress != nil {
		r.opts.Progress(done, max(done, r.total))
	}
	return result, spent
}

func (r *run) hindrance(state *control.State, fault error) string {
	if fault != nil {
		return fault.Error()
	}
	for _, backlog := range r.left {
		if pause := state.Paused(string(backlog.Lane)); pause != nil {
			return pause.String() + " (`sverka resume` ends that)"
		}
	}
	if state.Breaker.IsOpen() || state.Breaker.Strikes > 0 {
		return state.Breaker.Cause
	}
	return "codes still wait for a reply, a retry or another process; raise --patience to wait longer"
}
