package workers

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/batch"
	"sverka/internal/account"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// stages are the contexts for claims, for requests to the registry, and for writes to the database.
// When work stops, they end in this order.
type stages struct{ claiming, asking, writing context.Context }

// An accountSession is a session's work for one account. It has its own claims, batch size, guard
// and probes, so that one company's trouble is no other's.
type accountSession struct {
	account *account.Account
	queue   *batch.Queue
	view    accountView
	lanes   []batch.Lane
	grace   time.Duration
	workers int // without the one for urgent codes

	claimer  *claimer
	registry *registry
	worker   *worker
	prober   prober
	mender   clockMender
	settler  *settler

	// abort ends the work for this account with an error, and with no grace period. It is set when the work begins.
	abort context.CancelCauseFunc
}

func (e *Engine) newAccountSession(s *session, work accountWork) *accountSession {
	c := e.settings
	company := work.account
	view := accountView{heartbeat: s.heartbeat, account: company.Name}
	size := newBatchSize(c.batchSize, company.Log)
	share := s.workers.newShare()
	a := &accountSession{account: company, queue: work.queue, view: view, lanes: s.opts.lanes, grace: s.opts.grace, workers: c.workers}

	a.claimer = &claimer{
		queue:      work.queue,
		lanes:      s.opts.lanes,
		view:       view,
		size:       size,
		budget:     s.budget,
		share:      share,
		wakerPolls: len(e.accounts) > 1,
		activity:   work.activity,
		metrics:    e.metrics,
		faults:     e.faults,
		ordinary:   newClaimQueue(s.opts.urgentOnly),
		urgent:     newClaimQueue(true),
		idle:       wait.NewSignal(),
	}
	a.claimer.setDue(batch.Due{})
	a.registry = &registry{lookup: company.Lookup, passing: work.queue.Passing, size: size, log: company.Log}
	failures := failureHandler{
		breaker:   company.Breaker,
		size:      size,
		view:      view,
		retryWait: c.lease.heartbeatInterval(),
		faults:    e.faults,
	}
	if !s.opts.outlastFaults {
		failures.abort = func(err error) { a.abort(err) }
	}
	a.prober = prober{
		breaker:  company.Breaker,
		nodeID:   s.heartbeat.nodeID,
		gate:     quota.Gate{Limiter: company.Limiter, Priority: quota.Probe},
		registry: a.registry,
		failures: failures,
		faults:   e.faults,
		due:      wait.NewSignal(),
	}
	a.settler = &settler{
		pool:     e.pool,
		view:     view,
		size:     size,
		gate:     quota.Gate{Limiter: company.Limiter, Priority: quota.Urgent},
		registry: a.registry,
		failures: failures,
		faults:   e.faults,
		due:      wait.NewSignal(),
		idle:     a.claimer.idle,
	}
	a.mender = clockMender{
		daily:    e.dailyRunsOf(company.Name),
		interval: c.lease.renewalInterval(),
		view:     view,
		faults:   e.faults,
		log:      company.Log,
		setBack:  wait.NewSignal(),
	}
	a.worker = &worker{
		lease:    c.lease,
		limiter:  company.Limiter,
		memory:   e.memory,
		view:     view,
		claimer:  a.claimer,
		share:    share,
		registry: a.registry,
		failures: failures,
		guard: &guard{
			pool:     e.pool,
			account:  company.Name,
			label:    company.Label,
			shares:   c.guard,
			view:     view,
			size:     size,
			registry: a.registry,
			gate:     quota.Gate{Limiter: company.Limiter},
			abort:    failures.abort,
			faults:   e.faults,
		},
		written:  s.notifier.written,
		activity: work.activity,
		outcomes: work.outcomes,
		metrics:  e.metrics,
		faults:   e.faults,
		log:      company.Log,
	}
	return a
}

// work runs the workers until main returns or the session stops claiming. The claimed batches are then
// finished, or released when the grace period is over.
func (a *accountSession) work(session stages, main mainLoop) error {
	claiming, stopClaiming := context.WithCancel(session.claiming)
	defer stopClaiming()
	asking, abort := context.WithCancelCause(session.asking)
	defer abort(nil)
	a.abort = abort
	context.AfterFunc(asking, stopClaiming)
	writing, stopWriting := context.WithCancel(session.writing)
	defer stopWriting()
	own := stages{claiming: claiming, asking: asking, writing: writing}

	stopProbes := wait.Go(asking, a.prober.run)
	var workers errgroup.Group
	workers.Go(func() error {
		defer stopClaiming()
		if err := main(claiming, a); err != nil && claiming.Err() == nil {
			abort(err)
		}
		return nil
	})
	workers.Go(func() error { return a.worker.run(own, a.claimer.urgent) })
	if slices.Contains(a.lanes, batch.New) {
		workers.Go(func() error {
			a.settler.run(own)
			return nil
		})
	}
	for range a.workers {
		workers.Go(func() error { return a.worker.run(own, a.claimer.ordinary) })
	}

	<-claiming.Done()
	endOfGrace := time.AfterFunc(a.grace, func() { abort(nil) })
	defer endOfGrace.Stop()
	endOfReleases := time.AfterFunc(a.grace+releaseTime, stopWriting)
	defer endOfReleases.Stop()
	err := workers.Wait()
	stopProbes()
	return cmp.Or(abortCause(asking), err)
}

// stateChanged is called after each heartbeat, with the shared state before and after it.
func (a *accountSession) stateChanged(oldState, state *control.State) {
	old := oldState.Of(a.account.Name)
	now := state.Of(a.account.Name)
	a.logBreaker(old, now)
	a.logPauses(old, now)
	a.claimer.stateChanged(old, now)
	a.worker.inFlight.cancelPaused(now)
	a.prober.probeIfDue(now)
	a.settler.settleIfDue(now)
	if wasSetBack(old.Now, now.Now) {
		a.mender.setBack.Raise()
	}

	oldFrom, oldTo := a.view.bucketsIn(oldState)
	if from, to := a.view.bucketsIn(state); from != oldFrom || to != oldTo {
		a.account.Log.Info("owning buckets", "count", to-from, "first", from)
	}
}

func (a *accountSession) logBreaker(old, now *control.AccountState) {
	breaker := now.Breaker
	switch {
	case breaker.IsOpen() && (!old.Breaker.IsOpen() || breaker.Failures != old.Breaker.Failures):
		a.account.Log.Warn("waiting for the registry; `sverka resume` probes it at once",
			"cause", breaker.Cause, "next_probe_in", max(0, breaker.ProbeAt.Sub(now.Now)).Round(time.Second))
	case old.Breaker.IsOpen() && !breaker.IsOpen():
		a.account.Log.Info("the registry answers again")
	}
}

func (a *accountSession) logPauses(old, now *control.AccountState) {
	for _, lane := range a.lanes {
		wasPaused := old.Paused(string(lane)) != nil
		pause := now.Paused(string(lane))
		switch {
		case pause != nil && !wasPaused:
			a.account.Log.Warn(pause.String())
		case pause == nil && wasPaused:
			a.account.Log.Info("lane resumed", "lane", lane)
		}
	}
}
