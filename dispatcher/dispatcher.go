package dispatcher

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/account"
	"sverka/internal/workers"
)

// Registry answers for codes, as *api.Client does.
type Registry interface {
	Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error)
}

// Dispatcher works on one account's codes in one database, beside any number of others.
type Dispatcher struct{ engine *workers.Engine }

// New returns a dispatcher on a database whose schema is up to date.
//
// Every request of an *api.Client, its sign-ins included, passes the rate limiter and the circuit
// breaker that all processes on the database share. With a Registry of another type, each call of
// Lookup passes them as one request.
//
// The codes keep the days between checks that the installation's recheck.every gave them.
func New(pool *pgxpool.Pool, registry Registry, opts Options) *Dispatcher {
	settings := opts.settings()
	log := cmp.Or(opts.Log, slog.Default())
	shared := account.Options{Pool: pool, Settings: settings, Log: log, Metrics: opts.Metrics}
	company := account.WithRegistry(shared, settings.AllAccounts()[0], registry)
	engine := workers.New(workers.Options{
		Pool: pool, Settings: settings, Host: opts.APIHost, Library: true, Log: log, Metrics: opts.Metrics,
	}, company)
	return &Dispatcher{engine}
}

// Serve works until ctx ends: on new codes as they come, and on the known ones in daily runs.
// Once it has started, no fault of the database or the registry ends it. A migration by a later release does.
func (d *Dispatcher) Serve(ctx context.Context) error { return d.engine.Serve(ctx, nil) }

// RunOptions say what one Run works on.
type RunOptions struct {
	// Lanes are both by default.
	Lanes []batch.Lane
	// All re-checks every code, due or not.
	All bool
	// Limit ends the run after so many codes; 0 is no limit.
	Limit int
	// Patience is how long the run waits while no process makes progress: 15 minutes by default.
	Patience time.Duration
	// Progress, if set, is told now and then how many codes are done, and of how many.
	Progress func(done, total int)
}

// Run works until every code that was due at its start is checked or in ERROR. It waits for its
// retries and for other processes' batches, but not for codes scheduled later. It fails at once
// on a refusal that waiting cannot fix.
//
// The result counts this call's own work, also after an error.
func (d *Dispatcher) Run(ctx context.Context, opts RunOptions) (batch.Result, error) {
	return d.engine.Run(ctx, workers.RunOptions(opts))
}
