package workers

import (
	"context"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// A worker claims a batch, asks the registry about its codes, and writes the answers.
type worker struct {
	*accountSession
	// These contexts are for claims, for requests to the registry, and for writes to the database.
	// When the session stops, they end in this order.
	claiming, asking, writing context.Context
}

// run processes batches until the context claiming ends. It fails only if it must leave a batch unfinished.
func (w worker) run(queue *claimQueue) error {
	for {
		b := w.claimer.next(w.claiming, w.writing, queue)
		if b == nil {
			return nil
		}
		if err := w.process(b); err != nil {
			return fmt.Errorf("%d codes stay claimed until their lease runs out: %w", b.Len(), err)
		}
	}
}

func (w worker) process(b *batch.Batch) error {
	stopRenewing := wait.Every(w.renewalInterval(), func() { w.renewLease(b) })
	defer stopRenewing()
	ctx, freeMemory := w.memory.Open(w.asking)
	defer freeMemory()

	answers := w.lookUp(ctx, b)
	if !w.guardAllows(b, answers) {
		clear(answers) // The finish then releases every code.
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

// lookUp returns an answer for each code. An answer that is the zero value puts its code back in the queue.
func (w worker) lookUp(ctx context.Context, b *batch.Batch) []api.Answer {
	leave, endLookup := w.activity.enter(stepLookup), w.share.beginLookup()
	slots := &slotObserver{Observer: w.activity, share: w.share, endUrgentDelay: w.claimer.delayUrgentClaims(b), sentAt: time.Now()}
	answers, err := w.registry.lookUp(quota.WithObserver(ctx, slots), b)
	slots.endUrgentDelay()
	if leave(); err == nil {
		endLookup(time.Since(slots.sentAt))
	} else {
		endLookup(0)
	}
	w.registry.handleOutcome(w.asking, w.writing, b, err)
	return answers
}

// slotObserver also tells the claimer and the worker pool of a batch's waits for the rate limiter.
type slotObserver struct {
	quota.Observer
	share          *workerShare
	endUrgentDelay func()
	sentAt         time.Time // of the last request
}

func (o *slotObserver) Waiting() (done func()) {
	waited, endWait := o.Observer.Waiting(), o.share.beginWait()
	return func() {
		o.sentAt = time.Now()
		waited()
		endWait()
		o.endUrgentDelay()
	}
}

// guardAllows reports whether the guard lets the answers be written.
func (w worker) guardAllows(b *batch.Batch, answers []api.Answer) bool {
	allowed, err := w.guard.allows(w.asking, w.writing, b, answers)
	if err != nil {
		w.registry.handleOutcome(w.asking, w.writing, b, err)
	}
	return allowed
}

// finish writes the answers. While the database is unavailable, it keeps trying. A late write is
// still correct, because answers are stored with the time of their claim.
func (w worker) finish(b *batch.Batch, answers []api.Answer) (total batch.Result, err error) {
	defer w.activity.enter(stepFinish)()
	defer prometheus.NewTimer(w.metrics.finishes).ObserveDuration()
	for delay := minPoll; ; delay = min(2*delay, maxPoll) {
		result, err := b.Finish(w.writing, answers)
		total.Add(result)
		w.logError(w.writing, err)
		if err == nil || postgres.IsNewerSchema(err) || !wait.For(w.writing, delay) {
			return total, err
		}
	}
}

// report adds a batch's result to the metrics and the run's totals, and notifies those who wait for answers.
func (w worker) report(b *batch.Batch, result batch.Result) {
	w.outcomes.count(result)
	w.activity.finished(b, result)
	w.claimer.done(b, result)
	if result.Released < b.Len() {
		w.session.notifier.written.Raise()
	}
	w.log.Debug("batch done", "codes", b.Len(), "checked", result.Checked(), "changed", result.Changed,
		"retried", result.Retried, "failed", result.Failed, "released", result.Released)
}
