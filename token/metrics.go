package token

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics count and time sign-ins. Several keepers may share them.
type Metrics struct {
	passed, failed prometheus.Counter
	duration       prometheus.Histogram
}

// NewMetrics registers the metrics with r, unless that is nil.
func NewMetrics(r prometheus.Registerer) *Metrics {
	signIns := promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_sign_ins_total", Help: "Attempts to get a new token.",
	}, []string{"result"})
	duration := promauto.With(r).NewHistogram(prometheus.HistogramOpts{
		Name: "sverka_sign_in_duration_seconds", Help: "Time to get a new token, the signing included.",
		Buckets: []float64{.05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
	})
	return &Metrics{passed: signIns.WithLabelValues("ok"), failed: signIns.WithLabelValues("failed"), duration: duration}
}

// observe counts and times a call of a Source, which ended with err.
func (m *Metrics) observe(began time.Time, err error) {
	switch {
	case err == nil:
		m.passed.Inc()
	case isSourceError(err):
		m.failed.Inc()
	default:
		return // The process is stopping or the breaker is open, so no request was made.
	}
	m.duration.Observe(time.Since(began).Seconds())
}
