// Package webhook delivers the feed to an HTTP receiver, as one of its consumers.
package webhook

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/feed"
	"sverka/internal/httpclient"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

const (
	minBackoff, maxBackoff = 250 * time.Millisecond, 5 * time.Minute
	maxRetryAfter          = time.Hour
	// pollInterval is how often the feed is read if no notification comes.
	pollInterval = 2 * time.Second
	// maxParked stops the delivery: a receiver that refuses so many events is broken. Later events stay in the feed.
	maxParked = 10_000
	// pageSize is how many events are read at once. It is more than a request has, to save round trips to the database.
	pageSize = 1000
)

// Options describe one receiver, and what it wants.
type Options struct {
	// Name is the name of the feed's consumer.
	Name, URL, Secret string
	Headers           map[string]string
	CAFile            string
	Filter            feed.Filter
	// Stop holds back a bucket's later events while one of them is parked.
	Stop      bool
	BatchSize int
	Timeout   time.Duration
	Log       *slog.Logger
	// Metrics, if set, is where the sender registers its metrics.
	Metrics prometheus.Registerer
}

// Sender delivers to one receiver.
type Sender struct {
	opts     Options
	receiver atomic.Pointer[receiver]
	client   *http.Client
	log      *slog.Logger
	metrics  metrics
}

// New validates the options and returns a Sender. It sends no request.
func New(opts Options) (*Sender, error) {
	client, err := httpclient.New(opts.CAFile)
	if err != nil {
		return nil, err
	}
	client.Timeout = opts.Timeout
	s := &Sender{opts: opts, client: client, log: opts.Log.With("webhook", opts.Name), metrics: newMetrics(opts.Metrics, opts.Name)}
	return s, s.SetReceiver(opts.URL, opts.Secret, opts.Headers)
}

// Run works until ctx ends. Of all the nodes that call it, one delivers at a time.
func (s *Sender) Run(ctx context.Context, pool *pgxpool.Pool, hub *postgres.Hub) {
	defer s.client.CloseIdleConnections()
	consumer := feed.Consumer{Name: s.opts.Name, Part: 1, Parts: 1}
	backoff := minBackoff
	for ctx.Err() == nil {
		reader, err := consumer.Open(ctx, pool, feed.Options{Filter: s.opts.Filter})
		if err == nil {
			backoff = minBackoff
			err = (&delivery{sender: s, reader: reader}).run(ctx, hub)
			reader.Close()
		}
		if errors.Is(err, feed.ErrBusy) {
			wait.For(ctx, pollInterval)
		} else if ctx.Err() == nil {
			s.log.Warn("cannot read the feed", "error", err)
			wait.For(ctx, backoff)
			backoff = min(2*backoff, 10*time.Second)
		}
	}
}
