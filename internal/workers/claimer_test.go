package workers_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestRequestsAreFull(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	w.add(apitest.Codes(0, 3000), queue.AddOptions{}) // These are scattered over all buckets.
	pgtest.Equal(t, "first check", w.mustRun(due).FirstSeen, 3000)
	pgtest.Equal(t, "requests", len(w.registry.Lookups()), 3)
	pgtest.Equal(t, "the same day", w.mustRun(due), batch.Result{})
	pgtest.Equal(t, "all", w.mustRun(dispatcher.RunOptions{All: true}), batch.Result{Unchanged: 3000})
	pgtest.Equal(t, "requests", len(w.registry.Lookups()), 6)
}

func TestCadencesCountCalendarDays(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 1)
	status := simulator.Truth(nthCode(0), 0).Status
	now := time.Now().In(w.opts.Timezone)
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	for _, test := range []struct {
		every   map[string]int
		checked time.Time
		due     int
	}{
		{nil, midnight, 0},
		{nil, midnight.Add(-time.Second), 1},
		{map[string]int{status: 30}, midnight.AddDate(0, 0, -29), 0},
		{map[string]int{status: 30}, midnight.AddDate(0, 0, -29).Add(-time.Second), 1},
		{map[string]int{status: 0}, midnight.AddDate(-9, 0, 0), 0},
		{map[string]int{"OTHER": 0}, midnight.Add(-time.Second), 1},
	} {
		w.setCadences(test.every)
		pgtest.Exec(t, w.pool, "UPDATE sverka.versions SET updated_at = $1", test.checked)
		pgtest.Equal(t, test.checked.String(), w.mustRun(due).Checked(), test.due)
	}
}

func TestRunKeepsToItsLaneAndLimit(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 300)
	w.add(codesFrom(300, 500), queue.AddOptions{})
	w.add(codesFrom(500, 600), queue.AddOptions{At: time.Now().Add(time.Hour)})

	plan, err := w.plan(nil)
	pgtest.Must(t, err)
	pgtest.Equal(t, "plan", [2]int{plan.New, plan.Recheck}, [2]int{200, 300})
	pgtest.Equal(t, "limited", w.mustRun(dispatcher.RunOptions{Limit: 70}), batch.Result{FirstSeen: 70})

	w.opts.Attempts = 2
	w.registry.FailItems("504", is(1))
	pgtest.Equal(t, "recheck, with its retry", w.mustRun(dispatcher.RunOptions{Lanes: []batch.Lane{batch.Recheck}}),
		batch.Result{Unchanged: 299, Retried: 1, Failed: 1})
	pgtest.Equal(t, "new", w.mustRun(dispatcher.RunOptions{Lanes: []batch.Lane{batch.New}}), batch.Result{FirstSeen: 130})
	pgtest.Audit(t, w.pool)
}

func TestRunWaitsForAnotherProcessAndRescuesItsBatch(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 100)
	w.opts.Lease = shortLease
	other := batch.NewQueue(w.pool, batch.Options{Lease: time.Hour})
	abandoned, err := other.Claim(t.Context(), batch.Want{Lanes: []batch.Lane{batch.New}, Size: 40})
	pgtest.Must(t, err)
	pgtest.Equal(t, "abandoned", abandoned.Len(), 40)

	wait := w.startRun()
	w.await(processed, 60)
	pgtest.Exec(t, w.pool, "UPDATE sverka.batches SET expires_at = now()")
	pgtest.Equal(t, "checked", wait().FirstSeen, 100)
	pgtest.Audit(t, w.pool)
}

// A busy machine may hold the node up for a whole lease. The code is then claimed again, and the test watches that batch.
func TestALeaseOutlastsASlowReply(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.opts.Lease = shortLease
	release := w.hold(always)
	defer w.serve()()
	firstEnd := map[int64]time.Time{}
	pgtest.Await(t, "a batch is alive after the end of its first lease", func() bool {
		var (
			id       int64
			end, now time.Time
		)
		if w.pool.QueryRow(t.Context(), "SELECT id, expires_at, now() FROM sverka.batches").Scan(&id, &end, &now) != nil {
			return false // Nothing is claimed.
		}
		if firstEnd[id].IsZero() {
			firstEnd[id] = end
		}
		return now.After(firstEnd[id]) && end.After(now)
	})
	release()
	w.await(processed, 1)
}

func TestAFloodOfNewCodesLeavesTheDailyRunAShare(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 200)
	w.add(codesFrom(200, 1000), queue.AddOptions{})
	w.opts.Workers = 1
	w.opts.BatchSize = 50
	w.mustRun(due)

	var lanes strings.Builder
	for _, codes := range w.registry.Lookups() {
		lanes.WriteString(map[bool]string{true: "r", false: "n"}[slices.Contains(codesFrom(0, 200), codes[0])])
	}
	pgtest.Equal(t, "lanes", lanes.String(), "nnnrnnnrnnnrnnnrnnnn")
}

