package quota

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	waits      [Probe + 1]prometheus.Observer
	used, late prometheus.Counter
}

func newMetrics(r prometheus.Registerer) metrics {
	waits := promauto.With(r).NewHistogramVec(prometheus.HistogramOpts{
		Name: "sverka_quota_wait_seconds", Help: "Time that a request waited for the rate limiter.",
		Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 15, 60},
	}, []string{"rank"})
	slots := promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_quota_turns_total", Help: "Request slots reserved. One that is too late is not used.",
	}, []string{"result"})

	m := metrics{used: slots.WithLabelValues("used"), late: slots.WithLabelValues("late")}
	for priority, name := range [...]string{Ordinary: "ordinary", Urgent: "urgent", Probe: "probe"} {
		m.waits[priority] = waits.WithLabelValues(name)
	}
	return m
}
