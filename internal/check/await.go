package check

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/wait"
)

const (
	// maxAsked limits the codes that a group has in the queue, which a short check may have to wait behind.
	maxAsked = 7000
	// linesPerSample is the number of awaited lines for each one that is watched. See awaitAnswers.
	linesPerSample = 250
	// sampleSpacing, times the number of runners, is the wait between two reads of the watched lines.
	sampleSpacing = time.Millisecond
)

// asks are what the lines of a group still need from the registry.
type asks struct {
	// codes must be queued, and texts must have their readings settled.
	codes, texts []string
	// awaited are the lines of both, and those whose codes are in the queue already.
	awaited []*Item
}

// askAndJudge returns when each line has its verdict or waits for a retry. With untilFirst, it returns
// once some have their verdicts, and reports whether answers are still on their way.
func (r *runner) askAndJudge(ctx context.Context, items []*Item, untilFirst bool) (isAwaiting bool, err error) {
	var needed asks
	if !r.askedAll {
		r.deadline.resume()
		needed = asksOfStale(items) // The intake has found these lines stale, so there is no need to read them first.
	}
	for pending := items; ; {
		if err := r.awaitAnswers(ctx, needed); err != nil {
			return false, err
		}
		if needed, err = r.judgeAnswered(ctx, pending); err != nil {
			return false, err
		}
		pending = pendingOf(pending)
		isAwaiting = len(needed.awaited) > 0
		if !isAwaiting || untilFirst && len(pending) < len(items) {
			return isAwaiting, nil
		}
	}
}

// asksOfStale returns nothing if some line may have two readings, since only a read tells what that needs.
func asksOfStale(items []*Item) (needed asks) {
	for _, item := range items {
		if _, hasTwo := known.ReadingsOf(item.CIS); hasTwo && item.Depth == 0 {
			return asks{}
		}
		needed.codes = append(needed.codes, item.CIS)
	}
	needed.awaited = items
	return needed
}

// awaitAnswers asks, and returns when most of the awaited lines can go on, or it is time to give up.
// Reading every code again after each batch would cost more than the batches do, so it watches a few random ones.
func (r *runner) awaitAnswers(ctx context.Context, needed asks) error {
	if len(needed.awaited) == 0 {
		return nil
	}
	if err := r.ask(ctx, needed); err != nil {
		return err
	}
	watched := sampleOf(needed.awaited)
	for {
		waitForNotification := r.hub.Subscribe(postgres.Answers)
		snap, err := r.readSnapshot(ctx, watched, known.NoStates)
		if err != nil {
			return err
		}
		watched = slices.DeleteFunc(watched, func(item *Item) bool {
			record, p := r.noteProgress(snap, item)
			return p != queued && p != unsettled || snap.giveUp(record) != nil
		})
		if len(watched) == 0 {
			return nil
		}
		wait.For(ctx, time.Duration(r.running.Load())*sampleSpacing)
		if !waitForNotification(ctx, min(pollInterval, r.check.timeout)) {
			return ctx.Err()
		}
	}
}

func sampleOf(items []*Item) []*Item {
	sample := make([]*Item, 1+len(items)/linesPerSample)
	for i := range sample {
		sample[i] = items[rand.N(len(items))]
	}
	return sample
}

func (r *runner) ask(ctx context.Context, needed asks) error {
	if len(needed.texts) > 0 {
		asker := known.Asker{Account: r.check.account}
		if err := postgres.Send(ctx, r.pool, func(tx *postgres.Tx) { asker.Ask(tx, needed.texts) }); err != nil {
			return err
		}
	}
	if len(needed.codes) == 0 {
		return nil
	}
	_, err := r.batcher.Do(ctx, urgentCodes{needed.codes, queue.UrgentRequest{
		Fresh: *r.fresh.Load(), Account: r.check.account, Ref: r.check.Ref, NoTrack: r.check.NoTrack,
	}})
	return err
}

// noteProgress returns a line's record and phase. An answer or a failure moves the deadline.
func (r *runner) noteProgress(snap snapshot, item *Item) (*known.Record, phase) {
	record, p := snap.phaseOf(item)
	if p == answered || p == failed {
		r.deadline.answered()
	}
	return record, p
}

// judgeAnswered gives the verdicts that can be given now, and returns what the other lines need.
func (r *runner) judgeAnswered(ctx context.Context, items []*Item) (needed asks, err error) {
	snap, err := r.readSnapshot(ctx, items, r.fresh.Load().After)
	if err != nil {
		return asks{}, err
	}
	var unanswered []*Item
	for _, item := range items {
		if record, p := r.noteProgress(snap, item); p == answered {
			r.check.judge(item, record, snap.Now)
		} else {
			unanswered = append(unanswered, item)
		}
	}
	var givenUp []*Item
	for _, item := range unanswered {
		record, p := snap.phaseOf(item)
		switch p {
		case unsettled:
			needed.texts = append(needed.texts, item.CIS)
		case stale:
			needed.codes = append(needed.codes, item.CIS)
		}
		switch {
		// A refresh waits for no retry, since goods wait for it. The code's answer will start the next refresh.
		case p == failed || p == retrying && r.check.isRefresh() || snap.giveUp(record) != nil:
			givenUp = append(givenUp, item)
		case p != retrying:
			needed.awaited = append(needed.awaited, item)
		}
	}
	if len(givenUp) > 0 {
		if err := r.ask(ctx, needed); err != nil { // The codes are still added, and get their answers later.
			return asks{}, err
		}
		needed = asks{awaited: needed.awaited}
		if err := r.giveUpOn(ctx, givenUp, snap); err != nil {
			return asks{}, err
		}
	}
	return needed, nil
}

// giveUpOn gives their verdicts to lines whose answers will not come, for the causes that the snapshot shows.
func (r *runner) giveUpOn(ctx context.Context, items []*Item, snap snapshot) error {
	last, err := r.readSnapshot(ctx, items, time.Time{})
	if err != nil {
		return err
	}
	acceptable := last.fresh
	if r.check.acceptAfter != nil {
		acceptable.After = *r.check.acceptAfter
	}
	for _, item := range items {
		record, p := snap.phaseOf(item)
		cause := snap.giveUp(record)
		if p == failed || p == retrying {
			failure := message.New("cause."+record.Queue.Cause, "%s", record.Queue.Cause)
			cause = message.New("no_answer", "the registry gave no answer for this code: %w", failure)
		}
		record = last.Of(item.CIS)
		if p != unsettled && record.Doubt(acceptable, last.Now) == nil {
			r.check.judge(item, record, last.Now)
		} else {
			item.giveUp(cause, record, last.Now)
		}
	}
	return nil
}
