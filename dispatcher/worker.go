package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// worker takes batch after batch until ctx ends. It fails only if it has to leave one behind.
func (s *shift) worker(ctx context.Context, post *post) error {
	for {
		b := s.next(ctx, post)
		if b == nil {
			return nil
		}
		if err := s.process(b); err != nil {
			return fmt.Errorf("%d codes stay claimed until their lease runs out: %w", b.Len(), err)
		}
	}
}

func (s *shift) process(b *batch.Batch) error {
	defer wait.Every(s.opts.Lease/3, func() { s.renew(b) })()

	ctx, freeMemory := s.memory.Open(s.asking)
	defer freeMemory()

	answers, err := s.ask(ctx, b)
	s.heed(b, err)
	// Answers that are in hand are written even while stopping, so they are judged then too.
	if plausible, err := s.guard(s.writing, b, answers); !plausible {
		clear(answers)
		if err != nil {
			s.heed(b, err)
		}
	}
	result, err := s.finish(b, answers)

	s.ledger.settle(b.Len(), result)
	s.log.Debug("batch done", "codes", b.Len(), "checked", result.Checked(), "changed", result.Changed,
		"retried", result.Retried, "failed", result.Failed, "released", result.Released)
	s.ordinary.wake.raise()
	if result.Released < b.Len() {
		s.wrote.raise()
	}
	return err
}

func (s *shift) renew(b *batch.Batch) {
	err := b.Renew(s.briskly(s.writing))
	s.metrics.renewed(err)
	s.complain(s.writing, err)
}

// ask returns an answer for each code. After an error, some or all are the zero value.
func (s *shift) ask(ctx context.Context, b *batch.Batch) ([]api.Answer, error) {
	defer s.activity.enter(asking)()
	gathered := s.gather(b)
	defer gathered()
	ctx, cancel := context.WithCancel(quota.WithObserver(ctx, turnWatcher{s.activity, gathered}))
	defer cancel()
	s.inHand.Store(b, cancel)
	defer s.inHand.Delete(b)
	s.dropPaused()
	if b.Urgent() > 0 {
		ctx = quota.Urgent(ctx)
	}
	in := inquiry{shift: s, codes: b.Codes(), answers: make([]api.Answer, b.Len())}
	err := in.run(ctx)
	return in.answers, err
}

// turnWatcher also tells when a wait for a turn is over.
type turnWatcher struct {
	quota.Observer
	over func()
}

func (w turnWatcher) Waiting() (done func()) {
	waited := w.Observer.Waiting()
	return func() {
		waited()
		w.over()
	}
}

// finish does not give answers up while the database is away: they hold as of their claim.
func (s *shift) finish(b *batch.Batch, answers []api.Answer) (total batch.Result, err error) {
	defer s.activity.enter(finishing)()
	defer prometheus.NewTimer(s.metrics.finishes).ObserveDuration()
	for pause := shortestPoll; ; pause = min(2*pause, longestPoll) {
		result, err := b.Finish(s.writing, answers)
		total.Add(result)
		s.complain(s.writing, err)
		if err == nil || !wait.For(s.writing, pause) {
			s.metrics.count(total)
			s.activity.finished(b, total)
			return total, err
		}
	}
}

// heed draws the conclusions from how a batch's requests went.
func (s *shift) heed(b *batch.Batch, err error) {
	fault, registrys := errors.AsType[*api.Error](err)
	switch {
	case err == nil:
		s.size.passed(b.Len())
		if s.state.Load().Breaker.Strikes > 0 {
			s.complain(s.writing, s.breaker.ResetBackoff(s.writing))
		}
	case registrys:
		s.heedRegistry(b, fault)
	case errors.Is(err, quota.ErrBreakerOpen):
		s.catchUp()
	case !errors.Is(err, context.Canceled) && !errors.Is(err, errSmallerBatches):
		s.complain(s.asking, err)
		wait.For(s.asking, s.pulse())
	}
}

func (s *shift) heedRegistry(b *batch.Batch, fault *api.Error) {
	switch {
	case fault.Kind == api.TooLarge && b.Len() > 1:
		s.log.Warn("sending smaller batches", "size", s.size.shrink(b.Len()), "cause", fault)
		return
	case s.fatal(fault):
		s.abort(fault)
		return
	}
	s.complain(s.writing, s.breaker.Open(s.writing, outage(fault)))
	s.catchUp()
}

// fatal reports whether the fault ends a run. A server outlasts it: someone may mend the cause.
func (s *shift) fatal(fault *api.Error) bool {
	return !s.node.Serving && (fault.Kind == api.Refused || fault.Kind == api.TooLarge || fault.Kind == api.Misconfigured)
}

func outage(fault *api.Error) quota.Outage {
	return quota.Outage{Cause: fault.Message, RetryAfter: fault.RetryAfter, Throttled: fault.Kind == api.Throttled}
}

// An idle worker looks for codes after the shortest wait, and then ever more seldom.
const shortestPoll, longestPoll = 50 * time.Millisecond, 5 * time.Second
