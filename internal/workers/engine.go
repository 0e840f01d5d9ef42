// Package workers checks codes against the registry. Each worker claims a batch, asks about its
// codes and writes the answers. Around them, the package starts the daily runs, rescues the
// batches of dead processes, and decides what a failed request means.
//
// An Engine lasts as long as its process. Each call of Serve, Run or Assist is a session, which has
// an accountSession for each account. newAccountSession shows how the parts are connected.
package workers

import (
	"context"
	"log/slog"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/batch"
	"sverka/internal/account"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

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

// Engine works on the codes in one database, beside any number of others.
type Engine struct {
	pool     *pgxpool.Pool
	settings settings
	accounts []accountWork
	reload   atomic.Pointer[control.Reload]
	memory   *memoryBudget
	metrics  *metrics
	faults   faultLog
	log      *slog.Logger
}

// accountWork is what an Engine keeps for one account from session to session.
type accountWork struct {
	account  *account.Account
	queue    *batch.Queue
	activity *activity
	outcomes outcomeMetrics
}

// New returns the workers of the accounts, on a database whose schema is up to date.
func New(opts Options, accounts ...*account.Account) *Engine {
	e := &Engine{pool: opts.Pool, settings: settingsOf(opts), memory: newMemoryBudget(), log: opts.Log}
	for _, a := range accounts {
		queueOptions := e.settings.queue
		queueOptions.Account = a.Name
		e.accounts = append(e.accounts, accountWork{
			account:  a,
			queue:    batch.NewQueue(e.pool, queueOptions),
			activity: newActivity(),
			outcomes: newOutcomeMetrics(a.Metrics),
		})
	}
	e.reload.Store(new(control.Reload))
	e.metrics = newMetrics(opts.Metrics, e.workersByState)
	e.faults = faultLog{log: opts.Log, count: e.metrics.faults}
	return e
}

// ReportReload has the next heartbeat tell the other processes how a reload went.
func (e *Engine) ReportReload(result control.Reload) { e.reload.Store(&result) }

// Serve works until ctx ends: on new codes as they come, and on the known ones in daily runs.
// It calls started, unless that is nil, when its node is listed and has its buckets. From then on,
// no fault of the database or the registry ends it. A migration by a later release does.
func (e *Engine) Serve(ctx context.Context, started func()) error {
	if err := e.prepare(ctx); err != nil {
		return err
	}
	s := e.newSession(sessionOptions{
		lanes:         []batch.Lane{batch.New, batch.Recheck},
		serving:       true,
		outlastFaults: true,
		grace:         e.settings.grace,
		started:       started,
	})
	return s.work(ctx, func(ctx context.Context, a *accountSession) error {
		sch := scheduler{
			daily:    e.dailyRunsOf(a.account.Name),
			interval: e.settings.lease.progressInterval(e.settings.lease.heartbeatInterval(), len(e.accounts)),
			queue:    a.queue,
			claimer:  a.claimer,
			view:     a.view,
			faults:   e.faults,
			log:      a.account.Log,
		}
		defer wait.Go(ctx, a.mender.run)()
		sch.run(ctx)
		return nil
	})
}

// Assist works on urgent codes alone until ctx ends, and then releases the batches that it holds.
// It is for a process that needs answers while no daemon leads. It calls started as Serve does. Like Run,
// it fails at once on a refusal that waiting cannot fix, unless it has other accounts to work for.
func (e *Engine) Assist(ctx context.Context, started func()) error {
	if err := e.prepare(ctx); err != nil {
		return err
	}
	s := e.newSession(sessionOptions{
		lanes:         []batch.Lane{batch.New},
		urgentOnly:    true,
		outlastFaults: len(e.accounts) > 1,
		started:       started,
	})
	for _, a := range e.accounts { // The check queues its own codes, whatever their times.
		if err := control.MendFuture(ctx, e.pool, a.account.Name); err != nil {
			return err
		}
	}
	return s.work(ctx, func(ctx context.Context, _ *accountSession) error {
		<-ctx.Done()
		return nil
	})
}

// prepare ties the database to the registry's host, and registers the accounts.
func (e *Engine) prepare(ctx context.Context) error {
	if err := e.bindHost(ctx); err != nil {
		return err
	}
	var names []string
	for _, a := range e.accounts {
		names = append(names, a.account.Name)
	}
	return postgres.Send(ctx, e.pool, func(tx *postgres.Tx) { quota.Register(tx, names) })
}

// bindHost ties the database to the registry's host. Until the first answer is stored, that may replace
// another host, which stops the nodes that ask it. A library's workers never stop other nodes in that way.
func (e *Engine) bindHost(ctx context.Context) error {
	host := e.settings.host
	if host == "" {
		return nil
	}
	if e.settings.library {
		state, err := control.Read(ctx, e.pool)
		if err != nil {
			return err
		}
		if len(state.Nodes) > 0 && state.Host != "" && state.Host != host {
			return &control.HostError{Known: state.Host, Given: host}
		}
	}
	return control.BindHost(ctx, e.pool, host, "")
}

func (e *Engine) dailyRunsOf(account string) dailyRuns {
	return dailyRuns{pool: e.pool, account: account, timetable: e.settings.timetable, lease: e.settings.lease}
}

// workersByState adds up the accounts' workers. A worker is idle only if no account uses it.
func (e *Engine) workersByState() (workers [states]int) {
	unused := e.settings.workers
	for _, a := range e.accounts {
		for state, n := range a.activity.now() {
			workers[state] += n
			if state != onNothing {
				unused -= n
			}
		}
	}
	workers[onNothing] = max(0, min(workers[onNothing], unused))
	return workers
}
