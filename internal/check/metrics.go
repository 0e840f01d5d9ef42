package check

import (
	"sync/atomic"

	"sverka/internal/code/rules"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	duration prometheus.Histogram
	verdicts *prometheus.CounterVec
}

func newMetrics(registerer prometheus.Registerer, running *atomic.Int32) metrics {
	with := promauto.With(registerer)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "sverka_checks_running", Help: "Checks that this node works on."},
		func() float64 { return float64(running.Load()) })
	m := metrics{
		duration: with.NewHistogram(prometheus.HistogramOpts{
			Name: "sverka_check_duration_seconds", Help: "Time from a check's request to its last verdict.",
			Buckets: []float64{.05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120, 300},
		}),
		verdicts: with.NewCounterVec(prometheus.CounterOpts{Name: "sverka_check_verdicts_total", Help: "Verdicts given."}, []string{"verdict"}),
	}
	m.count(rules.Counts{})
	return m
}

// observe counts a check that is done. Until then, the verdict of a box may change.
func (m metrics) observe(check *Check) {
	if check.isRefresh() {
		return
	}
	m.count(check.Counts)
	m.duration.Observe(check.EndedAt.Sub(check.CreatedAt).Seconds())
}

func (m metrics) count(given rules.Counts) {
	for _, verdict := range rules.Verdicts {
		m.verdicts.WithLabelValues(string(verdict)).Add(float64(*given.Of(verdict)))
	}
}
