package workers_test

import (
	"fmt"
	"testing"
	"time"

	"sverka/internal/control"
	"sverka/internal/roster"
	"sverka/internal/status"
	"sverka/internal/testkit/pgtest"
)

// hour returns that hour of today. The world's clock shows a time between 12:00 and 13:00.
func (w *world) hour(hour int) time.Time {
	year, month, day := time.Now().In(w.opts.Timezone).Date()
	return time.Date(year, month, day, hour, 0, 0, 0, w.opts.Timezone)
}

// morningWorld has runs at 03:00, 06:00, 09:00 and 12:00. The first has checked all its codes, and no daemon has worked since.
func morningWorld(t *testing.T, codes int) *world {
	t.Helper()
	w := checkedWorld(t, codes)
	w.opts.Schedule = schedule(t, "0 3,6,9,12 * * *")
	pgtest.Exec(t, w.pool, "UPDATE sverka.versions SET updated_at = $1", w.hour(3).Add(time.Minute))
	pgtest.Exec(t, w.pool, `
		INSERT INTO sverka.runs (scheduled_for, day, started_at, deadline, ended_at, complete, checked_before, changed_before, failed_before)
		VALUES ($1, $1, $1, $1, $1, true, 0, 0, 0)`, w.hour(3))
	return w
}

// openRunAt opens the run of that hour, as a daemon would that is then stopped.
func (w *world) openRunAt(hour int) {
	at := w.hour(hour)
	run := control.Run{ScheduledFor: &at, Day: at, Deadline: at.Add(6 * time.Hour)}
	pgtest.Must(w.t, run.Start(w.t.Context(), w.pool))
}

func TestOneLaterRunRechecksTheDailyCodesForAllMissedTimes(t *testing.T) {
	t.Parallel()
	w := morningWorld(t, 200)
	w.registry.SetDay(9)
	w.opts.BatchSize = 20
	stops := []func(){w.serve(), w.serve()}
	w.await("runs WHERE complete", 2)
	for _, stop := range stops {
		stop()
	}

	run := w.runs()[0]
	pgtest.Equal(t, "scheduled for", run.ScheduledFor.In(w.opts.Timezone).Format("15:04"), "12:00")
	pgtest.Equal(t, "due and checked", [2]int64{*run.Due, run.Checked}, [2]int64{200, 200})
	pgtest.Equal(t, "the changes are found", run.Changed > 0, true)

	// Neither a restart nor a run by hand asks again before the next time.
	stop := w.serve()
	w.await("nodes WHERE serving", 1)
	pgtest.Equal(t, "checked by hand", w.mustRun(due).Checked(), 0)
	stop()
	pgtest.Equal(t, "runs", w.count("runs"), 2)
	pgtest.Equal(t, "codes sent", w.registry.Stats().Codes, 200)
}

func TestALaterRunKeepsLongerCadences(t *testing.T) {
	t.Parallel()
	w := morningWorld(t, 200)
	w.setCadences(map[string]int{"INTRODUCED": 2})
	daily := w.count("current_codes WHERE status <> 'INTRODUCED'")
	pgtest.Equal(t, fmt.Sprint(daily, " daily codes are some, but not all"), daily > 0 && daily < 200, true)
	pgtest.PassDays(t, w.pool, 1) // Yesterday at 03:01 is before yesterday's noon, but it is not two days ago.

	defer w.serve()()
	w.await("runs WHERE complete", 2)
	pgtest.Equal(t, "codes sent", w.registry.Stats().Codes, daily)
}

func TestALaterRunWaitsForTheOpenOneAndTakesOnlyOlderAnswers(t *testing.T) {
	t.Parallel()
	w := morningWorld(t, 30)
	w.openRunAt(9)
	pgtest.Exec(t, w.pool, "UPDATE sverka.versions SET updated_at = $1 WHERE cis = ANY ($2)", w.hour(10), codesFrom(0, 10))

	defer w.serve()()
	w.await("runs WHERE complete", 3)
	runs := w.runs()
	pgtest.Equal(t, "checked by the runs of 09:00 and 12:00", [2]int64{runs[1].Checked, runs[0].Checked}, [2]int64{20, 10})
	pgtest.Equal(t, "both met their windows", [2]bool{*runs[1].MetWindow, *runs[0].MetWindow}, [2]bool{true, true})
	pgtest.Equal(t, "codes sent", w.registry.Stats().Codes, 30)
}

func TestARunByHandFinishesALaterRunButOpensNone(t *testing.T) {
	t.Parallel()
	w := morningWorld(t, 30)
	expectDue := func(codes int, since string) {
		t.Helper()
		for _, every := range []map[string]int{nil, {"NO_SUCH_STATUS": 7}} {
			plan, err := w.plan(every)
			pgtest.Must(t, err)
			pgtest.Equal(t, "planned", plan.Recheck, codes)
		}
		now, err := status.Read(t.Context(), w.pool, status.Options{Timezone: w.opts.Timezone, Within: roster.Everyone})
		pgtest.Must(t, err)
		got := "none"
		if at := now.Backlog.Recheck.DueSince; at != nil {
			got = at.In(w.opts.Timezone).Format("15:04")
		}
		pgtest.Equal(t, "due since", got, since)
		pgtest.Equal(t, "checked by hand", w.mustRun(due).Checked(), codes)
	}
	expectDue(0, "none")
	w.openRunAt(12)
	expectDue(30, "12:00")
	pgtest.Equal(t, "finished runs of 30 codes", w.count("runs WHERE complete AND due = 30 AND checked = 30"), 1)
	expectDue(0, "none")
}
