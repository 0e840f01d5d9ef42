package workers

import (
	"slices"
	"sync"
	"time"

	"sverka/batch"
	"sverka/internal/control"
)

// loadWindow is the time over which a node reports its load.
const loadWindow = time.Minute

// A step is a part of a worker's loop.
type step int

const (
	stepClaim    step = iota // waiting in the ordinary claim queue
	stepIdle                 // within stepClaim: the first in the queue has found no codes
	stepNoWorker             // within stepClaim: the first in the queue waits for the worker pool
	stepLookup               // asking the registry
	stepLimiter              // within stepLookup: waiting for the rate limiter
	stepReserve              // within stepLimiter: a round trip to the database
	stepFinish               // writing a batch
	steps
)

// A worker's state is what it waits for.
const (
	onNothing = iota
	onQuota
	onAPI
	onDatabase
	states
)

var stateNames = [states]string{onNothing: "idle", onQuota: "quota", onAPI: "api", onDatabase: "database"}

// activity measures what an account's workers spend their time on. It is their quota.Observer too.
type activity struct {
	mu      sync.Mutex
	in      [steps]int // workers in each step
	total   totals
	samples []totals // earlier totals, a second or more apart, the oldest first
}

// totals are all that the workers had done by some moment.
type totals struct {
	at                        time.Time
	spent                     [states]float64 // seconds, added up over the workers
	requests, codes, rechecks float64
	idle                      bool // nothing was done since the sample before
}

func newActivity() *activity {
	start := totals{at: time.Now()}
	return &activity{total: start, samples: []totals{start}}
}

func (a *activity) enter(s step) (leave func()) {
	a.update(func() { a.in[s]++ })
	return func() { a.update(func() { a.in[s]-- }) }
}

func (a *activity) Reserving() (done func()) { return a.enter(stepReserve) }

func (a *activity) Waiting() (done func()) {
	leave := a.enter(stepLimiter)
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
	for state, n := range a.workersByState() {
		a.total.spent[state] += float64(n) * now.Sub(a.total.at).Seconds()
	}
	a.total.at = now
	change()
}

// workersByState counts the workers in a queue as waiting for whatever the first of them waits for.
func (a *activity) workersByState() (workers [states]int) {
	claiming, limited := onDatabase, onQuota
	if a.in[stepIdle] > 0 {
		claiming = onNothing
	}
	if a.in[stepReserve] > 0 {
		limited = onDatabase
	}
	switch {
	case a.in[stepNoWorker] == 0:
		workers[claiming] += a.in[stepClaim]
	case a.in[stepLimiter] >= maxWaitingBatches:
		workers[limited] += a.in[stepClaim]
	} // Otherwise those workers are other accounts' now.
	workers[limited] += a.in[stepLimiter]
	workers[onAPI] += a.in[stepLookup] - a.in[stepLimiter]
	workers[onDatabase] += a.in[stepFinish]
	return workers
}

func (a *activity) now() (workers [states]int) {
	a.update(func() { workers = a.workersByState() })
	return workers
}

// load covers the last loadWindow, but no time before the last idle second. So it
// describes a run from its first seconds on, and a pause at once.
func (a *activity) load() (load control.Load) {
	a.update(func() {
		now := a.total
		if last := a.samples[len(a.samples)-1]; now.at.Sub(last.at) >= time.Second {
			a.samples = slices.DeleteFunc(a.samples, func(t totals) bool { return now.at.Sub(t.at) > loadWindow && t != last })
			lately := a.since(last)
			if now.idle = lately.MostlyIdle() && lately.CodesPerSecond == 0; now.idle || last.idle {
				a.samples = append(a.samples[:0], last)
			}
			a.samples = append(a.samples, now)
		}
		load = a.since(a.samples[0])
	})
	return load
}

func (a *activity) since(then totals) control.Load {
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
		LatencySeconds: spent[onAPI] / max(1, requests, float64(a.workersByState()[onAPI])),
	}
}
