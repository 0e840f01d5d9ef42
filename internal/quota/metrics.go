package quota

import (
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/status/metric"
)

type metrics struct {
	waits      [probe + 1]prometheus.Observer
	used, late prometheus.Counter
}

func newMetrics(r prometheus.Registerer) (m metrics) {
	waits := metric.Register(r, prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "sverka_quota_wait_seconds", Help: "Time that a request waited for the rate limiter.",
		Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 15, 60},
	}, []string{"rank"}))
	for priority, name := range [...]string{ordinary: "ordinary", urgent: "urgent", probe: "probe"} {
		m.waits[priority] = waits.WithLabelValues(name)
	}
	slots := metric.Register(r, prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_quota_turns_total", Help: "Request slots reserved. One that is too late is not used.",
	}, []string{"result"}))
	m.used, m.late = slots.WithLabelValues("used"), slots.WithLabelValues("late")
	return m
}
