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

// maxSilence is how long the registry may answer nothing before a node reports that.
const maxSilence = 5 * time.Second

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

// activity measures what an account's workers spend their time on.
type activity struct {
	mu      sync.Mutex
	in      [steps]int // workers in each step
	total   totals
	samples []totals // earlier totals, a second or more apart, the oldest first
	// askedAt is when the first request since the last answer was sent, or zero.
	askedAt time.Time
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

func (a *activity) requestSent() {
	a.update(func() {
		a.total.requests++
		if a.askedAt.IsZero() {
			a.askedAt = a.total.at
		}
	})
}

// finished counts a batch's codes that need no further attempt.
func (a *activity) finished(b *batch.Batch, result batch.Result) {
	done := float64(result.Checked() + result.Failed)
	rechecks := 0.0
	for i := range b.Len() {
		if b.Lane(i) == batch.Recheck {
			rechecks++
		}
	}
	a.update(func() {
		if done > 0 {
			a.askedAt = time.Time{}
		}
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

// workersByState counts the workers by what they wait for. All workers in a queue count as waiting
// for what the first of them waits for.
func (a *activity) workersByState() (workers [states]int) {
	claiming := onDatabase
	if a.in[stepIdle] > 0 {
		claiming = onNothing
	}
	limited := onQuota
	if a.in[stepReserve] > 0 {
		limited = onDatabase
	}
	switch {
	case a.in[stepNoWorker] == 0:
		workers[claiming] += a.in[stepClaim]
	case a.in[stepLimiter] >= maxWaitingBatches:
		workers[limited] += a.in[stepClaim]
	default:
		// Other accounts are using those workers.
	}
	workers[limited] += a.in[stepLimiter]
	workers[onAPI] += a.in[stepLookup] - a.in[stepLimiter]
	workers[onDatabase] += a.in[stepFinish]
	return workers
}

func (a *activity) now() (workers [states]int) {
	a.update(func() { workers = a.workersByState() })
	return workers
}

// load returns what the workers did in the last loadWindow, but since the last idle second at most.
// So it describes a run from its first seconds on, and a pause at once.
func (a *activity) load() (load control.Load) {
	a.update(func() {
		a.sample()
		load = a.since(a.samples[0])
		if a.workersByState()[onAPI] > 0 && a.total.at.Sub(a.askedAt) >= maxSilence {
			load.UnansweredSince = a.askedAt
		}
	})
	return load
}

// sample keeps the present totals, at most once a second, and drops the samples that load no longer covers.
func (a *activity) sample() {
	now := a.total
	last := a.samples[len(a.samples)-1]
	if now.at.Sub(last.at) < time.Second {
		return
	}
	lately := a.since(last)
	now.idle = lately.MostlyIdle() && lately.CodesPerSecond == 0
	if now.idle && a.in[stepLookup] == 0 {
		a.askedAt = time.Time{}
	}
	a.samples = slices.DeleteFunc(a.samples, func(t totals) bool {
		return t != last && (now.idle || last.idle || now.at.Sub(t.at) > loadWindow)
	})
	a.samples = append(a.samples, now)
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
	seconds := a.total.at.Sub(then.at).Seconds()
	requests := a.total.requests - then.requests
	return control.Load{
		Idle:              spent[onNothing] / all,
		Quota:             spent[onQuota] / all,
		API:               spent[onAPI] / all,
		Database:          spent[onDatabase] / all,
		SentPerSecond:     requests / seconds,
		CodesPerSecond:    (a.total.codes - then.codes) / seconds,
		RechecksPerSecond: (a.total.rechecks - then.rechecks) / seconds,
		// Requests that hang count too, or a dead registry would seem to take no time.
		LatencySeconds: spent[onAPI] / max(1, requests, float64(a.workersByState()[onAPI])),
	}
}
