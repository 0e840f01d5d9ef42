// Package service is the running system. It opens the database, builds the account and the workers
// from the settings, and starts and stops the background loops. Commands only parse, call and print.
package service

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"sverka/dispatcher"
	"sverka/internal/account"
	"sverka/internal/check"
	"sverka/internal/config"
	"sverka/internal/feed/webhook"
	"sverka/internal/postgres"
	"sverka/internal/quota/pace"
	"sverka/internal/simulator"
	"sverka/internal/status"
)

// Options describe a Service. All fields are required, except Simulate.
type Options struct {
	Settings config.Config
	// Simulate puts the built-in simulator in the registry's place, with an embedded database of its own.
	Simulate bool
	Version  string
	Log      *slog.Logger
	// Note tells the user something that is not a result, such as which database is in use.
	Note func(text string)
}

// Service is sverka within one process. Its parts are opened when they are first needed.
type Service struct {
	Options
	metrics *prometheus.Registry
	hub     *postgres.Hub

	pool       *pgxpool.Pool
	simulator  *simulator.Simulator
	account    *account.Account
	dispatcher *dispatcher.Dispatcher
	checker    *check.Checker
	webhooks   []*webhook.Sender

	inProcess cleanups // for what ends with the process anyway, such as the pool
	external  cleanups // for what would remain after the process exits: an embedded server, a folder
}

// New returns a service that has not opened anything yet. Call Close when the work is done.
func New(opts Options) *Service {
	if opts.Simulate {
		opts.Settings = simulated(opts.Settings)
	}
	return &Service{Options: opts, metrics: newMetrics(opts.Version), hub: new(postgres.Hub)}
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
	return s.buildWorkers()
}

// prepareRegistry starts the simulator, or else makes sure that the settings for the real registry are complete.
func (s *Service) prepareRegistry() error {
	if s.Simulate {
		return s.startSimulator()
	}
	err := s.Settings.RequireRegistry()
	if err == nil && s.overRegistryLimit() {
		s.Log.Warn("api.requests_per_second is above the registry's limit of 50: that can get the company blocked")
	}
	return err
}

func (s *Service) overRegistryLimit() bool {
	return !s.Simulate && s.Settings.API.RequestsPerSecond > pace.RegistryLimit
}

func (s *Service) buildWorkers() (err error) {
	if s.account, err = account.New(s.pool, s.Settings, s.Log, s.metrics); err != nil {
		return err
	}
	s.dispatcher = dispatcher.ForAccount(s.pool, s.account, s.Settings, s.Log, s.metrics)
	return nil
}

// Status reads how the whole installation is doing.
func (s *Service) Status(ctx context.Context) (status.Status, error) {
	pool, err := s.Database(ctx, MustExist)
	if err != nil {
		return status.Status{}, err
	}
	return status.Read(ctx, pool, s.statusOptions())
}

func (s *Service) statusOptions() status.Options {
	c := s.Settings
	return status.Options{
		Schedule: c.Recheck.Schedule.Schedule, Timezone: c.Recheck.Timezone.Location,
		RequestsPerSecond: c.API.RequestsPerSecond, StaticToken: c.Token.Mode == "static", MaxBacklog: int64(c.HTTP.MaxBacklog),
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
