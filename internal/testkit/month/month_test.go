// Package month_test lets two companies trade for a month, and tells sverka only what their clerks would.
// It keeps its own truth of where each item is and why, and uses none of sverka's rules.
// Each morning, sverka must report every planted fault and nothing else.
package month_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"sverka/internal/testkit/pgtest"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of all that happens")
	days    = flag.Int("days", 30, "how many days the companies trade")
	pace    = flag.Int("pace", 1, "how many deals are made each day, and how many faults are planted")
	buckets = flag.Uint64("buckets", 4, "how many buckets the codes fall in; a command takes longer with more")
)

const (
	day = 24 * time.Hour
	// faultDays is enough for any fault to appear, be mended and close.
	faultDays = 10
)

// firstDay is in the past. PostgreSQL's own statistics keep the real time, and a clock ahead of them would make each transaction look frozen.
var firstDay = time.Date(2025, time.March, 1, 0, 0, 0, 0, time.FixedZone("Moscow", 3*60*60))

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAMonthInACompany(t *testing.T) {
	pgtest.Heavy(t)
	t.Parallel()
	w := newWorld(t)
	deals := newDeck(soundDeals)
	faults := newDeck(plantedFaults)

	w.openBooks()
	for n := range *days {
		for range *pace {
			w.later(0, func() { deals.play(w) })
			if n < *days-faultDays {
				w.later(0, func() { faults.play(w) })
			}
		}
		w.planRoutine(n)
		w.liveUntil(firstDay.AddDate(0, 0, n+1).Add(morning))
		w.auditMorning()
	}

	w.logScore()
	if missing := slices.Concat(deals.neverPlayed(), faults.neverPlayed()); len(missing) > 0 {
		t.Errorf("these never happened, so the month proves too little: %q", missing)
	}
	pgtest.Audit(t, w.pool)
}

// A world is the companies, their goods, the registry, and the sverka that they use.
type world struct {
	*office
	dice     *rand.Rand
	registry *registry
	things   []*thing
	papers   int      // how many documents were written
	agenda   []event  // the earliest first
	toCount  []*place // the places that take stock tonight, beside the shops
	score
}

type event struct {
	at time.Time
	do func()
}

func newWorld(t *testing.T) *world {
	t.Helper()
	r := newRegistry(t)
	return &world{
		office: newOffice(t, r.url), registry: r, dice: rand.New(rand.NewPCG(*seed, 0)),
		score: score{falseAlarms: map[excuse]bool{}, complaints: map[string]bool{}},
	}
}

// The hours of a day. Goods move and documents are signed in office hours, and the tills work until closing.
const (
	morning   = 8 * time.Hour
	opening   = 9 * time.Hour
	officeEnd = 17 * time.Hour
	closing   = 22 * time.Hour
)

// today returns the midnight with which the present day began.
func (w *world) today() time.Time { return firstDay.Add(w.now.Sub(firstDay).Truncate(day)) }

// between plans something for a random time between two hours, counted from today's midnight.
func (w *world) between(from, to time.Duration, do func()) {
	hour := from + time.Duration(w.dice.Int64N(int64(to-from)+1))
	at := w.today().Add(hour.Truncate(commandTime))
	if at.Before(w.now) {
		at = w.now
	}
	w.agenda = append(w.agenda, event{at, do})
	slices.SortStableFunc(w.agenda, func(a, b event) int { return a.at.Compare(b.at) })
}

// later plans something for the office hours of today, or of so many days ahead.
func (w *world) later(days int, do func()) {
	ahead := time.Duration(days) * day
	w.between(ahead+opening, ahead+officeEnd, do)
}

func (w *world) liveUntil(end time.Time) {
	for len(w.agenda) > 0 && w.agenda[0].at.Before(end) {
		next := w.agenda[0]
		w.agenda = w.agenda[1:]
		w.waitUntil(next.at)
		next.do()
	}
	w.waitUntil(end)
}

// upTo returns a random number from 1 to n.
func (w *world) upTo(n int) int { return 1 + w.dice.IntN(n) }

func (w *world) oneIn(n int) bool { return w.dice.IntN(n) == 0 }

func anyOf[T any](w *world, choices ...T) T { return choices[w.dice.IntN(len(choices))] }

// A story begins a deal or a fault, and plans the rest of it. It returns false if there are no goods for it today.
type story func(*world) bool

// A deck plays its stories in a random order, and always one of those that were played least.
type deck struct {
	stories map[string]story
	played  map[string]int
}

func newDeck(stories map[string]story) deck { return deck{stories, map[string]int{}} }

func (d deck) play(w *world) {
	names := slices.Sorted(maps.Keys(d.stories))
	w.dice.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	slices.SortStableFunc(names, func(a, b string) int { return d.played[a] - d.played[b] })
	for _, name := range names {
		w.story = name
		if d.stories[name](w) {
			d.played[name]++
			return
		}
	}
}

func (d deck) neverPlayed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.stories)), func(name string) bool { return d.played[name] > 0 })
}
