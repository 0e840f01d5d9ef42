package workers

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/internal/control"
	"sverka/internal/quota/pace"
)

// An accountSession is a session's work for one account. It has its own claims, batch size, guard
// and probes, so that one company's trouble is no other's.
type accountSession struct {
	*accountWorkers
	session  *session
	share    *workerShare
	size     *batchSize
	claimer  *claimer
	registry *registryClient
	guard    *guard
	prober   prober
	// abort ends the work for this account with an error, and with no grace period.
	abort context.CancelCauseFunc
}

func newAccountSession(s *session, workers *accountWorkers, share *workerShare) *accountSession {
	a := &accountSession{accountWorkers: workers, session: s, share: share, size: newBatchSize(s.settings.Dispatcher.BatchSize)}
	a.claimer, a.registry, a.guard = newClaimer(a), &registryClient{accountSession: a}, &guard{accountSession: a}
	a.prober = newProber(a.registry)
	return a
}

// state returns the account's shared state as the last heartbeat read it.
func (a *accountSession) state() *control.AccountState {
	return a.session.heartbeat.state().Of(a.account.Name)
}

// work runs the workers until main returns or ctx ends. The claimed batches are then finished,
// or released when the grace period is over.
func (a *accountSession) work(ctx, asking, writing context.Context, main mainLoop) error {
	// Work stops in three steps: first the claims, then the requests, and last the writes.
	claiming, stopClaiming := context.WithCancel(ctx)
	defer stopClaiming()
	asking, a.abort = context.WithCancelCause(pace.With(asking, a.account.Limiter))
	context.AfterFunc(asking, stopClaiming)
	writing, stopWriting := context.WithCancel(writing)
	defer stopWriting()

	var (
		probes  sync.WaitGroup
		workers errgroup.Group
	)
	probes.Go(func() { a.prober.run(asking) })
	workers.Go(func() error {
		defer stopClaiming()
		if err := main(claiming, a); err != nil && claiming.Err() == nil {
			a.abort(err)
		}
		return nil
	})
	w := worker{accountSession: a, claiming: claiming, asking: asking, writing: writing}
	workers.Go(func() error { return w.run(a.claimer.urgent) })
	for range a.settings.Dispatcher.Workers {
		workers.Go(func() error { return w.run(a.claimer.ordinary) })
	}

	<-claiming.Done()
	grace := a.session.opts.grace
	defer time.AfterFunc(grace, func() { a.abort(nil) }).Stop()
	defer time.AfterFunc(grace+releaseTime, stopWriting).Stop()
	err := workers.Wait()
	a.abort(nil)
	probes.Wait()
	return cmp.Or(abortCause(asking), err)
}

// stateChanged is called after each heartbeat, with the account's shared state before and after it.
func (a *accountSession) stateChanged(old, now *control.AccountState) {
	a.logChanges(old, now)
	a.claimer.stateChanged(old, now)
	a.registry.cancelPaused(now)
	a.prober.probeIfDue(now)
}

func (a *accountSession) logChanges(old, now *control.AccountState) {
	switch b := now.Breaker; {
	case b.IsOpen() && (!old.Breaker.IsOpen() || b.Failures != old.Breaker.Failures):
		a.log.Warn("waiting for the registry; `sverka resume` probes it at once",
			"cause", b.Cause, "next_probe_in", max(0, b.ProbeAt.Sub(now.Now)).Round(time.Second))
	case old.Breaker.IsOpen() && !b.IsOpen():
		a.log.Info("the registry answers again")
	}
	for _, lane := range a.session.opts.lanes {
		switch was, is := old.Paused(string(lane)), now.Paused(string(lane)); {
		case is != nil && was == nil:
			a.log.Warn(is.String())
		case is == nil && was != nil:
			a.log.Info("lane resumed", "lane", lane)
		}
	}
}
