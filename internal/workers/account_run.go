package workers

import (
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

// An accountRun is one account's part of a run.
type accountRun struct {
	*accountSession
	run   *run
	left  []batch.Backlog
	daily *control.Run // today's daily run, if this run is doing its work
	done  bool

	tries      int64 // the account's answers and failures in all processes, as counted at progressAt
	progressAt time.Time
}

// openRecheck lets the workers take the known codes that are due. A run that takes exactly those
// that are due today counts as today's daily run.
func (r *accountRun) openRecheck(ctx context.Context, backlog batch.Backlog, due int) error {
	r.claimer.setDue(backlog.Due)
	if _, err := queue.RetryTransientErrors(ctx, r.pool, r.account.Name, backlog.Due.Since); err != nil {
		return err
	}
	if r.run.All || r.run.Limit > 0 {
		return nil
	}
	if due > 0 {
		daily := control.Run{Account: r.account.Name, Day: backlog.Due.Since, Deadline: backlog.At.Add(r.settings.Recheck.Window)}
		if err := daily.Start(ctx, r.pool); err != nil {
			return err
		}
	}
	state, err := control.Read(ctx, r.pool)
	if err != nil {
		return err
	}
	if open := state.Of(r.account.Name).OpenRun(); open != nil && !open.Day.After(backlog.Due.Since) {
		r.daily = open
		return open.SetDue(ctx, r.pool, due)
	}
	return nil
}

// watch returns when the account's part of the run is over.
func (r *accountRun) watch(ctx context.Context) error {
	r.progressAt = time.Now()
	for ok := true; ok; ok = r.claimer.idle.Wait(ctx, r.progressInterval(500*time.Millisecond)) {
		err := r.update(ctx)
		r.logError(ctx, err)
		if _, spent := r.run.reportProgress(); spent || len(r.left) == 0 {
			r.done = true
			return nil
		}
		state := r.state()
		for _, backlog := range r.left {
			if pause := state.Paused(string(backlog.Lane)); pause != nil && pause.Automatic {
				return errors.New(pause.String())
			}
		}
		if time.Since(r.progressAt) > r.run.Patience {
			return fmt.Errorf("no progress for %s: %s", r.run.Patience, r.blocker(state, err))
		}
	}
	return nil
}

// update drops the backlogs that are cleared, and notes whether any process has made progress.
func (r *accountRun) update(ctx context.Context) error {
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
	total, err := bucket.TotalOf(ctx, r.pool, r.account.Name)
	if tries := total.Tries + r.registry.partsAnswered.Load(); err == nil && tries != r.tries {
		r.tries, r.progressAt = tries, time.Now()
	}
	return err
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
