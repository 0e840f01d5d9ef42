package workers_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sverka/dispatcher"
	"sverka/internal/calendar"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/internal/testkit/pgtest"
)

func schedule(t *testing.T, spec string) *dispatcher.Schedule {
	t.Helper()
	parsed, err := dispatcher.ParseSchedule(spec)
	pgtest.Must(t, err)
	return parsed
}

func (w *world) runs() []control.Run {
	runs, err := control.Runs(w.t.Context(), w.pool, roster.Everyone, 10)
	pgtest.Must(w.t, err)
	return runs
}

func TestSeveralNodesStartTheRunOnce(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 600)
	w.registry.SetDay(9)
	w.opts.Schedule = schedule(t, "30 0 * * *")
	w.opts.BatchSize = 50
	stops := []func(){w.serve(), w.serve(), w.serve()}
	w.await("runs WHERE complete", 1)
	for _, stop := range stops {
		stop()
	}

	runs := w.runs()
	pgtest.Equal(t, "runs", len(runs), 1)
	changed := int64(w.count("code_history WHERE NOT is_current"))
	pgtest.Equal(t, "due, checked and changed", [3]int64{*runs[0].Due, runs[0].Checked, runs[0].Changed}, [3]int64{600, 600, changed})
	pgtest.Equal(t, "in its window", *runs[0].MetWindow, true)
	pgtest.Equal(t, "codes sent", w.registry.Stats().Codes, 600)
}

func TestARunWaitsForItsTime(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 5)
	w.opts.Schedule = schedule(t, "0 23 * * *")
	stop := w.serve()
	w.add([]string{"146099900000000019"}, queue.AddOptions{})
	w.await(processed, 6)
	stop()
	pgtest.Equal(t, "runs", w.count("runs"), 0)
	pgtest.Equal(t, "codes sent", w.registry.Stats().Codes, 1)
}

func TestAMissedRunStartsLateAndOneCutShortGoesOn(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 30)
	pgtest.Exec(t, w.pool, `
		INSERT INTO sverka.runs (scheduled_for, day, deadline, checked_before, changed_before, failed_before)
		SELECT t, t, t, 0, 0, 0 FROM (SELECT now() - interval '3 days') stale (t)`)
	w.opts.Schedule = schedule(t, "30 0 * * *")
	w.opts.Workers = 1
	w.opts.BatchSize = 10
	w.opts.Grace = time.Millisecond
	release := w.hold(func([]string) bool { return len(w.registry.Lookups()) > 1 })
	stop := w.serve()
	w.awaitLookups(2)
	stop()
	release()

	defer w.serve()()
	w.await("runs WHERE complete", 1)
	runs := w.runs()
	pgtest.Equal(t, "runs", len(runs), 2)
	pgtest.Equal(t, "the stale run is overtaken", runs[1].EndedAt != nil && !runs[1].Complete, true)
	pgtest.Equal(t, "scheduled for", runs[0].ScheduledFor.In(w.opts.Timezone).Format("15:04"), "00:30")
	pgtest.Equal(t, "checked", runs[0].Checked, 30)
	pgtest.Equal(t, "in its window", *runs[0].MetWindow, false)
}

func TestNodesShareTheBucketsOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	shares := func(want string) {
		t.Helper()
		pgtest.Await(t, "the shares are "+want, func() bool {
			state, err := control.Read(t.Context(), w.pool)
			pgtest.Must(t, err)
			var got strings.Builder
			for _, node := range state.Nodes {
				from, to := state.Buckets(node.ID, "default")
				fmt.Fprintf(&got, "[%d %d)", from, to)
			}
			return got.String() == want
		})
	}
	defer w.serve()()
	shares("[0 256)")
	stop := w.serve()
	shares("[0 128)[128 256)")
	_, err := control.Node{ID: 1, Serving: true, Accounts: map[string]control.NodeAccount{"default": {RequestsPerSecond: 1}}}.Heartbeat(t.Context(), w.pool, time.Hour)
	pgtest.Must(t, err)
	shares("[0 85)[85 170)[170 256)")
	pgtest.Exec(t, w.pool, "UPDATE sverka.nodes SET expires_at = now() WHERE id = 1") // It has died.
	shares("[0 128)[128 256)")
	stop()
	shares("[0 256)")
}

func TestALongIntervalFires(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 5)
	w.opts.Schedule = schedule(t, "@every 48h")
	defer w.serve()()
	w.await("runs WHERE complete AND checked = 5", 1)

	first := w.runs()[0].ScheduledFor.In(w.opts.Timezone)
	times, err := calendar.ParseSchedule("@every 48h")
	pgtest.Must(t, err)
	for _, later := range []time.Duration{0, time.Hour, 47 * time.Hour} {
		pgtest.Equal(t, "the next run, whenever it is asked for", times.Next(first.Add(later)).Sub(first), 48*time.Hour)
	}
}

func TestAPlanWritesNothingAndCountsWhatARunWould(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 200)
	const contents = "SELECT (SELECT md5(string_agg(v::text, '' ORDER BY cis)) FROM sverka.versions v) || (SELECT min(every::text) FROM sverka.buckets)"
	for _, every := range []map[string]int{{"INTRODUCED": 0, "RETIRED": 2}, {}} {
		before := pgtest.Value[string](t, w.pool, contents)
		plan, err := w.plan(every)
		pgtest.Must(t, err)
		pgtest.Equal(t, "the codes after a plan", pgtest.Value[string](t, w.pool, contents), before)
		w.setCadences(every)
		pgtest.Equal(t, fmt.Sprint("checked with ", every), w.mustRun(due).Checked(), plan.Recheck)
		pgtest.Equal(t, "all are due", plan.Recheck == 200, len(every) == 0)
		pgtest.PassDays(t, w.pool, 1)
	}
}
