package webhook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// A delivery is the work of a Sender while its node holds the consumer's lease.
type delivery struct {
	sender *Sender
	reader *feed.Reader
	status feed.DeliveryStatus
}

// run delivers events until ctx ends or the node loses the lease.
func (d *delivery) run(ctx context.Context, hub *postgres.Hub) error {
	backoff := minBackoff
	for ctx.Err() == nil {
		waitForNotification := hub.Subscribe(postgres.Answers)
		more, err := d.deliverNext(ctx)
		if errors.Is(err, errGone) {
			more = true
			err = d.reader.Disable(ctx)
		}
		switch {
		case errors.Is(err, feed.ErrBusy), errors.Is(err, feed.ErrNoConsumer), errors.Is(err, feed.ErrAhead), ctx.Err() != nil:
			return err
		case err != nil:
			d.sender.log.Warn("could not deliver; trying again", "error", err, "in", backoff)
			waitForOperator := hub.Subscribe(postgres.Control) // A replay or a discard may end the fault.
			waitForOperator(ctx, backoff)
			backoff = min(2*backoff, maxBackoff)
		case more:
			backoff = minBackoff
		default:
			backoff = minBackoff
			waitForNotification(ctx, pollInterval)
		}
	}
	return ctx.Err()
}

// deliverNext delivers the events that are to be replayed, and then a page of the feed.
func (d *delivery) deliverNext(ctx context.Context) (more bool, err error) {
	if err := d.refreshStatus(ctx); err != nil || d.status.Disabled {
		return false, err
	}
	if len(d.status.Replays) > 0 {
		return true, d.replay(ctx, d.status.Replays)
	}
	if d.status.TotalParked() >= maxParked {
		return false, fmt.Errorf("%d events are parked: see `sverka feed parked`", d.status.TotalParked())
	}
	var stopped []int16
	for bucket := range int16(len(d.status.Parked)) {
		if d.isStopped(bucket) {
			stopped = append(stopped, bucket)
		}
	}
	page, err := d.reader.Fetch(ctx, max(pageSize, d.sender.opts.BatchSize), stopped...)
	if err != nil {
		return false, err
	}
	for events := range slices.Chunk(page.Events, d.sender.opts.BatchSize) {
		if err := d.send(ctx, events, &page.Cursor); err != nil {
			return false, err
		}
	}
	return page.More, d.reader.Ack(ctx, page.Cursor)
}

// isStopped reports whether a bucket's events are held back, because one of them is parked.
func (d *delivery) isStopped(bucket int16) bool {
	return d.sender.opts.Stop && d.status.Parked[bucket] > 0
}

// send delivers events. It splits a refused batch in halves until the refused event is alone, and parks that event.
func (d *delivery) send(ctx context.Context, events []feed.Event, cursor *feed.Cursor) error {
	events = slices.DeleteFunc(slices.Clone(events), func(e feed.Event) bool { return d.isStopped(e.Bucket) })
	if len(events) == 0 {
		return nil
	}
	err := d.postWithRetries(ctx, events)
	refused, ok := errors.AsType[refusal](err)
	switch {
	case !ok:
		return err
	case len(events) > 1:
		if err := d.send(ctx, events[:len(events)/2], cursor); err != nil {
			return err
		}
		return d.send(ctx, events[len(events)/2:], cursor)
	case d.sender.opts.Stop:
		cursor.MoveTo(events[0]) // The bucket's later events on this page stay unacknowledged.
	}
	return d.park(ctx, events[0], refused)
}

// postWithRetries repeats a request until the receiver accepts it, refuses it or is gone.
func (d *delivery) postWithRetries(ctx context.Context, events []feed.Event) error {
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		began := time.Now()
		err := d.sender.post(ctx, events)
		d.sender.metrics.observe(began, err)
		failure, transient := errors.AsType[unavailable](err)
		if !transient || ctx.Err() != nil {
			return err
		}
		pause := max(backoff, min(failure.retryAfter, maxRetryAfter))
		d.sender.log.Warn("the receiver is unavailable; trying again", "error", failure, "in", pause)
		if !wait.For(ctx, pause) {
			return ctx.Err()
		}
		// If this node was frozen and lost the lease, it must not send old events after another node has sent newer ones.
		if err := d.reader.Check(ctx); err != nil {
			return err
		}
	}
}

func (d *delivery) park(ctx context.Context, e feed.Event, cause refusal) error {
	d.sender.log.Warn("the receiver refused an event; it is parked",
		"bucket", e.Bucket, "seq", e.Seq, "cause", cause, "bucket_stopped", d.sender.opts.Stop)
	d.status.Parked[e.Bucket]++
	return d.reader.Park(ctx, e, cause.Error())
}

// replay sends parked events again. It holds one in memory at a time.
func (d *delivery) replay(ctx context.Context, ids []feed.EventID) error {
	for _, id := range ids {
		event, err := d.reader.ReadParked(ctx, id)
		if err != nil {
			return err
		}
		if event == nil {
			continue
		}
		err = d.postWithRetries(ctx, []feed.Event{*event})
		if refused, ok := errors.AsType[refusal](err); ok {
			err = d.park(ctx, *event, refused)
		} else if err == nil {
			err = d.reader.Unpark(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// refreshStatus reads the consumer's status, and logs when the webhook has been disabled or enabled.
func (d *delivery) refreshStatus(ctx context.Context) error {
	status, err := d.reader.DeliveryStatus(ctx)
	if err != nil {
		return err
	}
	if status.Disabled && !d.status.Disabled {
		d.sender.log.Error("the webhook is disabled, since its receiver answered 410 Gone; its events wait in the feed",
			"fix", "sverka feed enable --consumer "+d.sender.opts.Name)
	} else if !status.Disabled && d.status.Disabled {
		d.sender.log.Info("the webhook is enabled again")
	}
	d.status = status
	return nil
}
