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

func TestWhichAnswersAScheduledRunTakes(t *testing.T) {
	t.Parallel()
	berlin, err := time.LoadLocation("Europe/Berlin") // Its clocks go forward on 29 March 2026, and back on 25 October.
	pgtest.Must(t, err)
	const layout = "2006-01-02 15:04 -07"
	at := func(text string) time.Time {
		parsed, err := time.Parse(layout, "2026-"+text)
		pgtest.Must(t, err)
		return parsed
	}
	for name, test := range map[string]struct{ schedule, last, now, answeredBefore string }{
		"one run a day":            {"0 9 * * *", "03-09 09:00 +01", "03-10 09:00 +01", "03-10 00:00 +01"},
		"a long interval":          {"@every 36h", "03-01 00:00 +01", "03-10 23:00 +01", "03-10 00:00 +01"},
		"the first of several":     {"0 6,18 * * *", "03-09 18:00 +01", "03-10 06:00 +01", "03-10 06:00 +01"},
		"the last of several":      {"0 6,18 * * *", "03-10 06:00 +01", "03-10 18:00 +01", "03-10 18:00 +01"},
		"between two times":        {"0 6,18 * * *", "03-10 06:00 +01", "03-10 17:59 +01", ""},
		"several were missed":      {"@every 4h", "03-08 04:00 +01", "03-10 13:00 +01", "03-10 12:00 +01"},
		"yesterday's last is late": {"0 6,18 * * *", "03-09 06:00 +01", "03-10 03:00 +01", "03-10 00:00 +01"},
		"a time that is skipped":   {"30 0,2 * * *", "03-29 00:30 +01", "03-29 03:00 +02", "03-29 03:00 +02"},
		"a time that comes twice":  {"30 0,2 * * *", "10-25 02:30 +01", "10-25 02:45 +01", ""},
		"the end of a 25-hour day": {"30 0,23 * * *", "10-25 00:30 +02", "10-25 23:30 +01", "10-25 23:30 +01"},
		"one run on a 25-hour day": {"30 0 * * *", "10-24 00:30 +02", "10-25 00:30 +02", "10-25 00:00 +02"},
	} {
		schedule, err := calendar.ParseSchedule(test.schedule)
		pgtest.Must(t, err)
		state := control.AccountState{Now: at(test.now), LastScheduled: new(at(test.last))}
		run, isDue := timetable{schedule: schedule, zone: berlin}.dueRun(&state)
		pgtest.Equal(t, name, isDue, test.answeredBefore != "")
		if isDue {
			pgtest.Equal(t, name, run.Day.Format(layout), "2026-"+test.answeredBefore)
		}
	}
}

func TestOnlyAnOpenRunOfTodayMakesTodaysAnswersDue(t *testing.T) {
	t.Parallel()
	at := func(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }
	for name, test := range map[string]struct {
		run  *control.Run
		want time.Time
	}{
		"no run":                 {nil, at(10, 0)},
		"an open run":            {&control.Run{Day: at(10, 6)}, at(10, 6)},
		"a run that has ended":   {&control.Run{Day: at(10, 6), EndedAt: new(at(10, 7))}, at(10, 0)},
		"yesterday's run":        {&control.Run{Day: at(9, 18)}, at(10, 0)},
		"the clock was set back": {&control.Run{Day: at(10, 18)}, at(10, 0)},
	} {
		state := control.AccountState{Now: at(10, 12), Run: test.run}
		got := PlanOptions{Timezone: time.UTC}.due(&state)
		pgtest.Equal(t, name, got.Since, test.want)
	}
}