func TestUrgentCodesNeedNoFreeWorker(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 100)
	w.opts.Workers = 2
	w.opts.BatchSize = 10
	release := w.hold(func(codes []string) bool { return len(codes) == 10 })
	defer w.serve()()
	defer release()
	w.awaitLookups(2)

	w.add(codesFrom(100, 103), queue.AddOptions{Priority: 255})
	w.await(processed, 3)
	pgtest.Equal(t, "requests", len(w.registry.Lookups()), 3)
}

func TestUrgentCodesPileUpBehindOneWaitingBatch(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	w.opts.Workers = 10 // Each ordinary code keeps one waiting.
	defer w.serve()()
	w.await("nodes", 1)
	limiter, err := w.pool.Begin(t.Context()) // While this holds the rate limiter's row, no request gets a slot.
	pgtest.Must(t, err)
	defer limiter.Rollback(t.Context()) //nolint:errcheck // It is only for a test that fails.
	_, err = limiter.Exec(t.Context(), "SELECT FROM sverka.quota FOR UPDATE")
	pgtest.Must(t, err)
	claimed := func(code int) string {
		return "current_codes WHERE record_status = 'PROCESSING' AND cis = '" + strings.ReplaceAll(nthCode(code), "'", "''") + "'"
	}
	w.add(codesFrom(0, 1), queue.AddOptions{Priority: 255})
	pgtest.Await(t, "its batch waits for the rate limiter", func() bool {
		const waiting = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
		return pgtest.Value[int](t, w.pool, waiting) > 0
	})
	w.add(codesFrom(1, 2), queue.AddOptions{}) // No claim that began before that outlasts this one's.
	w.await(claimed(1), 1)
	for i := range 3 {
		// Once the ordinary code is claimed, a worker has passed the urgent one over.
		w.add(codesFrom(10+i, 11+i), queue.AddOptions{Priority: 255})
		w.add(codesFrom(20+i, 21+i), queue.AddOptions{})
		w.await(claimed(20+i), 1)
	}
	pgtest.Must(t, limiter.Rollback(t.Context()))
	w.await(processed, 8)
	if !slices.ContainsFunc(w.registry.Lookups(), func(codes []string) bool { return len(codes) == 3 }) {
		t.Errorf("the urgent codes did not go together: %q", w.registry.Lookups())
	}
}

func TestStoppingFinishesOrReleasesClaimedBatches(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		grace   time.Duration
		checked int
	}{"the reply comes in time": {time.Hour, 10}, "it does not": {time.Millisecond, 0}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 30)
			w.opts.Workers = 1
			w.opts.BatchSize = 10
			w.opts.Grace = test.grace
			release := w.hold(always)
			stop, wait := w.background(dispatcher.New(w.pool, w.client(), w.opts).Serve)
			w.awaitLookups(1)
			stop()
			if test.checked > 0 {
				release()
			}
			pgtest.Must(t, wait())
			pgtest.Equal(t, "checked", w.count(processed), test.checked)
			pgtest.Equal(t, "nodes", w.count("nodes"), 0)
			pgtest.Audit(t, w.pool)
		})
	}
}

func TestAPauseTakesBatchesBackUntilItIsResumed(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 10)
	release := w.hold(always)
	_, wait := w.background(func(context.Context) error {
		_, err := w.run(due)
		return err
	})
	w.awaitLookups(1)
	order := control.Request{Accounts: []string{"default"}, Lanes: []string{"recheck"}, By: "anna", Reason: "stocktaking"}
	pgtest.Must(t, order.Pause(t.Context(), w.pool))
	w.await("batches", 0)
	release()

	w.add(codesFrom(10, 15), queue.AddOptions{})
	w.await("current_codes WHERE updated_at > now() - interval '1h'", 5)
	_, err := w.run(dispatcher.RunOptions{Patience: time.Millisecond})
	wantError(t, err, "paused by anna: stocktaking")
	pgtest.Await(t, "the run counts the time that it loses", func() bool { return w.state().Run.SecondsLostToPauses > 0 })

	pgtest.Must(t, order.Resume(t.Context(), w.pool))
	pgtest.Must(t, wait())
	pgtest.Equal(t, "checked", w.count("current_codes WHERE updated_at > now() - interval '1h'"), 15)
	pgtest.Equal(t, "the lost time is kept", w.state().Run.SecondsLostToPauses > 0, true)
}

func TestATimedPauseEndsByItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 10)
	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: []string{"new"}, For: 300 * time.Millisecond}.Pause(t.Context(), w.pool))
	w.mustRun(due)
	pgtest.Equal(t, "checked after it", w.count("current_codes, sverka.pauses WHERE updated_at > until"), 10)
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", words)
	}
	pgtest.Contains(t, err.Error(), words)
}
