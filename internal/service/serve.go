package service

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/internal/config"
	"sverka/internal/leader"
	"sverka/internal/postgres"
	"sverka/internal/server"
	"sverka/internal/simulator"
	"sverka/internal/status"
)

// Serve runs the workers, the daily schedule, the HTTP server and every loop, until ctx ends.
func (s *Service) Serve(ctx context.Context, reloads Reloads) error {
	if _, err := s.balanceSources(""); err != nil && s.Settings.Balance.Schedule.Schedule != nil {
		return err
	}
	if err := s.openWorkers(ctx); err != nil {
		return err
	}
	if err := s.buildWebhooks(); err != nil {
		return err
	}
	// The election and the scrapes have a connection of their own, so they go on while the pool is used up.
	reserve, err := postgres.SingleConnection(ctx, s.pool)
	if err != nil {
		return err
	}
	defer reserve.Close()
	collector := status.NewCollector(s.pool, reserve, s.node, s.statusOptions(), s.Log)
	s.metrics.MustRegister(collector)

	listener, address, err := s.listen(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { s.Log.Info("stopping; a second signal exits at once") })()

	var started atomic.Bool
	group, working := errgroup.WithContext(ctx)
	handler := s.handler(working, started.Load)
	reloader := newReloader(s, reloads)
	group.Go(func() error { return server.Serve(working, listener, handler, s.Log) })
	group.Go(func() error { return reloader.run(working) })
	group.Go(func() error {
		return s.work(working, s.candidate(serving, reserve), func() {
			started.Store(true)
			s.Log.Info("serving", "address", address, "version", s.Version, "next_daily_run", s.nextDailyRun())
		})
	})
	err = group.Wait()
	if err != nil && ctx.Err() == nil {
		return err
	}
	if err != nil {
		s.Log.Warn("stopped with work left", "error", err)
	}
	s.Log.Info("stopped")
	return nil
}

// work takes the lead, and runs the loops and the workers until ctx ends. It calls started when the
// start is complete. From then on, no fault of the database ends it.
func (s *Service) work(ctx context.Context, candidate leader.Candidate, started func()) error {
	if _, err := candidate.Enter(ctx); err != nil {
		return err
	}
	defer candidate.Resign(ctx)
	// The workers must not start a daily run by the cadences of an earlier leader.
	if err := s.applyCadences(ctx); err != nil {
		return err
	}
	defer s.stayCandidate(ctx, serving, candidate)()
	defer s.start(ctx, serving, s.loops(""))()
	return s.engine.Serve(ctx, started)
}

func (s *Service) handler(ctx context.Context, hasStarted func() bool) http.Handler {
	opts := server.Options{
		Pool: s.pool, Hub: s.hub, Checks: s.checks(), Status: s.statusOptions(), Accounts: s.Roster(),
		TaxNumbers: s.Settings.TaxNumbers, TaxNumbersOf: s.Settings.TaxNumbersOf, Judge: s.judge(),
		MaxBacklog: s.Settings.HTTP.MaxBacklog, MaxWaiting: s.Settings.HTTP.MaxWaiting, PrivateMetrics: s.Settings.HTTP.PrivateMetrics,
		HasStarted: hasStarted, Version: s.Version, Metrics: s.metrics, Log: s.Log,
	}
	if s.simulator != nil {
		opts.Simulated, opts.Sample = true, simulator.Delivery()
	}
	return server.New(ctx, opts)
}

func (s *Service) nextDailyRun() string {
	recheck := s.Settings.Recheck
	if recheck.Schedule.Schedule == nil {
		return "never: recheck.schedule is empty"
	}
	return recheck.Schedule.Next(time.Now().In(recheck.Timezone.Location)).Format(time.DateTime + " MST")
}

// listen returns the listener for http.listen, and its URL.
func (s *Service) listen(ctx context.Context) (net.Listener, string, error) {
	c := s.Settings.HTTP
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return nil, "", fmt.Errorf("%w: choose another http.listen", err)
	}
	if c.TLSCertFile == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	certificate, err := loadCertificate(c)
	if err != nil {
		listener.Close()
		return nil, "", err
	}
	s.certificate.Store(certificate)
	current := func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil }
	return tls.NewListener(listener, &tls.Config{GetCertificate: current}), "https://" + listener.Addr().String(), nil
}

func loadCertificate(c config.HTTP) (*tls.Certificate, error) {
	certificate, err := tls.LoadX509KeyPair(c.TLSCertFile, cmp.Or(c.TLSKeyFile, c.TLSCertFile))
	if err != nil {
		return nil, &config.Error{Key: "http.tls_cert_file", Problem: fmt.Sprintf("and http.tls_key_file must hold a certificate and its key in PEM (%v)", err)}
	}
	return &certificate, nil
}
