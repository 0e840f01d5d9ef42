package workers

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/wait"
)

var errClockSetBack = errors.New("the database's clock was set back during the run: start it again")

// wasSetBack reports whether a reading of the database's clock lies before an earlier one.
func wasSetBack(earlier, now time.Time) bool { return now.Add(postgres.ClockSlack).Before(earlier) }

// clockMender lets an account's work go on after the database's clock was ahead, and has been corrected.
type clockMender struct {
	daily    dailyRuns
	interval time.Duration
	view     accountView
	faults   faultLog
	log      *slog.Logger
	setBack  wait.Signal // raised when a heartbeat has seen the clock go back
}

// mend returns the number of answers from the future that are now due again.
func (m clockMender) mend(ctx context.Context) (answers int, err error) {
	if err := control.MendFuture(ctx, m.daily.pool, m.daily.account); err != nil {
		return 0, err
	}
	answers, err = queue.RequeueFuture(ctx, m.daily.pool, m.daily.account)
	if answers > 0 {
		m.log.Warn("the database's clock was set back; the codes that were answered before are checked again", "codes", answers)
	}
	return answers, err
}

// run is for a daemon. It starts a run for the answers from the future, if it has daily runs at all.
func (m clockMender) run(ctx context.Context) {
	for ok := true; ok; ok = m.setBack.Wait(ctx, m.interval) {
		answers, err := m.mend(ctx)
		m.faults.note(ctx, err)
		if t := m.daily.timetable; answers > 0 && t.schedule != nil {
			m.view.refresh(ctx)
			now := m.view.state().Now
			run := control.Run{Account: m.daily.account, Day: calendar.DayOf(now.In(t.zone)), Deadline: now.Add(t.window)}
			m.faults.note(ctx, run.Start(ctx, m.daily.pool))
		}
	}
}
