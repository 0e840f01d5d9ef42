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
	"sverka/internal/account"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/quota/memory"
)

// Registry answers for codes, as *api.Client does.
type Registry interface {
	Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error)
}

// Dispatcher works on the codes in one database, beside any number of others.
type Dispatcher struct {
	pool     *pgxpool.Pool
	queue    *batch.Queue
	account  *account.Account
	settings config.Config
	nodeID   int64 // the id of this process in the table nodes, while Serve runs
	memory   *memory.Budget
	activity *activity
	metrics  *metrics
	log      *slog.Logger
}

// New returns a dispatcher on a database whose schema is up to date.
//
// If the registry is an *api.Client with no Gate of its own, its requests pass the rate limiter
// and the circuit breaker that all processes on the database share.
func New(pool *pgxpool.Pool, registry Registry, opts Options) *Dispatcher {
	settings := opts.settings()
	company := &account.Account{
		Registry: registry,
		Host:     opts.APIHost,
		Limiter:  quota.NewLimiter(pool, settings.API.RequestsPerSecond, nil),
		Breaker:  quota.Breaker{Pool: pool, Backoff: settings.Retry.Backoff},
	}
	return ForAccount(pool, company, settings, cmp.Or(opts.Log, slog.Default()), opts.Metrics)
}

// ForAccount is New for the sverka program itself. Its types are internal, so other programs use New.
func ForAccount(pool *pgxpool.Pool, company *account.Account, settings config.Config, log *slog.Logger, metrics prometheus.Registerer) *Dispatcher {
	workers := newActivity()
	return &Dispatcher{
		pool:     pool,
		queue:    batch.NewQueue(pool, batch.Options{Lease: settings.Dispatcher.Lease, Backoff: settings.Retry.Backoff, Attempts: settings.Retry.Attempts}),
		account:  company,
		settings: settings,
		nodeID:   rand.Int64(),
		memory:   memory.NewBudget(),
		activity: workers,
		metrics:  newMetrics(metrics, workers),
		log:      log,
	}
}

// NodeID returns the id under which Serve is listed among the nodes.
func (d *Dispatcher) NodeID() int64 { return d.nodeID }

// Serve works until ctx ends: on new codes as they come, and on the known ones in daily runs.
// Once it has started, no fault of the database or the registry ends it. A migration by a later release does.
func (d *Dispatcher) Serve(ctx context.Context) error {
	if err := d.bindHost(ctx); err != nil {
		return err
	}
	if err := d.queue.SetCadences(ctx, d.settings.Recheck.Every); err != nil {
		return err
	}
	s := d.newSession(sessionOptions{lanes: []batch.Lane{batch.New, batch.Recheck}, daemon: true, grace: d.settings.Dispatcher.Grace})
	return s.work(ctx, (&scheduler{Dispatcher: d, heartbeat: s.heartbeat, claimer: s.claimer}).run)
}

// Assist works on urgent codes alone until ctx ends, and then releases the batches that it holds.
// It is for a process that needs some answers while no daemon is alive. Like Run, it fails at
// once on a refusal that waiting cannot fix.
func (d *Dispatcher) Assist(ctx context.Context) error {
	if err := d.bindHost(ctx); err != nil {
		return err
	}
	s := d.newSession(sessionOptions{lanes: []batch.Lane{batch.New}, urgentOnly: true})
	return s.work(ctx, func(ctx context.Context) error {
		<-ctx.Done()
		return nil
	})
}

func (d *Dispatcher) bindHost(ctx context.Context) error {
	if d.account.Host == "" {
		return nil
	}
	return control.BindHost(ctx, d.pool, d.account.Host, "")
}

// heartbeatInterval is how often a node reads the shared state and looks at its run.
func (d *Dispatcher) heartbeatInterval() time.Duration {
	return min(d.renewalInterval(), time.Second)
}

// renewalInterval leaves time for two renewals of a lease to fail.
func (d *Dispatcher) renewalInterval() time.Duration { return d.settings.Dispatcher.Lease / 3 }

// withShortTimeout is for statements that never wait for a bucket's lock, and are of no use once a lease has run out.
func (d *Dispatcher) withShortTimeout(ctx context.Context) context.Context {
	return postgres.WithStatementTimeout(ctx, max(d.renewalInterval(), 2*time.Second))
}

// logError logs a database error after which the work is tried again. An error that only comes
// from ctx having ended is left out, and so is a newer schema, on which the heartbeat ends the work.
func (d *Dispatcher) logError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && !postgres.IsNewerSchema(err) {
		d.metrics.faults.Inc()
		d.log.Warn("database fault; trying again", "error", err)
	}
}
