package workers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/control"
	"sverka/internal/queue"
)

// A timetable says when daily runs start, and by when they should end.
type timetable struct {
	schedule *calendar.Schedule // nil for no scheduled runs
	zone     *time.Location
	window   time.Duration
}

// dueRun returns the run for the latest time of the schedule that has had none, if there is such a time.
// That may be this second, or a time that passed while every node was down or today's earlier run was open.
func (t timetable) dueRun(state *control.AccountState) (_ control.Run, isDue bool) {
	today := calendar.DayOf(state.Now.In(t.zone))
	if open := state.OpenRun(); open != nil && !open.Day.Before(today) {
		return control.Run{}, false
	}
	after := t.schedule.Start(today)
	if state.LastScheduled != nil {
		after = state.LastScheduled.In(t.zone)
	}
	at := t.schedule.Latest(after, state.Now)
	if at.IsZero() {
		return control.Run{}, false
	}
	run := control.Run{Account: state.Name, ScheduledFor: &at, Day: today, Deadline: at.Add(t.window)}
	if at.After(today) && t.schedule.FiresSeveralTimesOn(at) {
		run.Day = at // The answers of today's earlier runs are due again.
	}
	if state.LastScheduled == nil {
		run.Deadline = state.Now.Add(t.window) // The first run of a new schedule is not late.
	}
	return run, true
}

// dailyRuns has what both Serve and Run need to work on one account's daily runs.
type dailyRuns struct {
	pool      *pgxpool.Pool
	account   string
	timetable timetable
	lease     lease
}

// retryErrors queues the codes in ERROR that have not been tried since the given time.
func (d dailyRuns) retryErrors(ctx context.Context, since time.Time) error {
	_, err := queue.RetryTransientErrors(ctx, d.pool, d.account, since)
	return err
}

// recordProgress updates the run's counts, and ends it if it is complete. If no node has done so for a
// whole lease, that time counts as an outage.
func (d dailyRuns) recordProgress(ctx context.Context, run *control.Run, complete bool) error {
	return run.RecordProgress(ctx, d.pool, time.Duration(d.lease), complete)
}
