package status

import (
	"strings"
	"testing"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/control"
	"sverka/internal/testkit/pgtest"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// openRun has done 3600 of its 9000 codes in an hour.
func openRun() *control.Run {
	return &control.Run{Day: calendar.DayOf(noon), StartedAt: noon.Add(-time.Hour), Due: new(int64(9000)), Checked: 3500, Failed: 100}
}

func nodes(loads ...control.Load) (all []Node) {
	for _, load := range loads {
		all = append(all, Node{Workers: 10, Load: load})
	}
	return all
}

func TestWhatLimitsTheWork(t *testing.T) {
	var (
		idle       = control.Load{Idle: 1}
		quotaBound = control.Load{Quota: .9, API: .05, Database: .05, SentPerSecond: 10, LatencySeconds: .05}
		slowAPI    = control.Load{API: .99, Database: .01, SentPerSecond: 3.3, LatencySeconds: 3}
		slowWrites = control.Load{API: .02, Database: .98, SentPerSecond: 4, LatencySeconds: .05}
		justLocked = control.Load{Quota: .36, API: .1, Database: .54, SentPerSecond: 4.9, LatencySeconds: .2}
		fresh      = control.Pause{Lane: "new"}
		recheck    = control.Pause{Lane: "recheck"}
	)
	for name, c := range map[string]struct {
		state  control.AccountState
		nodes  []Node
		status Work
		cause  Cause
		advice string
	}{
		"nothing to do":       {cause: None},
		"idle workers":        {nodes: nodes(idle), cause: None},
		"codes and no node":   {status: Work{Backlog: Backlogs{New: Backlog{DueSince: &noon}}}, cause: Workers, advice: "no node"},
		"a run and no node":   {state: control.AccountState{Run: openRun()}, cause: Workers, advice: "no node"},
		"the quota":           {nodes: nodes(quotaBound), cause: Quota, advice: "raise api.requests_per_second"},
		"after a 429":         {nodes: nodes(quotaBound), status: Work{Quota: QuotaState{Slowdown: 2}}, cause: Quota, advice: "429"},
		"a slow registry":     {nodes: nodes(slowAPI), cause: API, advice: "31 workers in place of 10"},
		"a hanging registry":  {nodes: nodes(idle, control.Load{API: 1, LatencySeconds: 50, UnansweredSince: noon}), cause: API, advice: "nothing since 12:00"},
		"one node hangs":      {nodes: nodes(slowAPI, control.Load{API: 1, UnansweredSince: noon}), cause: API, advice: "workers in place of"},
		"one node is idle":    {nodes: nodes(idle, slowAPI), cause: API, advice: "3.0 s"},
		"a slow database":     {nodes: nodes(slowWrites), cause: Database, advice: "98%"},
		"it has just stalled": {nodes: nodes(justLocked), cause: Database},
		"the breaker":         {nodes: nodes(idle), status: Work{Breaker: BreakerState{Open: true}}, cause: Breaker},
		"the run's lane":      {nodes: nodes(quotaBound), state: control.AccountState{Run: openRun(), Pauses: []control.Pause{recheck}}, cause: Pause, advice: "resume recheck"},
		"not the run's lane":  {nodes: nodes(quotaBound), state: control.AccountState{Run: openRun(), Pauses: []control.Pause{fresh}}, cause: Quota},
		"both lanes":          {state: control.AccountState{Pauses: []control.Pause{fresh, recheck}}, cause: Pause, advice: "`sverka resume`"},
		"sverka's own pause":  {state: control.AccountState{Pauses: []control.Pause{{Lane: "recheck", Automatic: true}}}, cause: Pause, advice: "fix the cause"},
		"too few for a quota": {nodes: []Node{{Workers: 1, Load: control.Load{API: .9, Database: .1, SentPerSecond: 2, LatencySeconds: .45}}}, cause: Workers, advice: "from 1 to about 5"},
	} {
		s := Account{Name: "default", Work: c.status}
		s.Quota.RequestsPerSecond = 10
		if got := s.diagnose(&c.state, len(c.nodes) > 0, sumBusyNodes(c.nodes), InboxState{}); got.Cause != c.cause || !strings.Contains(got.Advice, c.advice) {
			t.Errorf("%s: got %+v, want %s and %q", name, got, c.cause, c.advice)
		}
	}
}

func TestTheETA(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*control.AccountState)
		rate    float64
		in      time.Duration // 0 for no ETA
		stalled bool
	}{
		"at the present rate": {func(*control.AccountState) {}, 10, 9 * time.Minute, false},
		"else at the mean":    {func(*control.AccountState) {}, 0, 90 * time.Minute, true},
		"less the time lost":  {func(s *control.AccountState) { s.Run.SecondsLostToOutages, s.Run.SecondsLostToPauses = 1200, 600 }, 0, 45 * time.Minute, true},
		"in an outage":        {func(s *control.AccountState) { s.Breaker.DownSince = &noon }, 10, 90 * time.Minute, true},
		"after a timed pause": {func(s *control.AccountState) {
			s.Pauses = []control.Pause{{Lane: "recheck", Until: new(noon.Add(time.Hour))}}
		}, 10, 150 * time.Minute, true},
		"at a rate near zero":  {func(*control.AccountState) {}, 1e-12, maxETA, false},
		"before the first":     {func(s *control.AccountState) { s.Run.Checked, s.Run.Failed = 0, 0 }, 0, 0, true},
		"before it is counted": {func(s *control.AccountState) { s.Run.Due = nil }, 10, 0, false},
		"after the end":        {func(s *control.AccountState) { s.Run.EndedAt = &noon }, 10, 0, false},
	} {
		state := &control.AccountState{Now: noon, Run: openRun()}
		c.change(state)
		r, in := forecast(state, c.rate), time.Duration(0)
		if r.ETA != nil {
			in = r.ETA.Sub(noon)
		}
		if in != c.in || r.Stalled != c.stalled {
			t.Errorf("%s: got %v and stalled %v, want %v and %v", name, in, r.Stalled, c.in, c.stalled)
		}
	}
}

func TestARunThatNeverStartedIsInThePast(t *testing.T) {
	schedule, err := calendar.ParseSchedule("30 0 * * *")
	pgtest.Must(t, err)
	next := func(run *control.Run) time.Time {
		return *nextRun(&control.AccountState{Now: noon, Run: run}, Options{Schedule: schedule, Timezone: time.UTC})
	}
	tonight := calendar.DayOf(noon).Add(30 * time.Minute)
	pgtest.Equal(t, "with no run", next(nil), tonight)
	pgtest.Equal(t, "after yesterday's", next(&control.Run{StartedAt: tonight.AddDate(0, 0, -1), EndedAt: &noon}), tonight)
	pgtest.Equal(t, "after today's", next(&control.Run{StartedAt: tonight, EndedAt: &noon}), tonight.AddDate(0, 0, 1))
	pgtest.Equal(t, "during today's", next(openRun()), tonight.AddDate(0, 0, 1))
}
