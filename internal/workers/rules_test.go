package workers

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/testkit/pgtest"
)

// findingsOf returns so many findings, of which the first bad ones are like f.
func findingsOf(n, bad int, f finding) []finding {
	return slices.Concat(slices.Repeat([]finding{f}, bad), make([]finding, n-bad))
}

func TestTheGuardStopsAWrongRegistryWhateverTheBatchSize(t *testing.T) {
	t.Parallel()
	rules := guardShares{notFound: 0.2, changed: 0.5}.rules(quota.AccountRow{}, "resume")
	for what, wrong := range map[string]finding{
		"came back NOT_FOUND":             {changed: true, vanished: true},
		"came back without their owner":   {changed: true, lostFields: true},
		"more than recheck.changed_share": {changed: true},
	} {
		for _, size := range []int{1, 7, 50, 1000} {
			for _, goodBefore := range []int{0, 1000} {
				t.Run(fmt.Sprint(what, " ", size, " ", goodBefore), func(t *testing.T) {
					var recent recentFindings
					recent.judge(make([]finding, goodBefore), rules)
					var broken []guardRule
					for written := 0; len(broken) == 0; written += size {
						if written > max(size, windowSize) {
							t.Fatalf("%d false versions were written", written)
						}
						_, broken = recent.judge(findingsOf(size, size, wrong), rules)
					}
					pgtest.Contains(t, broken[0].what, what)

					_, broken = recent.judge(make([]finding, size), rules)
					pgtest.Equal(t, "rules that a right batch then breaks", len(broken), 0)
				})
			}
		}
	}
}

func TestWhatTheGuardLetsPass(t *testing.T) {
	t.Parallel()
	vanished := finding{changed: true, vanished: true}
	lostFields := finding{changed: true, lostFields: true}
	usual := guardShares{notFound: 0.2, changed: 1}
	for name, test := range map[string]struct {
		shares   guardShares
		accepted quota.AccountRow
		findings []finding
		broken   int
	}{
		"a fifth vanishes":      {shares: usual, findings: findingsOf(500, 100, vanished)},
		"one more vanishes":     {shares: usual, findings: findingsOf(500, 101, vanished), broken: 1},
		"too few to judge":      {shares: usual, findings: findingsOf(99, 99, vanished)},
		"all change":            {shares: usual, findings: findingsOf(500, 500, finding{changed: true})},
		"the guard is off":      {shares: guardShares{1, 1}, findings: findingsOf(500, 500, vanished)},
		"NOT_FOUND is accepted": {guardShares{0.2, 0.5}, quota.AccountRow{AcceptNotFound: true}, findingsOf(500, 500, vanished), 0},
		"but not lost owners":   {usual, quota.AccountRow{AcceptNotFound: true}, findingsOf(500, 500, lostFields), 1},
		"changes are accepted":  {usual, quota.AccountRow{AcceptChanges: true}, findingsOf(500, 500, lostFields), 0},
	} {
		_, broken := new(recentFindings).judge(test.findings, test.shares.rules(test.accepted, "resume"))
		pgtest.Equal(t, name, len(broken), test.broken)
	}
}

func TestTheBatchSizeHalvesOnceAndGrowsBack(t *testing.T) {
	t.Parallel()
	size := newBatchSize(100, slog.New(slog.DiscardHandler))
	for range 3 {
		size.shrink(100, errors.New("too large"))
	}
	pgtest.Equal(t, "after three workers have failed together", size.current(), 50)
	for range 10 {
		size.succeeded(49)
	}
	pgtest.Equal(t, "after batches that were not full", size.current(), 50)
	for _, want := range []int{63, 79, 99, 100, 100} {
		for range successesToGrow {
			size.succeeded(size.current())
		}
		pgtest.Equal(t, "after full batches", size.current(), want)
	}
}

func TestWhichDailyRunIsDue(t *testing.T) {
	t.Parallel()
	at := func(day, hour int) *time.Time { return new(time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC)) }
	for name, test := range map[string]struct {
		schedule string
		state    control.AccountState
		want     string // the run's scheduled time and its deadline
	}{
		"before its time":  {"0 23 * * *", control.AccountState{}, "none"},
		"a new schedule":   {"0 2 * * *", control.AccountState{}, "10 02:00, 10 18:00"},
		"it has had a run": {"0 2 * * *", control.AccountState{LastScheduled: at(10, 2)}, "none"},
		"missed for days":  {"0 2 * * *", control.AccountState{LastScheduled: at(6, 2)}, "10 02:00, 10 08:00"},
		"missed yesterday": {"0 23 * * *", control.AccountState{LastScheduled: at(8, 23)}, "09 23:00, 10 05:00"},
		"today's is open":  {"0 2 * * *", control.AccountState{Run: &control.Run{Day: *at(10, 0)}}, "none"},
		"an older is open": {"0 2 * * *", control.AccountState{Run: &control.Run{Day: *at(9, 0)}, LastScheduled: at(9, 2)}, "10 02:00, 10 08:00"},
	} {
		schedule, err := calendar.ParseSchedule(test.schedule)
		pgtest.Must(t, err)
		test.state.Now = *at(10, 12)
		run, isDue := timetable{schedule: schedule, zone: time.UTC, window: 6 * time.Hour}.dueRun(&test.state)
		pgtest.Equal(t, name, isDue, test.want != "none")
		if isDue {
			pgtest.Equal(t, name, run.ScheduledFor.Format("02 15:04")+", "+run.Deadline.Format("02 15:04"), test.want)
		}
	}
}
