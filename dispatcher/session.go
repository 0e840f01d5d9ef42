package dispatcher

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/batch"
	"sverka/internal/postgres"
	"sverka/internal/quota/pace"
)

// releaseTime is the time, after the grace period, for putting unfinished batches back.
const releaseTime = 5 * time.Second

type sessionOptions struct {
	lanes      []batch.Lane
	urgentOnly bool
	// A daemon owns buckets, and continues after the errors that end a single run.
	daemon bool
	// grace is how long claimed batches may still be worked on after the session is told to stop.
	grace time.Duration
}

// A session is one call of Serve, Run or Assist: the workers, and the loops that support them.
type session struct {
	*Dispatcher
	grace     time.Duration
	heartbeat *heartbeat
	claimer   *claimer
	registry  *registryClient
	guard     *guard
	notifier  *notifier
	// abort ends the session with an error, and with no grace period.
	abort context.CancelCauseFunc
}

func (d *Dispatcher) newSession(opts sessionOptions) *session {
	s := &session{Dispatcher: d, grace: opts.grace, notifier: newNotifier(d)}
	abort := func(err error) { s.abort(err) } // s.abort is set when the work starts.
	size := newBatchSize(d.settings.Dispatcher.BatchSize)
	s.heartbeat = newHeartbeat(d, opts, abort)
	s.claimer = newClaimer(d, opts, s.heartbeat, size)
	s.registry = &registryClient{Dispatcher: d, heartbeat: s.heartbeat, size: size, abort: abort}
	s.guard = &guard{Dispatcher: d, heartbeat: s.heartbeat, registry: s.registry, abort: abort}
	return s
}

// work runs the workers until mainLoop returns or ctx ends. The claimed batches are then finished,
// or released when the grace period is over.
func (s *session) work(ctx context.Context, mainLoop func(context.Context) error) error {
	// This timeout is longer than a lease, because a statement may have to wait that long for a lock that a frozen process holds.
	ctx = postgres.WithStatementTimeout(ctx, s.settings.StatementTimeout())
	ctx = pace.With(ctx, s.account.Limiter)

	// Work stops in three steps: first the claims, then the requests, and last the writes.
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	var asking context.Context
	asking, s.abort = context.WithCancelCause(writing)
	claiming, stopClaiming := context.WithCancel(ctx)
	defer stopClaiming()
	context.AfterFunc(asking, stopClaiming)

	stopLoops, err := s.startLoops(ctx, writing)
	if err != nil {
		return err
	}
	defer stopLoops()

	var group errgroup.Group
	group.Go(func() error {
		defer stopClaiming()
		if err := mainLoop(claiming); err != nil && claiming.Err() == nil {
			s.abort(err)
		}
		return nil
	})
	w := worker{session: s, claiming: claiming, asking: asking, writing: writing}
	group.Go(func() error { return w.run(s.claimer.urgent) })
	for range s.settings.Dispatcher.Workers {
		group.Go(func() error { return w.run(s.claimer.ordinary) })
	}

	<-claiming.Done()
	defer time.AfterFunc(s.grace, func() { s.abort(nil) }).Stop()
	defer time.AfterFunc(s.grace+releaseTime, stopWriting).Stop()
	err = group.Wait()
	if cause := context.Cause(asking); cause != nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return err
}

// startLoops registers the node, and starts the loops that run beside the workers until stop is called.
func (s *session) startLoops(starting, writing context.Context) (stop func(), err error) {
	probes := newProber(s.registry)
	s.heartbeat.listeners = []stateListener{s.claimer.stateChanged, s.registry.stateChanged, probes.stateChanged}
	if err := s.heartbeat.join(starting); err != nil {
		return nil, err
	}
	loops := []func(context.Context){
		s.heartbeat.run,
		s.listen,
		s.notifier.run,
		probes.run,
		rescuer{s.Dispatcher, s.claimer}.run,
		unfreezer{s.Dispatcher, s.heartbeat.connection}.run,
	}
	ctx, cancel := context.WithCancel(writing)
	var running sync.WaitGroup
	for _, loop := range loops {
		running.Go(func() { loop(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
		s.heartbeat.leave(writing)
	}, nil
}

// listen acts on other processes' notifications, so that nothing waits for its next poll.
func (s *session) listen(ctx context.Context) {
	postgres.Listen(ctx, s.pool, func(topic postgres.Topic) {
		if topic == postgres.Control || topic == postgres.Anything {
			s.heartbeat.beatSoon()
		}
		if topic == postgres.Work || topic == postgres.Anything {
			s.claimer.wakeWorkers()
		}
	})
}
