// Package webhook delivers the feed to an HTTP receiver, as one of its consumers.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/config/secret"
	"sverka/internal/feed"
	"sverka/internal/httpclient"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

const (
	firstBackoff, longestBackoff = 250 * time.Millisecond, 5 * time.Minute
	maxRetryAfter                = time.Hour
	// Without a hint, the feed is looked at this often.
	pollInterval = 2 * time.Second
	// A receiver that refuses this many events is broken, and the feed is the better place for the rest.
	mostParked = 10_000
	// A filter may let few events through, so a page is larger than a request.
	pageSize = 1000
)

// Options describe one receiver, and what it wants.
type Options struct {
	// Name is the consumer's.
	Name, URL, Secret string
	Headers           map[string]string
	CAFile            string
	// Kinds and Fields, if given, are those of which an event must have or change one.
	Kinds, Fields []string
	// Stop holds back a bucket's later events while one of them is parked.
	Stop      bool
	BatchSize int
	Timeout   time.Duration
	Log       *slog.Logger
	// Metrics, if set, is where they are registered.
	Metrics prometheus.Registerer
}

// Sender delivers to one receiver.
type Sender struct {
	opts    Options
	key     []byte
	secrets secret.Redactor
	client  *http.Client
	log     *slog.Logger
	metrics metrics
}

// New checks the options and contacts nothing.
func New(opts Options) (*Sender, error) {
	key, err := secret.ParseWebhookKey(opts.Secret)
	if err != nil {
		return nil, err
	}
	client, err := httpclient.New(opts.CAFile)
	if err != nil {
		return nil, err
	}
	client.Timeout = opts.Timeout
	return &Sender{
		opts: opts, key: key, client: client, log: opts.Log.With("webhook", opts.Name), metrics: newMetrics(opts.Metrics, opts.Name),
		secrets: secret.New(opts.URL, opts.Secret).With(slices.Collect(maps.Values(opts.Headers))...),
	}, nil
}

// Run works until ctx ends. Of all the nodes that call it, one delivers at a time.
func (h *Sender) Run(ctx context.Context, pool *pgxpool.Pool, hub *postgres.Hub) {
	defer h.client.CloseIdleConnections()
	for backoff := firstBackoff; ctx.Err() == nil; {
		reader, err := feed.Consumer{Name: h.opts.Name, Part: 1, Parts: 1}.Open(ctx, pool, false)
		if err == nil {
			backoff = firstBackoff
			err = (&delivery{Sender: h, pool: pool, reader: reader}).follow(ctx, hub)
			reader.Close()
		}
		if errors.Is(err, feed.ErrBusy) {
			wait.For(ctx, pollInterval)
		} else if ctx.Err() == nil {
			h.log.Warn("cannot read the feed", "error", err)
			wait.For(ctx, backoff)
			backoff = min(2*backoff, 10*time.Second)
		}
	}
}

// delivery is one node's turn at a hook.
type delivery struct {
	*Sender
	pool     *pgxpool.Pool
	reader   *feed.Reader
	parked   parking
	disabled bool
}

// follow returns when the consumer is no longer this node's.
func (d *delivery) follow(ctx context.Context, hub *postgres.Hub) error {
	for backoff := firstBackoff; ctx.Err() == nil; {
		news := hub.Subscribe(postgres.Answers)
		more, err := d.round(ctx)
		if errors.Is(err, errGone) {
			more, err = true, d.disable(ctx)
		}
		switch {
		case errors.Is(err, feed.ErrBusy), errors.Is(err, feed.ErrNoConsumer), errors.Is(err, feed.ErrAhead), ctx.Err() != nil:
			return err
		case err != nil:
			d.log.Warn("could not deliver; trying again", "error", err, "in", backoff)
			news, backoff = hub.Subscribe(postgres.Control), min(2*backoff, longestBackoff)
			news(ctx, backoff)
		case !more:
			news(ctx, pollInterval)
			fallthrough
		default:
			backoff = firstBackoff
		}
	}
	return ctx.Err()
}

// round delivers the events that are to be replayed, and then a page of the feed.
func (d *delivery) round(ctx context.Context) (more bool, err error) {
	var (
		replays  []eventKey
		disabled bool
	)
	err = postgres.Send(ctx, d.pool, func(tx *postgres.Tx) {
		tx.Scan([]any{&disabled}, isDisabled, d.opts.Name)
		d.parked.count(tx, d.opts.Name)
		postgres.Collect(tx, &replays, listReplays, d.opts.Name)
	})
	if err != nil {
		return false, err
	}
	if d.setDisabled(disabled); disabled {
		return false, nil
	}
	if len(replays) > 0 {
		return true, d.replay(ctx, replays)
	}
	if d.parked.total() >= mostParked {
		return false, fmt.Errorf("%d events are parked: see `sverka feed parked`", d.parked.total())
	}
	var stopped []int16
	for id, n := range d.parked {
		if n > 0 && d.opts.Stop {
			stopped = append(stopped, int16(id))
		}
	}
	page, err := d.reader.Fetch(ctx, max(pageSize, d.opts.BatchSize), stopped...)
	if err != nil {
		return false, err
	}
	for events := range slices.Chunk(slices.DeleteFunc(page.Events, d.unwanted), d.opts.BatchSize) {
		if err := d.send(ctx, events, &page.Cursor); err != nil {
			return false, err
		}
	}
	return page.More, d.reader.Ack(ctx, page.Cursor)
}

func (h *Sender) unwanted(e feed.Event) bool {
	if len(h.opts.Kinds) > 0 && !slices.Contains(h.opts.Kinds, e.Kind) {
		return true
	}
	return len(h.opts.Fields) > 0 && e.Kind != feed.Forgotten &&
		!slices.ContainsFunc(e.Changed, func(field string) bool { return slices.Contains(h.opts.Fields, field) })
}

// send halves a refused batch until the refused event is alone, and parks that.
func (d *delivery) send(ctx context.Context, events []feed.Event, cursor *feed.Cursor) error {
	events = slices.DeleteFunc(slices.Clone(events), func(e feed.Event) bool { return d.opts.Stop && d.parked[e.Bucket] > 0 })
	if len(events) == 0 {
		return nil
	}
	err := d.persist(ctx, events)
	refused, ok := errors.AsType[refusal](err)
	switch {
	case !ok:
		return err
	case len(events) > 1:
		if err := d.send(ctx, events[:len(events)/2], cursor); err != nil {
			return err
		}
		return d.send(ctx, events[len(events)/2:], cursor)
	case d.opts.Stop:
		cursor.StopAt(events[0])
	}
	return d.park(ctx, events[0], refused)
}

// persist repeats a request until the receiver takes it, refuses it or is gone.
func (d *delivery) persist(ctx context.Context, events []feed.Event) error {
	for backoff := firstBackoff; ; backoff = min(2*backoff, longestBackoff) {
		began := time.Now()
		err := d.post(ctx, events)
		d.metrics.observe(began, err)
		fault, passing := errors.AsType[unavailable](err)
		if !passing || ctx.Err() != nil {
			return err
		}
		pause := max(backoff, min(fault.retryAfter, maxRetryAfter))
		d.log.Warn("the receiver is unavailable; trying again", "error", fault, "in", pause)
		if !wait.For(ctx, pause) {
			return ctx.Err()
		}
		// A node that was frozen meanwhile must not send old events after its successor's.
		if err := d.reader.Check(ctx); err != nil {
			return err
		}
	}
}
