package dispatcher

import (
	"context"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// A worker claims a batch, asks the registry about its codes, and writes the answers.
type worker struct {
	*session
	// When the session stops, these end in this order.
	claiming, asking, writing context.Context
}

// run takes batch after batch until claiming ends. It fails only if it must leave one unfinished.
func (w worker) run(queue *claimQueue) error {
	for {
		b := w.claims.next(w.claiming, w.writing, queue)
		if b == nil {
			return nil
		}
		if err := w.process(b); err != nil {
			return fmt.Errorf("%d codes stay claimed until their lease runs out: %w", b.Len(), err)
		}
	}
}

func (w worker) process(b *batch.Batch) error {
	defer wait.Every(w.renewalInterval(), func() { w.renewLease(b) })()
	ctx, freeMemory := w.memory.Open(w.asking)
	defer freeMemory()

	answers := w.lookUp(ctx, b)
	if !w.plausible(b, answers) {
		clear(answers)
	}
	result, err := w.finish(b, answers)
	w.report(b, result)
	return err
}

func (w worker) renewLease(b *batch.Batch) {
	err := b.Renew(w.withShortTimeout(w.writing))
	w.metrics.renewed(err)
	w.logError(w.writing, err)
}

// lookUp returns an answer for each code. One that is the zero value puts its code back in the queue.
func (w worker) lookUp(ctx context.Context, b *batch.Batch) []api.Answer {
	leave, releaseUrgent := w.activity.enter(stepLookup), w.claims.holdUrgent(b)
	answers, err := w.registry.lookUp(quota.WithObserver(ctx, slotObserver{w.activity, releaseUrgent}), b)
	releaseUrgent()
	leave()
	w.registry.handleOutcome(w.asking, w.writing, b, err)
	return answers
}

// slotObserver also calls granted when a wait for the rate limiter is over.
type slotObserver struct {
	quota.Observer
	granted func()
}

func (o slotObserver) Waiting() (done func()) {
	waited := o.Observer.Waiting()
	return func() {
		waited()
		o.granted()
	}
}

// plausible reports whether the guard lets the answers be written.
func (w worker) plausible(b *batch.Batch, answers []api.Answer) bool {
	allowed, err := w.guard.allows(w.asking, w.writing, b, answers)
	if err != nil {
		w.registry.handleOutcome(w.asking, w.writing, b, err)
	}
	return allowed
}

// finish writes the answers. While the database is away it keeps trying, since they stay true as
// of the time of their claim.
func (w worker) finish(b *batch.Batch, answers []api.Answer) (total batch.Result, err error) {
	defer w.activity.enter(stepFinish)()
	defer prometheus.NewTimer(w.metrics.finishes).ObserveDuration()
	for pause := minPoll; ; pause = min(2*pause, maxPoll) {
		result, err := b.Finish(w.writing, answers)
		total.Add(result)
		w.logError(w.writing, err)
		if err == nil || !wait.For(w.writing, pause) {
			return total, err
		}
	}
}

// report tells everyone who counts or waits what became of a batch.
func (w worker) report(b *batch.Batch, result batch.Result) {
	w.metrics.count(result)
	w.activity.finished(b, result)
	w.claims.done(b, result)
	if result.Released < b.Len() {
		w.notifier.written.Raise()
	}
	w.log.Debug("batch done", "codes", b.Len(), "checked", result.Checked(), "changed", result.Changed,
		"retried", result.Retried, "failed", result.Failed, "released", result.Released)
}
