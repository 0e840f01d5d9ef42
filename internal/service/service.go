// Package service is the running system. It opens the database, builds the accounts and the workers
// from the settings, and starts and stops the background loops. Commands only parse, call and print.
package service

import (
	"context"
	"crypto/tls"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"sverka/api"
	"sverka/internal/account"
	"sverka/internal/check"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/feed/webhook"
	"sverka/internal/postgres"
	"sverka/internal/report/words"
	"sverka/internal/roster"
	"sverka/internal/simulator"
	"sverka/internal/status"
	"sverka/internal/workers"
)

// Options describe a Service. All fields are required, except Simulate and Pool.
type Options struct {
	Settings config.Config
	// Simulate puts the built-in simulator in the registry's place, with an embedded database of its own.
	Simulate bool
	Version  string
	Log      *slog.Logger
	// Note tells the user something that is not a result, such as which database is in use.
	Note func(text string)
	// Lang is the language of the notes.
	Lang words.Lang
	// Pool is used in place of the database that the settings name. The caller closes it.
	Pool *pgxpool.Pool
}

// Service is sverka within one process. Its parts are opened when they are first needed.
type Service struct {
	Options
	metrics *prometheus.Registry
	hub     *postgres.Hub
	node    int64 // the id under which this process works and leads

	pool              *pgxpool.Pool
	simulator         *simulator.Simulator
	accounts          []*account.Account
	engine            *workers.Engine
	hasNotedOverruled atomic.Bool
	checker           *check.Checker
	webhooks          map[string]*webhook.Sender
	password          postgres.Password
	certificate       atomic.Pointer[tls.Certificate]

	inProcess cleanups // for what ends with the process anyway, such as the pool
	external  cleanups // for what would remain after the process exits: an embedded server, a folder
}

// New returns a service that has not opened anything yet. Call Close when the work is done.
func New(opts Options) *Service {
	if opts.Simulate {
		opts.Settings = simulated(opts.Settings)
	}
	return &Service{Options: opts, pool: opts.Pool, metrics: newMetrics(opts.Version), hub: new(postgres.Hub), node: rand.Int64()}
}

// Close closes all that was opened.
func (s *Service) Close() {
	s.inProcess.run()
	s.external.run()
}

// Abort cleans up only what would outlive the process. It may be called at any time, right before an exit.
func (s *Service) Abort() { s.external.run() }

// openWorkers opens the database, creating the embedded one if necessary, and builds the workers on it.
func (s *Service) openWorkers(ctx context.Context) error {
	if err := s.prepareRegistry(); err != nil {
		return err
	}
	if _, err := s.Database(ctx, CreateIfMissing); err != nil {
		return err
	}
	// This comes before anything takes a stored token, which may be of another host.
	if err := control.BindHost(ctx, s.pool, control.HostOf(s.Settings.API.URL), ""); err != nil {
		return err
	}
	return s.buildWorkers()
}

// prepareRegistry starts the simulator, or else makes sure that the settings for the real registry are complete.
func (s *Service) prepareRegistry() error {
	if s.Simulate {
		return s.startSimulator()
	}
	return s.checkRegistrySettings(s.Settings)
}

func (s *Service) checkRegistrySettings(c config.Config) error {
	if err := c.RequireRegistry(); err != nil {
		return err
	}
	for _, a := range c.AllAccounts() {
		if a.RequestsPerSecond > api.RateLimit && !s.Simulate {
			s.Log.Warn(config.RateKey(a.Name) + " is above the registry's limit of 50: that can get the company blocked")
		}
	}
	return nil
}

// buildWorkers does nothing if they are there.
func (s *Service) buildWorkers() (err error) {
	if s.engine != nil {
		return nil
	}
	opts := account.Options{Pool: s.pool, Settings: s.Settings, Log: s.Log, Metrics: s.metrics}
	if s.accounts, err = account.All(opts); err != nil {
		return err
	}
	s.engine = workers.New(workers.Options{
		Pool: s.pool, Settings: s.Settings, Host: control.HostOf(s.Settings.API.URL), NodeID: s.node, Log: s.Log, Metrics: s.metrics,
	}, s.accounts...)
	return nil
}

// Roster returns the accounts. The database must be open.
func (s *Service) Roster() roster.Roster {
	return roster.Roster{Pool: s.pool, Configured: s.Settings.AccountNames(), TaxNumbers: s.Settings.TaxNumbersByAccount()}
}

func (s *Service) statusOptions() status.Options {
	c := s.Settings
	return status.Options{
		Within:   roster.Everyone,
		Schedule: c.Recheck.Schedule.Schedule, Timezone: c.Recheck.Timezone.Location,
		Accounts: c.AllAccounts(), MaxBacklog: int64(c.HTTP.MaxBacklog),
	}
}

// WithStatementTimeout is for long work, which must not hang on a connection that has gone silent.
func (s *Service) WithStatementTimeout(ctx context.Context) context.Context {
	return postgres.WithStatementTimeout(ctx, s.Settings.StatementTimeout())
}

// newMetrics returns a registry with the metrics that every process has.
func newMetrics(version string) *prometheus.Registry {
	r := prometheus.NewRegistry()
	r.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promauto.With(r).NewGauge(prometheus.GaugeOpts{
		Name: "sverka_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	return r
}

// cleanups is a list of functions that each run once, in reverse order.
type cleanups struct {
	mu   sync.Mutex
	list []func()
}

// add calls open, and keeps the cleanup that it returns. A concurrent call of run waits until add returns.
func (c *cleanups) add(open func() (cleanup func(), err error)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	cleanup, err := open()
	if err == nil {
		c.list = append(c.list, cleanup)
	}
	return err
}

func (c *cleanups) run() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cleanup := range slices.Backward(c.list) {
		cleanup()
	}
	c.list = nil
}
