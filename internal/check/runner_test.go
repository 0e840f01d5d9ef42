package check

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/queue"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestEachLineOfAListGetsItsVerdict(t *testing.T) {
	t.Parallel()
	f, codes := newFixture(t, time.Minute), apitest.Codes(0, 3)
	f.answer(append(codes, box(1)), map[string]histest.Info{
		codes[1]: {Status: "RETIRED", OwnerINN: "7700000002"},
		codes[2]: {Status: "NOT_FOUND"},
	})
	check := f.finish(f.submit(Request{MaxAge: time.Hour, Owners: []string{seller}}, codes[0], codes[1], codes[2], "x", codes[0], box(1)))
	pgtest.Equal(t, "verdicts", f.verdicts(check),
		"1 ok []; 2 bad [retired wrong_owner]; 3 bad [not_found]; 4 bad [unreadable] too short for a marking code; 5 warn [duplicate]; 6 unknown [contents_unknown]")
	pgtest.Equal(t, "counts", check.Counts, rules.Counts{OK: 1, Warn: 1, Unknown: 1, Bad: 3})
}

func TestAStaleAnswerIsNeverOK(t *testing.T) {
	t.Parallel()
	f, codes := newFixture(t, time.Millisecond), apitest.Codes(0, 1)
	f.answer(codes, nil)
	check := f.finish(f.submit(Request{MaxAge: 0}, codes...))
	pgtest.Equal(t, "verdicts", f.verdicts(check), "1 unknown [not_checked] no answer came in 1ms (check.timeout)")
	items, _, err := f.Items(t.Context(), check, ItemFilter{}, 0)
	pgtest.Must(t, err)
	pgtest.Equal(t, "the last known status", string(items[0].Status), "INTRODUCED")
}

// A node that was frozen runs its check at the same time as the node that took the check over.
func TestConcurrentRunnersCountEachVerdictOnce(t *testing.T) {
	t.Parallel()
	f, codes := newFixture(t, time.Minute), apitest.Codes(0, 2500)
	check, err := f.submit(Request{MaxAge: time.Hour}, codes...)
	pgtest.Must(t, err)
	pgtest.Equal(t, "state before the answers", check.State, "running")
	f.answer(codes, nil)

	var runners sync.WaitGroup
	for range 4 {
		runners.Go(func() { f.runToEnd(t.Context(), check.ID) })
	}
	runners.Wait()
	check, err = f.Read(t.Context(), check.ID)
	pgtest.Must(t, err)
	pgtest.Equal(t, "state", check.State, "done")
	pgtest.Equal(t, "counts", check.Counts, rules.Counts{OK: len(codes)})
}

func TestARunnerWaitsOnlyForABlockerThatEndsSoon(t *testing.T) {
	t.Parallel()
	start := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		until      *time.Time
		blockedFor time.Duration
		want       string
	}{
		"no end":                  {nil, 0, "lane new is paused by anna"},
		"a late end":              {new(start.Add(time.Minute)), 0, "lane new is paused by anna"},
		"an early end":            {new(start.Add(time.Second)), 0, "<nil>"},
		"an early end, long past": {new(start.Add(time.Second)), time.Minute, "lane new is paused by anna"},
	} {
		r := deadline{timeout: time.Hour, account: "ours", lastAnswerAt: time.Now(), blockedSince: map[string]time.Time{"ours": start}}
		giveUp := r.causes([]blocker{{"ours", "paused", "anna", c.until}, {"dairy", "sign_in", "a secret", nil}}, start.Add(c.blockedFor))
		pgtest.Equal(t, name, fmt.Sprint(giveUp(new(known.Record))), c.want)
		pgtest.Equal(t, "an account that works", giveUp(&known.Record{Account: "water"}), nil)
		pgtest.Equal(t, "another that does not", giveUp(&known.Record{Account: "dairy"}).Error(), "the code belongs to another account, which cannot ask the registry now")
	}
}

func TestThePhaseOfACode(t *testing.T) {
	t.Parallel()
	began := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	before, now, later := began.Add(-time.Second), began.Add(time.Second), began.Add(time.Hour)
	const urgent = queue.UrgentPriority
	for name, c := range map[string]struct {
		answer known.Answer
		queue  known.Queue
		want   phase
	}{
		"an unknown code":            {want: stale},
		"a fresh answer":             {answer: known.Answer{CheckedAt: began}, want: answered},
		"an old answer":              {answer: known.Answer{CheckedAt: before}, want: stale},
		"an answer from the future":  {answer: known.Answer{CheckedAt: later}, want: stale},
		"a fresh import":             {answer: known.Answer{CheckedAt: now, Imported: true}, want: stale},
		"waiting, but not urgent":    {queue: known.Queue{Status: "NEW", ScheduledAt: before}, want: stale},
		"urgent and due":             {queue: known.Queue{Status: "NEW", Priority: urgent, ScheduledAt: before}, want: queued},
		"being asked about":          {queue: known.Queue{Status: "PROCESSING", Priority: urgent}, want: queued},
		"a retry after this check":   {queue: known.Queue{Status: "NEW", Priority: urgent, ScheduledAt: later, FailedAt: now}, want: retrying},
		"a retry of an earlier try":  {queue: known.Queue{Status: "NEW", Priority: urgent, ScheduledAt: later, FailedAt: before}, want: stale},
		"in ERROR after this check":  {queue: known.Queue{Status: "ERROR", FailedAt: now}, want: failed},
		"in ERROR before this check": {queue: known.Queue{Status: "ERROR", Priority: urgent, FailedAt: before}, want: stale},
		"in ERROR in the future":     {queue: known.Queue{Status: "ERROR", FailedAt: later}, want: stale},
	} {
		record := &known.Record{Answer: c.answer, Queue: c.queue}
		pgtest.Equal(t, name, phaseOf(record, known.Fresh{After: began, AskedAt: began}, now), c.want)
	}
}
