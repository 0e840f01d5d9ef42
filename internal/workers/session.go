package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// releaseTime is the time, after the grace period, for putting unfinished batches back.
const releaseTime = 5 * time.Second

type sessionOptions struct {
	lanes      []batch.Lane
	urgentOnly bool
	// serving says that the session works until it is stopped, and owns buckets.
	serving bool
	// outlastFaults continues after the faults that end a single run, because someone may fix their cause.
	outlastFaults bool
	// grace is how long claimed batches may still be worked on after the session is told to stop.
	grace time.Duration
	// started, if set, is called once the node is listed.
	started func()
}

// A session is one call of Serve, Run or Assist: the work for each account, and the loops that all of them share.
type session struct {
	pool             *pgxpool.Pool
	opts             sessionOptions
	statementTimeout time.Duration
	ownedBuckets     prometheus.Gauge

	accounts  []*accountSession
	workers   *workerPool
	budget    *runBudget
	heartbeat *heartbeat
	notifier  notifier
	waker     *waker
	rescuer   rescuer
	unfreezer unfreezer

	// abort ends the session with an error, and with no grace period. It is set when the work begins.
	abort context.CancelCauseFunc
}

// A mainLoop runs beside an account's workers. When it returns, they stop.
type mainLoop func(context.Context, *accountSession) error

func (e *Engine) newSession(opts sessionOptions) *session {
	c := e.settings
	s := &session{
		pool:             e.pool,
		opts:             opts,
		statementTimeout: c.statementTimeout,
		ownedBuckets:     e.metrics.buckets,
		workers:          &workerPool{size: c.workers},
		budget:           new(runBudget),
		notifier:         notifier{pool: e.pool, lease: c.lease, written: wait.NewSignal()},
		waker:            &waker{pool: e.pool, faults: e.faults, queued: wait.NewSignal(), claimers: map[string]*claimer{}},
	}
	id := cmp.Or(c.nodeID, rand.Int64())
	s.heartbeat = &heartbeat{
		pool:     e.pool,
		nodeID:   id,
		lease:    c.lease,
		host:     c.host,
		describe: func() control.Node { return e.describeNode(id, opts.serving) },
		changed:  s.stateChanged,
		abort:    func(err error) { s.abort(err) },
		faults:   e.faults,
		early:    wait.NewSignal(),
	}
	s.rescuer = rescuer{
		queue:    batch.NewQueue(e.pool, c.queue),
		interval: c.lease.renewalInterval(),
		wake:     s.waker.codesQueued,
		rescued:  e.metrics.rescued,
		faults:   e.faults,
		log:      e.log,
	}
	s.unfreezer = unfreezer{
		heartbeat:   s.heartbeat,
		lease:       c.lease,
		frozenAfter: c.frozenAfter,
		ended:       e.metrics.frozen,
		faults:      e.faults,
		log:         e.log,
	}
	for _, work := range e.accounts {
		a := e.newAccountSession(s, work)
		s.accounts = append(s.accounts, a)
		s.waker.claimers[work.account.Name] = a.claimer
	}
	return s
}

// describeNode returns what a heartbeat tells the other processes about this one.
func (e *Engine) describeNode(id int64, serving bool) control.Node {
	host, _ := os.Hostname()
	node := control.Node{
		ID:       id,
		Name:     fmt.Sprintf("%s:%d", host, os.Getpid()),
		Serving:  serving,
		Workers:  e.settings.workers,
		Reload:   *e.reload.Load(),
		Accounts: map[string]control.NodeAccount{},
	}
	for _, a := range e.accounts {
		described := a.account.Describe()
		described.Load = a.activity.load()
		if !e.settings.library { // A library's long lease must not keep other nodes from ending frozen transactions.
			described.Lease = time.Duration(e.settings.lease)
		}
		node.Accounts[a.account.Name] = described
	}
	return node
}

// work runs each account's workers until its main loop returns or ctx ends. An account's error stops no other account.
func (s *session) work(ctx context.Context, main mainLoop) error {
	ctx = postgres.WithStatementTimeout(ctx, s.statementTimeout)
	// Requests and writes go on after ctx has ended, but for no longer than the grace period and the releases take.
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	detach := context.AfterFunc(ctx, func() { time.AfterFunc(s.opts.grace+releaseTime, stopWriting) })
	defer detach()
	asking, abort := context.WithCancelCause(writing)
	s.abort = abort

	if err := s.heartbeat.join(ctx); err != nil {
		return err
	}
	defer s.heartbeat.leave(writing)
	stopLoops := wait.Go(writing, s.heartbeat.run, s.listen, s.waker.run, s.notifier.run, s.rescuer.run, s.unfreezer.run)
	defer stopLoops()
	if s.opts.started != nil {
		s.opts.started()
	}

	var running sync.WaitGroup
	errs := make([]error, len(s.accounts))
	for i, a := range s.accounts {
		running.Go(func() {
			err := a.work(stages{claiming: ctx, asking: asking, writing: writing}, main)
			errs[i] = a.account.Explain(err)
		})
	}
	running.Wait()
	return cmp.Or(abortCause(asking), errors.Join(errs...))
}

// abortCause returns the error that the context was cancelled with, if any.
func abortCause(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// stateChanged is called after each heartbeat, with the shared state before and after it.
func (s *session) stateChanged(old, now *control.State) {
	owned := 0
	for _, a := range s.accounts {
		from, to := now.Buckets(s.heartbeat.nodeID, a.account.Name)
		owned += int(to - from)
	}
	if s.opts.serving {
		s.ownedBuckets.Set(float64(owned) / float64(len(s.accounts)))
	}
	for _, a := range s.accounts {
		a.stateChanged(old, now)
	}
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
