package check

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/wait"
)

const (
	// parallelWindows lets one window be read or stored while the other is judged, or waits for its answers.
	parallelWindows = 2
	// codesPerSample is the number of awaited codes for each one that is watched. See awaitAnswers.
	codesPerSample = 250
	// sampleSpacing, times the number of runners, is the wait between two reads of the watched codes.
	sampleSpacing = time.Millisecond
)

// runner runs one check until it is done, by windows of pages. So a long check takes little memory.
type runner struct {
	*Checker
	check    *Check
	deadline deadline
	// asking is held by the window whose codes are in the queue. So a short check waits behind at most one window of a long one.
	asking sync.Mutex
}

func newRunner(c *Checker, check *Check) *runner {
	return &runner{Checker: c, check: check, deadline: deadline{timeout: check.timeout, account: check.account, lastAnswerAt: time.Now()}}
}

// run judges the lines, opens the boxes one level, and repeats. A list with no boxes to open never
// reaches finish: the statement count_verdicts ends it with its last verdict.
func (r *runner) run(ctx context.Context) (err error) {
	if r.check.Done() {
		return nil
	}
	for err == nil && !r.check.Done() {
		if r.check.Counts.Total() == r.check.Lines {
			err = r.openBoxesOrFinish(ctx)
		} else {
			err = r.judgePages(ctx)
		}
	}
	if err == nil {
		r.metrics.observe(r.check)
	}
	return err
}

func (r *runner) openBoxesOrFinish(ctx context.Context) error {
	if added, err := r.openBoxes(ctx); added || err != nil {
		return err
	}
	return r.finish(ctx)
}

// judgePages goes once through the pages that have lines with no verdict, and reads the check again.
func (r *runner) judgePages(ctx context.Context) error {
	group, working := errgroup.WithContext(ctx)
	var nextPage atomic.Int64
	for range min(parallelWindows, 1+r.check.pages/windowSize) {
		group.Go(func() error {
			for {
				from := int(nextPage.Add(windowSize)) - windowSize
				if from >= r.check.pages {
					return nil
				}
				w, err := r.loadWindow(working, from)
				if err == nil && len(w) > 0 {
					err = r.judgeWindow(working, w)
				}
				if err != nil {
					return err
				}
			}
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	check, err := r.readStored(ctx, r.check.ID)
	if err != nil {
		return err
	}
	// Any lines that are left wait for a retry.
	if r.check = check; check.Counts.Total() < check.Lines && !wait.For(ctx, min(pollInterval, check.timeout)) {
		return ctx.Err()
	}
	return nil
}

// judgeWindow returns when each of the window's codes has its verdict or waits for a retry.
func (r *runner) judgeWindow(ctx context.Context, w window) error {
	if err := r.askIfAllStale(ctx, w.pendingCodes()); err != nil {
		return err
	}
	for {
		toQueue, awaited, err := r.judgeAnswered(ctx, w)
		if err != nil || len(awaited) == 0 {
			return err
		}
		if err := r.awaitAnswers(ctx, toQueue, awaited); err != nil {
			return err
		}
	}
}

// askIfAllStale queues all codes of a large window and waits for them, if a sample has only stale codes.
// That saves one read of the window. The sample may miss fresh codes, but queue.EnqueueUrgent skips those.
func (r *runner) askIfAllStale(ctx context.Context, codes []string) error {
	if len(codes) <= pageSize {
		return nil
	}
	sample := sampleOf(codes)
	snap, err := r.readSnapshot(ctx, sample, noStates, withoutContents)
	if err != nil {
		return err
	}
	giveUp := r.deadline.causes(snap)
	if slices.ContainsFunc(sample, func(code string) bool {
		return snap.of(code).phase(r.check, snap.now) != stale || giveUp(snap.of(code)) != nil
	}) {
		return nil
	}
	return r.awaitAnswers(ctx, codes, codes)
}

func sampleOf(codes []string) []string {
	sample := make([]string, 1+len(codes)/codesPerSample)
	for i := range sample {
		sample[i] = codes[rand.N(len(codes))]
	}
	return sample
}

// awaitAnswers queues some codes, and returns when most of the awaited ones have left the queue, or it is time to give up.
// Reading every code again after each batch would cost more than the batches do, so it watches a few random ones.
func (r *runner) awaitAnswers(ctx context.Context, toQueue, awaited []string) error {
	r.asking.Lock()
	defer r.asking.Unlock()
	waitForNotification := r.hub.Subscribe(postgres.Answers)
	if err := r.enqueue(ctx, toQueue); err != nil {
		return err
	}
	watched := sampleOf(awaited)
	// The answers to codes that were queued earlier may have come since they were read.
	for mustWait := len(toQueue) > 0; ; mustWait = true {
		if mustWait && !waitForNotification(ctx, min(pollInterval, r.check.timeout)) {
			return ctx.Err()
		}
		waitForNotification = r.hub.Subscribe(postgres.Answers)
		snap, err := r.readSnapshot(ctx, watched, noStates, withoutContents)
		if err != nil {
			return err
		}
		watched = slices.DeleteFunc(watched, func(code string) bool { return r.phaseOf(code, snap) != queued })
		giveUp := r.deadline.causes(snap)
		if watched = slices.DeleteFunc(watched, func(code string) bool { return giveUp(snap.of(code)) != nil }); len(watched) == 0 {
			return nil
		}
		wait.For(ctx, time.Duration(r.running.Load())*sampleSpacing)
	}
}

func (r *runner) enqueue(ctx context.Context, codes []string) error {
	if len(codes) == 0 {
		return nil
	}
	_, err := r.batcher.Do(ctx, urgentCodes{codes, queue.UrgentRequest{
		FreshAfter: r.check.FreshAfter, Account: r.check.account, Ref: r.check.Ref, NoTrack: r.check.NoTrack,
	}})
	return err
}

// phaseOf returns the phase of a code. An answer or a failure moves the deadline.
func (r *runner) phaseOf(code string, snap snapshot) phase {
	p := snap.of(code).phase(r.check, snap.now)
	if p == answered || p == failed {
		r.deadline.answered()
	}
	return p
}

// judgeAnswered gives the verdicts that can be given now. toQueue has the codes that must still be queued.
// awaited has the same codes, and also those that already wait in the queue or in a batch.
func (r *runner) judgeAnswered(ctx context.Context, w window) (toQueue, awaited []string, err error) {
	codes := w.pendingCodes()
	snap, err := r.readSnapshot(ctx, codes, r.check.FreshAfter, withoutContents)
	if err != nil {
		return nil, nil, err
	}
	var unanswered []string
	for _, code := range codes {
		p := r.phaseOf(code, snap)
		if p == stale {
			toQueue = append(toQueue, code)
		}
		if p == stale || p == queued {
			awaited = append(awaited, code)
		}
		if p != answered && p != failed {
			unanswered = append(unanswered, code)
		}
	}
	giveUp := r.deadline.causes(snap)
	if givenUp := func(code string) bool { return giveUp(snap.of(code)) != nil }; slices.ContainsFunc(unanswered, givenUp) {
		// The codes are still added, and get their answers later.
		if err := r.enqueue(ctx, toQueue); err != nil {
			return nil, nil, err
		}
		toQueue, awaited = nil, slices.DeleteFunc(awaited, givenUp)
		if snap, err = r.readSnapshot(ctx, codes, allStates, withoutContents); err != nil { // for the last known states
			return nil, nil, err
		}
	}
	for item := range w.pendingItems() {
		if err := r.judge(item, snap, giveUp); err != nil {
			return nil, nil, err
		}
	}
	return toQueue, awaited, r.saveWindow(ctx, w)
}
