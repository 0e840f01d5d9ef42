package queue

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics counts the codes that one source adds.
type Metrics struct {
	added, known, rejected prometheus.Counter
	duration               prometheus.Histogram
}

// NewMetrics returns the metrics of a source. With a nil registerer they are not exported.
func NewMetrics(registerer prometheus.Registerer, source string) *Metrics {
	with := promauto.With(registerer)
	labels := prometheus.Labels{"source": source}
	codes := with.NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_intake_codes_total", Help: "Codes handed in, by what became of them.", ConstLabels: labels,
	}, []string{"result"})
	return &Metrics{
		added: codes.WithLabelValues("added"), known: codes.WithLabelValues("known"), rejected: codes.WithLabelValues("rejected"),
		duration: with.NewHistogram(prometheus.HistogramOpts{
			Name: "sverka_intake_duration_seconds", Help: "Time to store one request's or one batch's codes.", ConstLabels: labels,
		}),
	}
}

// Observe records one request or batch that began at the given time.
func (m *Metrics) Observe(began time.Time, added AddResult, rejected int) {
	m.added.Add(float64(added.Added))
	m.known.Add(float64(added.Known))
	m.rejected.Add(float64(rejected))
	m.duration.Observe(time.Since(began).Seconds())
}
