package workers

import (
	"context"
	"errors"
	"sync"
	"time"

	"sverka/batch"
	"sverka/internal/postgres"
)

// releaseTime is the time, after the grace period, for putting unfinished batches back.
const releaseTime = 5 * time.Second

type sessionOptions struct {
	lanes      []batch.Lane
	urgentOnly bool
	// A daemon owns buckets.
	daemon  bool
	started func()
	// outlastFaults continues after the faults that end a single run, because someone may fix their cause.
	outlastFaults bool
	// grace is how long claimed batches may still be worked on after the session is told to stop.
	grace time.Duration
}

// A session is one call of Serve, Run or Assist: the work for each account, and the loops that all of them share.
type session struct {
	*Engine
	opts      sessionOptions
	parts     []*accountSession
	heartbeat *heartbeat
	notifier  *notifier
	waker     *waker
	budget    runBudget
	// abortAll ends the session with an error, and with no grace period.
	abortAll context.CancelCauseFunc
}

// A mainLoop runs beside an account's workers. When it returns, they stop.
type mainLoop func(context.Context, *accountSession) error

func (d *Engine) newSession(opts sessionOptions) *session {
	s := &session{Engine: d, opts: opts, notifier: newNotifier(d)}
	s.heartbeat, s.waker = newHeartbeat(s), newWaker(s)
	workers := &workerPool{size: d.settings.Dispatcher.Workers}
	for _, a := range d.accounts {
		s.parts = append(s.parts, newAccountSession(s, a, workers.newShare()))
	}
	return s
}

// work runs each account's workers until its main loop returns or ctx ends. An account's error stops no other account.
func (s *session) work(ctx context.Context, main mainLoop) error {
	// This timeout is longer than a lease, because a statement may have to wait that long for a lock that a frozen process holds.
	ctx = postgres.WithStatementTimeout(ctx, s.settings.StatementTimeout())
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(s.opts.grace+releaseTime, stopWriting) })()
	var asking context.Context
	asking, s.abortAll = context.WithCancelCause(writing)

	stopLoops, err := s.startLoops(ctx, writing)
	if err != nil {
		return err
	}
	defer stopLoops()
	if s.opts.started != nil {
		s.opts.started()
	}

	var running sync.WaitGroup
	errs := make([]error, len(s.parts))
	for i, a := range s.parts {
		running.Go(func() { errs[i] = a.account.Explain(a.work(ctx, asking, writing, main)) })
	}
	running.Wait()
	if cause := abortCause(asking); cause != nil {
		return cause
	}
	return errors.Join(errs...)
}

// abortCause returns the error that the context was cancelled with, if any.
func abortCause(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// startLoops registers the node, and starts the loops that run beside the workers until stop is called.
func (s *session) startLoops(starting, writing context.Context) (stop func(), err error) {
	if err := s.heartbeat.join(starting); err != nil {
		return nil, err
	}
	loops := []func(context.Context){
		s.heartbeat.run,
		s.listen,
		s.waker.run,
		s.notifier.run,
		rescuer{s.Engine, s.waker}.run,
		unfreezer{s.Engine, s.heartbeat.connection}.run,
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
			s.waker.codesQueued()
		}
	})
}
