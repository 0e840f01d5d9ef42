package workers

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// A worker claims a batch, asks the registry about its codes, and writes the answers.
// All of an account's goroutines run the same worker.
type worker struct {
	lease    lease
	limiter  *quota.Limiter
	memory   *memoryBudget
	view     accountView
	claimer  *claimer
	share    *workerShare
	registry *registry
	failures failureHandler
	guard    *guard
	written  wait.Signal // raised when answers have been written

	activity *activity
	outcomes outcomeMetrics
	metrics  *metrics
	faults   faultLog
	log      *slog.Logger

	inFlight inFlight
}

// run processes batches until ctx.claiming ends. It fails only if it must leave a batch unfinished.
func (w *worker) run(ctx stages, queue *claimQueue) error {
	for {
		b := w.claimer.next(ctx, queue)
		if b == nil {
			return nil
		}
		if err := w.process(ctx, b); err != nil {
			return fmt.Errorf("%d codes stay claimed until their lease runs out: %w", b.Len(), err)
		}
	}
}

func (w *worker) process(ctx stages, b *batch.Batch) error {
	stopRenewing := wait.Every(w.lease.renewalInterval(), func() { w.renewLease(ctx.writing, b) })
	defer stopRenewing()
	memory := w.memory.newShare()
	defer memory.release()

	answers, err := w.lookUp(ctx.asking, b, memory)
	if err != nil {
		w.failures.failed(ctx, b.Len(), err)
	} else {
		w.failures.succeeded(ctx, b.Len())
	}

	allowed, err := w.guard.allows(ctx, b, answers)
	if err != nil {
		w.failures.failed(ctx, b.Len(), err)
	}
	if !allowed {
		clear(answers) // The finish then releases every code.
	}

	result, err := w.finish(ctx.writing, b, answers)
	w.report(b, result)
	return err
}

func (w *worker) renewLease(ctx context.Context, b *batch.Batch) {
	err := b.Renew(w.lease.withShortTimeout(ctx))
	w.metrics.renewed(err)
	w.faults.note(ctx, err)
}

// lookUp returns an answer for each code, also after an error. An answer that is the zero value
// puts its code back in the queue.
func (w *worker) lookUp(ctx context.Context, b *batch.Batch, memory api.Memory) ([]api.Answer, error) {
	ctx, remove := w.inFlight.add(ctx, b)
	defer remove()
	w.inFlight.cancelPaused(w.view.state()) // The lane may have been paused since the claim.

	defer w.activity.enter(stepLookup)()
	endUrgentDelay := w.claimer.delayUrgentClaims(b)
	defer endUrgentDelay()
	slots := &slotObserver{activity: w.activity, share: w.share, endUrgentDelay: endUrgentDelay, sentAt: time.Now()}
	gate := quota.Gate{Limiter: w.limiter, Observer: slots}
	if b.Urgent() > 0 {
		gate.Priority = quota.Urgent
	}

	w.share.beginLookup()
	defer w.share.endLookup()
	answers, err := w.registry.ask(ctx, api.Limits{Gate: gate, Memory: memory}, b.Codes())
	if err == nil {
		w.share.replied(time.Since(slots.sentAt))
	}
	return answers, err
}

// slotObserver reports one batch's waits for the rate limiter to the activity, the worker pool and the claimer.
type slotObserver struct {
	activity       *activity
	share          *workerShare
	endUrgentDelay func()
	sentAt         time.Time // of the last request
}

func (o *slotObserver) Reserving() (done func()) { return o.activity.enter(stepReserve) }

func (o *slotObserver) Waiting() (done func()) {
	leave := o.activity.enter(stepLimiter)
	o.share.beginWait()
	return func() {
		o.sentAt = time.Now()
		leave()
		o.activity.requestSent()
		o.share.endWait()
		o.endUrgentDelay()
	}
}

// finish writes the answers. While the database is unavailable, it keeps trying. A late write is
// still correct, because answers are stored with the time of their claim.
func (w *worker) finish(ctx context.Context, b *batch.Batch, answers []api.Answer) (batch.Result, error) {
	defer w.activity.enter(stepFinish)()
	defer prometheus.NewTimer(w.metrics.finishes).ObserveDuration()
	var total batch.Result
	for delay := minPoll; ; delay = min(2*delay, maxPoll) {
		result, err := b.Finish(ctx, answers)
		total.Add(result)
		w.faults.note(ctx, err)
		if err == nil || postgres.IsNewerSchema(err) || !wait.For(ctx, delay) {
			return total, err
		}
	}
}

// report adds a batch's result to the metrics and the run's totals, and notifies those who wait for answers.
func (w *worker) report(b *batch.Batch, result batch.Result) {
	w.outcomes.count(result)
	w.activity.finished(b, result)
	w.claimer.done(b, result)
	if result.Released < b.Len() {
		w.written.Raise()
	}
	w.log.Debug("batch done", "codes", b.Len(), "checked", result.Checked(), "changed", result.Changed,
		"retried", result.Retried, "failed", result.Failed, "released", result.Released)
}
