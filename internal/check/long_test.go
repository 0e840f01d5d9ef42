package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestALongCheckKeepsItsOrderHoweverItsLinesGetTheirVerdicts(t *testing.T) {
	t.Parallel()
	f := newFixture(t, time.Minute)
	codes, retired := make([]string, 10_000), map[string]histest.Info{}
	var lines, want []string
	for i := range codes {
		codes[i] = fmt.Sprintf("010460999000001221item%09d", i)
		lines, want = append(lines, codes[i]), append(want, "[]")
		switch i % 1000 {
		case 1:
			retired[codes[i]] = histest.Info{Status: "RETIRED"}
			want[len(want)-1] = "[retired]"
		case 2:
			lines, want = append(lines, "x"), append(want, "[unreadable]")
		case 3:
			lines, want = append(lines, codes[0]), append(want, "[duplicate]")
		}
	}
	expect := func(what string, check *Check) {
		t.Helper()
		defer check.Close()
		seen := 0
		pgtest.Must(t, f.Each(t.Context(), check, func(item Item) error {
			if item.Line != seen+1 || item.CIS != lines[seen] || fmt.Sprint(item.Reasons) != want[seen] {
				t.Fatalf("%s: got %+v, want line %d with %s %s", what, item, seen+1, lines[seen], want[seen])
			}
			seen++
			return nil
		}))
		pgtest.Equal(t, what+": lines", seen, len(lines))
		expectSameJSON(t, f, check)
		pgtest.Equal(t, what+": counts", check.Counts, rules.Counts{OK: len(codes) - 10, Warn: 10, Bad: 20})
	}

	f.answer(slices.Clone(codes[:len(codes)/2]), retired)
	waiting, err := f.submit(Request{MaxAge: time.Hour}, lines...)
	pgtest.Must(t, err)
	pgtest.Equal(t, "lines judged at once", waiting.Judged, len(codes)/2+20)
	f.answer(codes, retired)
	expect("half of them later", f.finish(waiting, nil))

	pgtest.Must(t, f.Delete(t.Context(), waiting.ID))
	for what, maxAge := range map[string]time.Duration{"all at once": time.Hour, "all while Submit waits": 0} {
		var hasAsked atomic.Bool
		work := sync.OnceFunc(func() {
			hasAsked.Store(true)
			f.answer(codes, retired)
		})
		done, err := f.submit(Request{MaxAge: maxAge, Waiter: &Waiter{StartWorkers: work, Progress: func(int, int) {}}}, lines...)
		pgtest.Must(t, err)
		pgtest.Equal(t, what+": workers were needed", hasAsked.Load(), maxAge == 0)
		expect(what, done)
	}
	pgtest.Equal(t, "stored pages", pgtest.Value[int](t, f.pool, "SELECT count(*) FROM sverka.check_pages"), 0)
}

// expectSameJSON compares what WriteJSON gives with the lines that Each gives.
func expectSameJSON(t *testing.T, f fixture, check *Check) {
	t.Helper()
	var (
		got, want   strings.Builder
		wantReasons rules.Set
	)
	reasons, err := f.WriteJSON(t.Context(), &got, check)
	pgtest.Must(t, err)
	pgtest.Must(t, f.Each(t.Context(), check, func(item Item) error {
		wantReasons |= rules.SetOf(item.Reasons...)
		return json.NewEncoder(&want).Encode(item)
	}))
	pgtest.Equal(t, "reasons", reasons, wantReasons)
	pgtest.Equal(t, "JSON Lines", got.String(), want.String())
}

func TestTheTimeoutRunsOnlyWhileTheCheckWaits(t *testing.T) {
	d := deadline{timeout: time.Minute, lastAnswerAt: time.Now().Add(-time.Hour)}
	givesUp := func() bool { return d.causes(nil, time.Now())(&known.Record{}) != nil }
	d.resume()
	pgtest.Equal(t, "after an hour of fresh lines", givesUp(), false)
	d.lastAnswerAt = time.Now().Add(-time.Hour)
	pgtest.Equal(t, "after an hour of waiting", givesUp(), true)
	d.resume()
	pgtest.Equal(t, "for the next lines", givesUp(), true)
}
