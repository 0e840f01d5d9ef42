package check

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/wait"
)

const (
	// maxBlockedTime is how long a check waits for a pause or an outage to end.
	maxBlockedTime = 2 * time.Second
	// sampleSpacing, times the number of runners, is the wait between two reads of a sample code. See judgeWindow.
	sampleSpacing = time.Millisecond
)

// runner runs one check until it is done, a window of pages at a time. So a long check takes little
// memory, and has at most one window of codes in the queue ahead of a short check.
type runner struct {
	*Checker
	check        *Check
	lastAnswerAt time.Time // when a code was last answered
	blockedSince time.Time // zero while the registry can be asked
}

func (r *runner) run(ctx context.Context) error {
	if r.check.Done() {
		return nil
	}
	for from := 0; !r.check.Done(); {
		if r.check.Counts.Total() == r.check.Lines {
			if err := r.openBoxesOrFinish(ctx); err != nil {
				return err
			}
			continue
		}
		w, err := r.loadWindow(ctx, from)
		switch {
		case err != nil:
			return err
		case len(w) > 0:
			from = w[len(w)-1].number + 1
			if err := r.judgeWindow(ctx, w); err != nil {
				return err
			}
		case from == 0: // No page has a pending line, so r.check is out of date.
			return errTakenOver
		default: // Only codes that wait for a retry are left. Start again at the first page.
			from = 0
			if !wait.For(ctx, min(pollInterval, r.check.timeout)) {
				return ctx.Err()
			}
		}
	}
	r.metrics.observe(r.check)
	return nil
}

func (r *runner) openBoxesOrFinish(ctx context.Context) error {
	if added, err := r.openBoxes(ctx); added || err != nil {
		return err
	}
	return r.finish(ctx)
}

// judgeWindow returns when each of the window's codes has its verdict or waits for a retry.
func (r *runner) judgeWindow(ctx context.Context, w window) error {
	for {
		waitForNotification := r.hub.Subscribe(postgres.Answers)
		awaited, err := r.judgeAnswered(ctx, w)
		if err != nil || len(awaited) == 0 {
			return err
		}
		// Reading every code again after each batch would cost more than the batches do.
		// So the runner watches one random code, and reads the others when that one is no longer queued.
		sampleCode := awaited[rand.N(len(awaited))]
		for {
			if !waitForNotification(ctx, min(pollInterval, r.check.timeout)) {
				return ctx.Err()
			}
			waitForNotification = r.hub.Subscribe(postgres.Answers)
			snap, err := r.readSnapshot(ctx, []string{sampleCode}, r.check.FreshAfter, withoutContents)
			if err != nil {
				return err
			}
			if snap.codes[sampleCode].phase(r.check, snap.now) != queued || r.causeToGiveUp(snap) != "" {
				break
			}
			wait.For(ctx, time.Duration(r.running.Load())*sampleSpacing)
		}
	}
}

// judgeAnswered gives the verdicts that can be given now, queues the codes that need it, and
// returns the codes that still wait for an answer in the queue or in a batch.
func (r *runner) judgeAnswered(ctx context.Context, w window) (awaited []string, err error) {
	codes := w.pendingCodes()
	snap, err := r.readSnapshot(ctx, codes, r.check.FreshAfter, withoutContents)
	if err != nil {
		return nil, err
	}
	var toQueue []string
	for _, code := range codes {
		switch snap.codes[code].phase(r.check, snap.now) {
		case stale:
			toQueue = append(toQueue, code)
			fallthrough
		case queued:
			awaited = append(awaited, code)
		case answered, failed:
			r.lastAnswerAt = time.Now()
		case retrying:
		}
	}
	if len(toQueue) > 0 {
		if err := r.batcher.enqueue(ctx, r.pool, toQueue, queue.UrgentRequest{FreshAfter: r.check.FreshAfter, Ref: r.check.Ref, NoTrack: r.check.NoTrack}); err != nil {
			return nil, err
		}
	}
	giveUp := r.causeToGiveUp(snap)
	if giveUp != "" {
		awaited = nil
		if snap, err = r.readSnapshot(ctx, codes, time.Time{}, withoutContents); err != nil { // for the last known states
			return nil, err
		}
	}
	for item := range w.pendingItems() {
		if err := r.judge(item, snap, giveUp); err != nil {
			return nil, err
		}
	}
	return awaited, r.saveWindow(ctx, w)
}

// causeToGiveUp returns why the check should stop waiting for answers, or "" if it should keep waiting.
func (r *runner) causeToGiveUp(snap snapshot) string {
	if len(snap.blockers) == 0 {
		r.blockedSince = time.Time{}
	} else if r.blockedSince.IsZero() {
		r.blockedSince = snap.now
	}
	for _, b := range snap.blockers {
		if end := r.blockedSince.Add(maxBlockedTime); b.Until == nil || b.Until.After(end) || snap.now.After(end) {
			return b.Cause
		}
	}
	if time.Since(r.lastAnswerAt) >= r.check.timeout {
		return fmt.Sprintf("no answer came in %v (check.timeout)", r.check.timeout)
	}
	return ""
}
