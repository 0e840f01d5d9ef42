// Package dispatcher decides who works on what, and when: the workers, the two
// lanes, the daily run and each node's share of the buckets.
package dispatcher

import (
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/quota/memory"
)

// Registry answers for codes, as *api.Client does.
type Registry interface {
	Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error)
}

// Options tune a Dispatcher. A zero field takes the default that its comment names.
type Options struct {
	// Workers is their number, 10, not counting the one kept for urgent codes.
	Workers int
	// BatchSize is the most codes in a request: 1000.
	BatchSize int
	// Lease is how long a batch is its worker's without a renewal: 30 seconds.
	Lease time.Duration
	// Grace is how long the batches in hand may go on once work is to stop: 10 seconds.
	Grace time.Duration
	// Backoff is the first wait for a code's retry, and for a probe of the registry: 30 seconds.
	Backoff time.Duration
	// Attempts is the number of failures that puts a code in ERROR: 5.
	Attempts int

	// Schedule starts the daily runs of Serve. With none, it starts none.
	Schedule *Schedule
	// Timezone is that of the schedule and of "today": UTC.
	Timezone *time.Location
	// Window is the time in which a daily run should finish: 6 hours.
	Window time.Duration
	// Every gives the days between checks by status, 0 for never. The rest are checked daily.
	Every map[string]int
	// NotFoundShare is the share of recently checked known codes, 0.2, over which their turning
	// NOT_FOUND, or losing their owner or expiration date, pauses the lane.
	NotFoundShare float64
	// ChangedShare is the same for a change of any kind: 1, which is never.
	ChangedShare float64

	// APIHost, if set, must be the host that the database's history came from.
	APIHost string
	// RequestsPerSecond is the limit that this process asks all others to keep too: 10.
	RequestsPerSecond float64

	Log *slog.Logger
	// Metrics, if set, is where they are registered.
	Metrics prometheus.Registerer
}

// Dispatcher works on the codes in one database, beside any number of others.
type Dispatcher struct {
	pool     *pgxpool.Pool
	queue    *batch.Queue
	registry Registry
	opts     Options
	log      *slog.Logger
	id       int64 // as a node that serves
	activity *activity
	memory   *memory.Budget
	metrics  *metrics
}

// New returns a dispatcher on a database whose schema is up to date.
func New(pool *pgxpool.Pool, registry Registry, opts Options) *Dispatcher {
	opts.Workers = cmp.Or(opts.Workers, 10)
	opts.BatchSize = cmp.Or(opts.BatchSize, api.MaxCodes)
	opts.Lease = cmp.Or(opts.Lease, 30*time.Second)
	opts.Grace = cmp.Or(opts.Grace, 10*time.Second)
	opts.Backoff = cmp.Or(opts.Backoff, 30*time.Second)
	opts.Timezone = cmp.Or(opts.Timezone, time.UTC)
	opts.Window = cmp.Or(opts.Window, 6*time.Hour)
	opts.NotFoundShare = cmp.Or(opts.NotFoundShare, 0.2)
	opts.ChangedShare = cmp.Or(opts.ChangedShare, 1)
	opts.RequestsPerSecond = cmp.Or(opts.RequestsPerSecond, 10)
	workers := newActivity()
	return &Dispatcher{
		pool:     pool,
		queue:    batch.NewQueue(pool, batch.Options{Lease: opts.Lease, Backoff: opts.Backoff, Attempts: opts.Attempts}),
		registry: registry,
		opts:     opts,
		log:      cmp.Or(opts.Log, slog.Default()),
		id:       rand.Int64(),
		activity: workers,
		memory:   memory.NewBudget(),
		metrics:  newMetrics(opts.Metrics, workers),
	}
}

// NodeID returns the id under which Serve is listed among the nodes.
func (d *Dispatcher) NodeID() int64 { return d.id }

// Serve works until ctx ends: on new codes as they come, and on the known ones in
// daily runs. Once started, it rides out faults of the database and the registry.
func (d *Dispatcher) Serve(ctx context.Context) error {
	if err := d.bindHost(ctx); err != nil {
		return err
	}
	if err := d.queue.SetCadences(ctx, d.opts.Every); err != nil {
		return err
	}
	s := d.newShift([]batch.Lane{batch.New, batch.Recheck}, true)
	return s.work(ctx, s.keepDailyRuns)
}
