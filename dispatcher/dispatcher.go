package dispatcher

import (
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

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
	accounts []*accountWorkers
	settings config.Config
	host     string // if set, the host that the database's history must come from
	nodeID   int64  // the id of this process in the table nodes, while Serve runs
	reload   atomic.Pointer[control.Reload]
	memory   *memory.Budget
	metrics  *metrics
	log      *slog.Logger
}

// accountWorkers is a Dispatcher's part for one account.
type accountWorkers struct {
	*Dispatcher
	account  *account.Account
	queue    *batch.Queue
	activity *activity
	outcomes outcomeMetrics
	log      *slog.Logger
}

// New returns a dispatcher on a database whose schema is up to date.
//
// If the registry is an *api.Client with no Gate of its own, its requests pass the rate limiter
// and the circuit breaker that all processes on the database share.
func New(pool *pgxpool.Pool, registry Registry, opts Options) *Dispatcher {
	shared := account.Options{Pool: pool, Settings: opts.settings(), Log: cmp.Or(opts.Log, slog.Default()), Metrics: opts.Metrics}
	d := ForAccounts(shared, account.WithRegistry(shared, shared.Settings.AllAccounts()[0], registry))
	d.host = opts.APIHost
	return d
}

// ForAccounts is New for the sverka program itself. Its types are internal, so other programs use New.
func ForAccounts(opts account.Options, accounts ...*account.Account) *Dispatcher {
	c := opts.Settings
	d := &Dispatcher{pool: opts.Pool, settings: c, host: control.HostOf(c.API.URL), nodeID: rand.Int64(), memory: memory.NewBudget(), log: opts.Log}
	for _, a := range accounts {
		queue := batch.NewQueue(d.pool, batch.Options{Account: a.Name, Lease: c.Dispatcher.Lease, Backoff: c.Retry.Backoff, Attempts: c.Retry.Attempts})
		d.accounts = append(d.accounts, &accountWorkers{d, a, queue, newActivity(), newOutcomeMetrics(a.Metrics), a.Log})
	}
	d.reload.Store(new(control.Reload))
	d.metrics = newMetrics(opts.Metrics, d.workersByState)
	return d
}

// ReportReload has the next heartbeat tell the other processes how a reload went. Like ForAccounts, it is for sverka itself.
func (d *Dispatcher) ReportReload(result control.Reload) { d.reload.Store(&result) }

// NodeID returns the id under which Serve is listed among the nodes.
func (d *Dispatcher) NodeID() int64 { return d.nodeID }

// Serve works until ctx ends: on new codes as they come, and on the known ones in daily runs.
// Once it has started, no fault of the database or the registry ends it. A migration by a later release does.
func (d *Dispatcher) Serve(ctx context.Context) error {
	if err := d.prepare(ctx); err != nil {
		return err
	}
	if err := d.anyQueue().SetCadences(ctx, d.settings.Recheck.Every); err != nil {
		return err
	}
	s := d.newSession(sessionOptions{lanes: []batch.Lane{batch.New, batch.Recheck}, daemon: true, outlastFaults: true, grace: d.settings.Dispatcher.Grace})
	return s.work(ctx, func(ctx context.Context, a *accountSession) error { return (&scheduler{accountSession: a}).run(ctx) })
}

// Assist works on urgent codes alone until ctx ends, and then releases the batches that it holds.
// It is for a process that needs some answers while no daemon is alive. Like Run, it fails at
// once on a refusal that waiting cannot fix, unless it has other accounts to work for.
func (d *Dispatcher) Assist(ctx context.Context) error {
	if err := d.prepare(ctx); err != nil {
		return err
	}
	s := d.newSession(sessionOptions{lanes: []batch.Lane{batch.New}, urgentOnly: true, outlastFaults: len(d.accounts) > 1})
	return s.work(ctx, func(ctx context.Context, _ *accountSession) error {
		<-ctx.Done()
		return nil
	})
}

// prepare ties the database to the registry's host, and registers the accounts.
func (d *Dispatcher) prepare(ctx context.Context) error {
	if d.host != "" {
		if err := control.BindHost(ctx, d.pool, d.host, ""); err != nil {
			return err
		}
	}
	return postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { quota.Register(tx, d.settings.AccountNames()) })
}

// anyQueue is for the work that concerns all accounts, and that any queue does.
func (d *Dispatcher) anyQueue() *batch.Queue { return d.accounts[0].queue }

// workersByState adds up the accounts' workers. A worker is idle only if no account uses it.
func (d *Dispatcher) workersByState() (workers [states]int) {
	unused := d.settings.Dispatcher.Workers
	for _, a := range d.accounts {
		for state, n := range a.activity.now() {
			if workers[state] += n; state != onNothing {
				unused -= n
			}
		}
	}
	workers[onNothing] = max(0, min(workers[onNothing], unused))
	return workers
}

// heartbeatInterval is how often a node reads the shared state and looks at its run.
func (d *Dispatcher) heartbeatInterval() time.Duration {
	return min(d.renewalInterval(), time.Second)
}

// progressInterval is how often each account looks at its run, given the interval for a single account.
// With many accounts, those looks would otherwise slow the run down.
func (d *Dispatcher) progressInterval(single time.Duration) time.Duration {
	const maxFactor = 5
	return min(single*time.Duration(min(len(d.accounts), maxFactor)), d.renewalInterval())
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
