// Package workers checks codes against the registry. Each worker claims a batch, asks about its
// codes and writes the answers. Around them, the package starts the daily runs, rescues the
// batches of dead processes, and decides what a failed request means.
package workers

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/batch"
	"sverka/internal/account"
	"sverka/internal/calendar"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/quota/memory"
)

// Engine works on the codes in one database, beside any number of others.
type Engine struct {
	pool     *pgxpool.Pool
	accounts []*accountWorkers
	settings config.Config
	host     string // if set, the host that the database's history must come from
	nodeID   int64  // the id of this process in the table nodes, or 0
	library  bool
	reload   atomic.Pointer[control.Reload]
	memory   *memory.Budget
	metrics  *metrics
	log      *slog.Logger
}

// accountWorkers is an Engine's part for one account.
type accountWorkers struct {
	*Engine
	account  *account.Account
	queue    *batch.Queue
	activity *activity
	outcomes outcomeMetrics
	log      *slog.Logger
}

// Options describe an Engine.
type Options struct {
	Pool     *pgxpool.Pool
	Settings config.Config
	// Host, if set, is the registry's host, which the database's history must come from.
	Host string
	// NodeID is the id of this process in the table nodes. Calls of Serve, Run and Assist must then
	// not overlap. With 0, each call picks an id of its own.
	NodeID int64
	// Library is set for the workers of another program. Their settings concern only their own account.
	Library bool
	Log     *slog.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// New returns the workers of the accounts, on a database whose schema is up to date.
func New(opts Options, accounts ...*account.Account) *Engine {
	c := opts.Settings
	d := &Engine{pool: opts.Pool, settings: c, host: opts.Host, nodeID: opts.NodeID, library: opts.Library, memory: memory.NewBudget(), log: opts.Log}
	for _, a := range accounts {
		queue := batch.NewQueue(d.pool, batch.Options{Account: a.Name, Lease: c.Dispatcher.Lease, Backoff: c.Retry.Backoff, Attempts: c.Retry.Attempts})
		d.accounts = append(d.accounts, &accountWorkers{d, a, queue, newActivity(), newOutcomeMetrics(a.Metrics), a.Log})
	}
	d.reload.Store(new(control.Reload))
	d.metrics = newMetrics(opts.Metrics, d.workersByState)
	return d
}

// ReportReload has the next heartbeat tell the other processes how a reload went.
func (d *Engine) ReportReload(result control.Reload) { d.reload.Store(&result) }

// Serve works until ctx ends: on new codes as they come, and on the known ones in daily runs.
// It calls started, unless that is nil, when its node is listed and has its buckets.
// Once it has started, no fault of the database or the registry ends it. A migration by a later release does.
func (d *Engine) Serve(ctx context.Context, started func()) error {
	if err := d.prepare(ctx); err != nil {
		return err
	}
	s := d.newSession(sessionOptions{lanes: []batch.Lane{batch.New, batch.Recheck}, daemon: true, started: started, outlastFaults: true, grace: d.settings.Dispatcher.Grace})
	return s.work(ctx, func(ctx context.Context, a *accountSession) error { return (&scheduler{accountSession: a}).run(ctx) })
}

// Assist works on urgent codes alone until ctx ends, and then releases the batches that it holds.
// It is for a process that needs answers while no daemon leads. It calls started as Serve does. Like Run,
// it fails at once on a refusal that waiting cannot fix, unless it has other accounts to work for.
func (d *Engine) Assist(ctx context.Context, started func()) error {
	if err := d.prepare(ctx); err != nil {
		return err
	}
	s := d.newSession(sessionOptions{lanes: []batch.Lane{batch.New}, urgentOnly: true, started: started, outlastFaults: len(d.accounts) > 1})
	return s.work(ctx, func(ctx context.Context, _ *accountSession) error {
		<-ctx.Done()
		return nil
	})
}

// prepare ties the database to the registry's host, and registers the accounts.
func (d *Engine) prepare(ctx context.Context) error {
	if d.host != "" {
		if err := control.BindHost(ctx, d.pool, d.host, ""); err != nil {
			return err
		}
	}
	return postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { quota.Register(tx, d.settings.AccountNames()) })
}

// anyQueue is for the work that concerns all accounts, and that any queue does.
func (d *Engine) anyQueue() *batch.Queue { return d.accounts[0].queue }

// workersByState adds up the accounts' workers. A worker is idle only if no account uses it.
func (d *Engine) workersByState() (workers [states]int) {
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
func (d *Engine) heartbeatInterval() time.Duration {
	return min(d.renewalInterval(), time.Second)
}

// progressInterval is how often each account looks at its run, given the interval for a single account.
// With many accounts, those looks would otherwise slow the run down.
func (d *Engine) progressInterval(single time.Duration) time.Duration {
	const maxFactor = 5
	return min(single*time.Duration(min(len(d.accounts), maxFactor)), d.renewalInterval())
}

// renewalInterval leaves time for two renewals of a lease to fail.
func (d *Engine) renewalInterval() time.Duration { return d.settings.Dispatcher.Lease / 3 }

// withShortTimeout is for statements that never wait for a bucket's lock, and are of no use once a lease has run out.
func (d *Engine) withShortTimeout(ctx context.Context) context.Context {
	return postgres.WithStatementTimeout(ctx, max(d.renewalInterval(), 2*time.Second))
}

// logError logs a database error after which the work is tried again. An error that only comes
// from ctx having ended is left out, and so is a newer schema, on which the heartbeat ends the work.
func (d *Engine) logError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && !postgres.IsNewerSchema(err) {
		d.metrics.faults.Inc()
		d.log.Warn("database fault; trying again", "error", err)
	}
}

// today returns the start of the day that holds now, in recheck.timezone.
func (d *Engine) today(now time.Time) time.Time { return calendar.DayOf(d.inZone(now)) }

func (d *Engine) inZone(t time.Time) time.Time { return t.In(d.settings.Recheck.Timezone.Location) }
