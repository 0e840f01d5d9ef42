package quota

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	waits      [probe + 1]prometheus.Observer
	used, late prometheus.Counter
}

func newMetrics(r prometheus.Registerer) (m metrics) {
	waits := promauto.With(r).NewHistogramVec(prometheus.HistogramOpts{
		Name: "sverka_quota_wait_seconds", Help: "Time that a request waited for its turn.",
		Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 15, 60},
	}, []string{"rank"})
	for rank, name := range [...]string{ordinary: "ordinary", urgent: "urgent", probe: "probe"} {
		m.waits[rank] = waits.WithLabelValues(name)
	}
	turns := promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_quota_turns_total", Help: "Turns booked. A late one is given up.",
	}, []string{"result"})
	m.used, m.late = turns.WithLabelValues("used"), turns.WithLabelValues("late")
	return m
}

// Exporting registers the metrics of a gate that is not in use yet, and returns it.
func (g *Limiter) Exporting(r prometheus.Registerer) *Limiter {
	g.metrics = newMetrics(r)
	return g
}
