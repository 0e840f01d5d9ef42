package cli

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"sverka/internal/status"
)

// newMetrics returns a registry with what every process has to tell.
func newMetrics() *prometheus.Registry {
	r := prometheus.NewRegistry()
	r.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promauto.With(r).NewGauge(prometheus.GaugeOpts{
		Name: "sverka_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version()},
	}).Set(1)
	return r
}

// exportStatus adds what a scrape reads from the database.
func (a *app) exportStatus(ctx context.Context, s *service) error {
	collector, err := status.NewCollector(ctx, s.pool, s.dispatcher.NodeID(), a.statusOptions(), a.log)
	if err != nil {
		return err
	}
	a.opened.add(collector.Close)
	return a.metrics.Register(collector)
}
