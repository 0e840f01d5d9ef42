package check

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/wait"
)

const (
	// A check outwaits a pause or an outage that may end this soon, but for no longer.
	grace = 2 * time.Second
	// Between two glances at its codes, a drive waits this long for each drive that there is.
	glanceSpacing = time.Millisecond
)

// drive takes one check to its end, a window of pages at a time. So a long check takes
// little memory, and a short one never finds more than a window of it ahead in the queue.
type drive struct {
	*Checker
	check      *Check
	progressAt time.Time // when a code was last answered
	hinderedAt time.Time // since when the registry cannot be asked, or zero
}

func (d *drive) run(ctx context.Context) error {
	for from := 0; !d.check.Done(); {
		if d.check.Counts.Total() == d.check.Lines {
			if err := d.openBoxes(ctx); err != nil {
				return err
			}
			continue
		}
		w, err := d.load(ctx, from)
		switch {
		case err != nil:
			return err
		case len(w) > 0:
			from = w[len(w)-1].number + 1
			if err := d.settle(ctx, w); err != nil {
				return err
			}
		case from == 0:
			return errOvertaken
		default: // Only retries are left.
			if from = 0; !wait.For(ctx, min(pollInterval, d.check.timeout)) {
				return ctx.Err()
			}
		}
	}
	return nil
}

// settle returns when each of the window's codes has its verdict or waits for a retry.
func (d *drive) settle(ctx context.Context, w window) error {
	for {
		news := d.hub.Subscribe(postgres.Answers)
		awaited, err := d.review(ctx, w)
		if err != nil || len(awaited) == 0 {
			return err
		}
		// Reading all again after each batch would cost more than the batches. One code tells when it is worth it.
		scout := awaited[rand.N(len(awaited))]
		for moved := false; !moved; {
			if !news(ctx, min(pollInterval, d.check.timeout)) {
				return ctx.Err()
			}
			news = d.hub.Subscribe(postgres.Answers)
			v, err := d.look(ctx, []string{scout}, d.check.FreshAfter)
			if err != nil {
				return err
			}
			if moved = v.codes[scout].phase(d.check, v.now) != queued || d.hopeless(v) != ""; !moved {
				wait.For(ctx, time.Duration(d.driving.Load())*glanceSpacing)
			}
		}
	}
}

// review gives the verdicts that can be given now, queues the codes that need it, and
// returns those whose answers are on their way.
func (d *drive) review(ctx context.Context, w window) (awaited []string, err error) {
	codes := w.pendingCodes()
	v, err := d.look(ctx, codes, d.check.FreshAfter)
	if err != nil {
		return nil, err
	}
	var toQueue []string
	for _, code := range codes {
		switch v.codes[code].phase(d.check, v.now) {
		case stale:
			toQueue = append(toQueue, code)
			fallthrough
		case queued:
			awaited = append(awaited, code)
		case answered, failed:
			d.progressAt = time.Now()
		case retrying:
		}
	}
	if len(toQueue) > 0 {
		if err := d.convoy.hurry(ctx, d.pool, toQueue, queue.UrgentRequest{FreshAfter: d.check.FreshAfter, Ref: d.check.Ref}); err != nil {
			return nil, err
		}
	}
	hopeless := d.hopeless(v)
	if hopeless != "" {
		awaited = nil
		if v, err = d.look(ctx, codes, time.Time{}); err != nil { // for the last known states
			return nil, err
		}
	}
	for item := range w.pendingItems() {
		if err := d.judge(item, v, hopeless); err != nil {
			return nil, err
		}
	}
	return awaited, d.save(ctx, w)
}

// hopeless returns why no more answers are worth waiting for, or "".
func (d *drive) hopeless(v view) string {
	if len(v.hindrances) == 0 {
		d.hinderedAt = time.Time{}
	} else if d.hinderedAt.IsZero() {
		d.hinderedAt = v.now
	}
	for _, h := range v.hindrances {
		if end := d.hinderedAt.Add(grace); h.Until == nil || h.Until.After(end) || v.now.After(end) {
			return h.Cause
		}
	}
	if time.Since(d.progressAt) >= d.check.timeout {
		return fmt.Sprintf("no answer came in %v (check.timeout)", d.check.timeout)
	}
	return ""
}

// judge gives the item its verdict, unless a better one may yet be had.
func (d *drive) judge(item *Item, v view, hopeless string) error {
	facts := rules.Facts{
		Now: v.now, ExpectedOwner: cmp.Or(d.check.Owner, item.ExpectedOwner), MinShelfLife: d.check.expiring,
		Unreadable: item.has(rules.Unreadable), Duplicate: item.has(rules.Duplicate),
	}
	if item.foregone() {
		item.Verdict, item.Reasons = rules.Judge(facts)
		return nil
	}
	s := v.codes[item.CIS]
	phase := s.phase(d.check, v.now)
	if phase < failed && hopeless == "" {
		return nil
	}
	state, err := s.state.Parse()
	if err != nil {
		return err
	}
	if state != nil {
		item.Status, item.OwnerINN, item.Product = state.Status, state.OwnerINN, s.product
		item.CheckedAt, item.AgeSeconds = new(s.updatedAt.UTC()), new(int(v.now.Sub(*s.updatedAt).Seconds()))
	}
	switch phase {
	case answered:
		if item.Goods > 0 {
			item.Holds = len(state.Child)
		}
		facts.State = state
	case failed, retrying:
		item.Detail = "the registry gave no answer for this code: " + s.cause
	case stale, queued:
		item.Detail = hopeless
	}
	item.Verdict, item.Reasons = rules.Judge(facts)
	return nil
}
