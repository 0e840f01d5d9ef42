package workers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/queue/bucket"
)

// An accountRun is one account's part of a call of Run. It ends when the codes that were due at its start are done.
type accountRun struct {
	daily    dailyRuns
	patience time.Duration
	interval time.Duration // between its looks at the progress
	queue    *batch.Queue
	claimer  *claimer
	settler  *settler // nil unless the run works on the lane new
	view     accountView
	// partsAnswered counts the progress that this process has made, but not yet written.
	partsAnswered func() int64
	progress      *runProgress
	faults        faultLog

	beganAt    time.Time // by the database's clock
	left       []batch.Backlog
	today      *control.Run // today's daily run, if this run is doing its work
	done       bool
	tries      int64 // the account's answers and failures in all processes, as counted at progressAt
	progressAt time.Time
}

// begin lets the workers take the codes that are due in the given state of the account, and returns their number.
func (r *accountRun) begin(ctx context.Context, opts RunOptions, state *control.AccountState) (due int, err error) {
	planned := PlanOptions{Run: opts, Account: r.daily.account, Timezone: r.daily.timetable.zone}
	plan, err := planAt(ctx, r.daily.pool, planned, state)
	if err != nil {
		return 0, err
	}
	r.beganAt = state.Now
	r.left = plan.backlogs
	if !slices.Contains(opts.lanes(), batch.Recheck) {
		return plan.New, nil
	}

	rechecks := planned.due(state)
	r.claimer.setDue(rechecks)
	if err := r.daily.retryErrors(ctx, rechecks.Since); err != nil {
		return 0, err
	}
	// A run that takes exactly the codes that are due today counts as today's daily run.
	if !opts.All && opts.Limit <= 0 {
		if err := r.joinDailyRun(ctx, rechecks.Since, state.Now, plan.Recheck); err != nil {
			return 0, err
		}
	}
	return plan.New + plan.Recheck, nil
}

// joinDailyRun takes over the day's open run. If there is none and some codes are due, it starts one.
// It leaves alone a run that takes later answers than since, for it would end that run too early.
func (r *accountRun) joinDailyRun(ctx context.Context, since, now time.Time, due int) error {
	pool := r.daily.pool
	if due > 0 {
		run := control.Run{Account: r.daily.account, Day: since, Deadline: now.Add(r.daily.timetable.window)}
		if err := run.Start(ctx, pool); err != nil {
			return err
		}
	}
	state, err := control.Read(ctx, pool)
	if err != nil {
		return err
	}
	open := state.Of(r.daily.account).OpenRun()
	if open == nil || open.Day.After(since) {
		return nil
	}
	r.today = open
	return open.SetDue(ctx, pool, due)
}

// watch returns when the account's part of the run is over, or ctx has ended.
func (r *accountRun) watch(ctx context.Context) error {
	r.progressAt = time.Now()
	for {
		databaseErr := r.update(ctx)
		r.faults.note(ctx, databaseErr)
		_, spent := r.progress.report()
		if spent || len(r.left) == 0 && (r.settler == nil || r.settler.isIdle()) {
			r.done = true
			return nil
		}
		state := r.view.state()
		if wasSetBack(r.beganAt, state.Now) {
			return errClockSetBack // Its own answers would be due again, without end.
		}
		for _, backlog := range r.left {
			if pause := state.Paused(string(backlog.Lane)); pause != nil && pause.Automatic {
				return errors.New(pause.String())
			}
		}
		if time.Since(r.progressAt) > r.patience {
			return fmt.Errorf("no progress for %s: %s", r.patience, r.blocker(state, databaseErr))
		}
		if !r.claimer.idle.Wait(ctx, r.interval) {
			return nil
		}
	}
}

// update drops the backlogs that are cleared, and notes whether any process has made progress.
func (r *accountRun) update(ctx context.Context) error {
	for i, backlog := range slices.Backward(r.left) {
		cleared, err := r.queue.Cleared(ctx, backlog)
		if err != nil {
			return err
		}
		if backlog.Lane == batch.Recheck && r.today != nil {
			if err := r.daily.recordProgress(ctx, r.today, cleared); err != nil {
				return err
			}
		}
		if cleared {
			r.left = slices.Delete(r.left, i, i+1)
		}
	}
	total, err := bucket.TotalOf(ctx, r.daily.pool, r.daily.account)
	if err != nil {
		return err
	}
	if tries := total.Tries + r.partsAnswered(); tries != r.tries {
		r.tries = tries
		r.progressAt = time.Now()
	}
	return nil
}

// blocker says what keeps the run from making progress.
func (r *accountRun) blocker(state *control.AccountState, databaseErr error) string {
	if databaseErr != nil {
		return databaseErr.Error()
	}
	for _, backlog := range r.left {
		if pause := state.Paused(string(backlog.Lane)); pause != nil {
			return pause.String() + " (`" + control.ResumeCommand(pause.Account) + "` ends that)"
		}
	}
	if state.Breaker.IsOpen() || state.Breaker.Failures > 0 {
		return state.Breaker.Cause
	}
	return "codes still wait for a reply, a retry or another process; raise --patience to wait longer"
}
