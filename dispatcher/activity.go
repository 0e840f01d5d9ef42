package dispatcher

import (
	"slices"
	"sync"
	"time"

	"sverka/batch"
	"sverka/internal/control"
)

// recent is the time over which a node's load is told.
const recent = time.Minute

// A step is a stretch of a worker's loop.
type step int

const (
	lining    step = iota // at the ordinary post, for a batch
	resting               // within lining: the first in line has found none
	asking                // the registry
	waiting               // within asking: for a turn
	booking               // within waiting: a round trip to the database
	finishing             // a batch
	steps
)

// What a worker waits for.
const (
	onNothing = iota
	onQuota
	onAPI
	onDatabase
	states
)

var stateNames = [states]string{onNothing: "idle", onQuota: "quota", onAPI: "api", onDatabase: "database"}

// activity accounts for the workers' time. It is their quota.Watcher too.
type activity struct {
	mu    sync.Mutex
	in    [steps]int // workers in each step
	total tally
	marks []tally // earlier totals, a second or more apart, the oldest first
}

// tally is all that the workers had done by some moment.
type tally struct {
	at                        time.Time
	spent                     [states]float64 // seconds of a worker
	requests, codes, rechecks float64
	rested                    bool // since the mark before
}

func newActivity() *activity {
	start := tally{at: time.Now()}
	return &activity{total: start, marks: []tally{start}}
}

func (a *activity) enter(s step) (leave func()) {
	a.update(func() { a.in[s]++ })
	return func() { a.update(func() { a.in[s]-- }) }
}

func (a *activity) Booking() (done func()) { return a.enter(booking) }

func (a *activity) Waiting() (done func()) {
	leave := a.enter(waiting)
	return func() {
		leave()
		a.update(func() { a.total.requests++ })
	}
}

// finished counts a batch's codes that need no further attempt.
func (a *activity) finished(b *batch.Batch, result batch.Result) {
	done, rechecks := float64(result.Checked()+result.Failed), 0.0
	for i := range b.Len() {
		if b.Lane(i) == batch.Recheck {
			rechecks++
		}
	}
	a.update(func() {
		a.total.codes += done
		a.total.rechecks += done * rechecks / float64(b.Len())
	})
}

// update accounts for the time up to now, and then makes a change.
func (a *activity) update(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	for state, n := range a.census() {
		a.total.spent[state] += float64(n) * now.Sub(a.total.at).Seconds()
	}
	a.total.at = now
	change()
}

// census counts those who stand in a line as waiting for what the first in it waits for.
func (a *activity) census() (workers [states]int) {
	post, gate := onDatabase, onQuota
	if a.in[resting] > 0 {
		post = onNothing
	}
	if a.in[booking] > 0 {
		gate = onDatabase
	}
	workers[post] += a.in[lining]
	workers[gate] += a.in[waiting]
	workers[onAPI] += a.in[asking] - a.in[waiting]
	workers[onDatabase] += a.in[finishing]
	return workers
}

func (a *activity) now() (workers [states]int) {
	a.update(func() { workers = a.census() })
	return workers
}

// load tells of the recent time, but of none before the last second of rest. So it
// describes a run from its first seconds on, and a pause at once.
func (a *activity) load() (load control.Load) {
	a.update(func() {
		now := a.total
		if last := a.marks[len(a.marks)-1]; now.at.Sub(last.at) >= time.Second {
			a.marks = slices.DeleteFunc(a.marks, func(t tally) bool { return now.at.Sub(t.at) > recent && t != last })
			lately := a.since(last)
			if now.rested = lately.MostlyIdle() && lately.CodesPerSecond == 0; now.rested || last.rested {
				a.marks = append(a.marks[:0], last)
			}
			a.marks = append(a.marks, now)
		}
		load = a.since(a.marks[0])
	})
	return load
}

func (a *activity) since(then tally) control.Load {
	var (
		spent [states]float64
		all   float64
	)
	for state := range spent {
		spent[state] = a.total.spent[state] - then.spent[state]
		all += spent[state]
	}
	if all == 0 {
		return control.Load{Idle: 1}
	}
	seconds, requests := a.total.at.Sub(then.at).Seconds(), a.total.requests-then.requests
	return control.Load{
		Idle: spent[onNothing] / all, Quota: spent[onQuota] / all, API: spent[onAPI] / all, Database: spent[onDatabase] / all,
		SentPerSecond:     requests / seconds,
		CodesPerSecond:    (a.total.codes - then.codes) / seconds,
		RechecksPerSecond: (a.total.rechecks - then.rechecks) / seconds,
		// Requests that hang count too, or a dead registry would seem to take no time.
		LatencySeconds: spent[onAPI] / max(1, requests, float64(a.census()[onAPI])),
	}
}
