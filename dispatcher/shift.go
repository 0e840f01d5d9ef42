package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/quota"
)

// releaseTime is what is left, after the grace period, for putting batches back.
const releaseTime = 5 * time.Second

// A shift is one call of Run or Serve: its workers, and what they share.
type shift struct {
	*Dispatcher
	lanes   []batch.Lane
	node    control.Node
	breaker quota.Breaker
	// reserve is the heartbeat's own connection: all the pool's may be waiting for a frozen process.
	reserve *pgxpool.Pool
	beating sync.Mutex

	// asking ends when requests are to be dropped, and writing when writes are.
	asking, writing context.Context
	// abort ends the shift with an error, and with no grace.
	abort context.CancelCauseFunc

	state atomic.Pointer[control.State] // at most a heartbeat old
	due   atomic.Pointer[batch.Due]     // what the recheck lane holds

	ordinary, urgent *post
	changed          signal // the shared state has
	idle             signal // a claim has come back empty
	probe            signal // the breaker is open
	wrote            signal // a batch has its outcomes

	size       batchSize
	ledger     ledger
	inHand     sync.Map // from each *batch.Batch being asked about to its context.CancelFunc
	lastPassed atomic.Pointer[string]
	gathering  atomic.Int32 // batches that urgent codes pile up behind
	recent     recentFindings
	narrowed   atomic.Int64 // parts of failed batches that were answered, which is progress before it is written
}

// A signal wakes one waiter, now or when it next waits.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// wait returns when the signal is raised or the time is up, and false if ctx has ended.
func (s signal) wait(ctx context.Context, limit time.Duration) bool {
	select {
	case <-s:
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (d *Dispatcher) bindHost(ctx context.Context) error {
	if d.opts.APIHost == "" {
		return nil
	}
	return control.BindHost(ctx, d.pool, d.opts.APIHost, "")
}

func (d *Dispatcher) newShift(lanes []batch.Lane, serving bool) *shift {
	host, _ := os.Hostname()
	s := &shift{
		Dispatcher: d,
		lanes:      lanes,
		node: control.Node{
			ID: rand.Int64(), Name: fmt.Sprintf("%s:%d", host, os.Getpid()),
			Serving: serving, Workers: d.opts.Workers, RequestsPerSecond: d.opts.RequestsPerSecond,
		},
		ordinary: newPost(false), urgent: newPost(true),
		changed: newSignal(), idle: newSignal(), probe: newSignal(), wrote: newSignal(),
		size: batchSize{now: d.opts.BatchSize, most: d.opts.BatchSize},
	}
	if serving {
		s.node.ID = d.id
	}
	s.breaker = quota.Breaker{Pool: d.pool, Node: s.node.ID, Backoff: d.opts.Backoff}
	s.due.Store(&batch.Due{})
	return s
}

// work runs the workers until lead returns or ctx ends. The batches in hand are then
// finished, or released when the grace period is over.
func (s *shift) work(ctx context.Context, lead func(context.Context) error) error {
	// Behind a frozen process, a statement may rightly wait for over a lease.
	ctx = postgres.WithStatementTimeout(ctx, max(2*s.opts.Lease, 5*time.Second))
	var stopWriting context.CancelFunc
	s.writing, stopWriting = context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	s.asking, s.abort = context.WithCancelCause(s.writing)
	claiming, stopClaiming := context.WithCancel(ctx)
	defer stopClaiming()
	context.AfterFunc(s.asking, stopClaiming)

	leave, err := s.join(ctx)
	if err != nil {
		return err
	}
	defer leave()

	var crew errgroup.Group
	crew.Go(func() error {
		defer stopClaiming()
		if err := lead(claiming); err != nil && claiming.Err() == nil {
			s.abort(err)
		}
		return nil
	})
	for i := range s.opts.Workers + 1 {
		post := s.ordinary
		if i == 0 {
			post = s.urgent
		}
		crew.Go(func() error { return s.worker(claiming, post) })
	}

	<-claiming.Done()
	defer time.AfterFunc(s.opts.Grace, func() { s.abort(nil) }).Stop()
	defer time.AfterFunc(s.opts.Grace+releaseTime, stopWriting).Stop()
	err = crew.Wait()
	if cause := context.Cause(s.asking); !errors.Is(cause, context.Canceled) && cause != nil {
		return cause
	}
	return err
}

// complain logs a fault that will be tried again, unless it only comes of stopping.
func (s *shift) complain(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.metrics.faults.Inc()
		s.log.Warn("database fault; trying again", "error", err)
	}
}
