package api

import (
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// results are the label's values, by Kind.
var results = [...]string{
	0: "ok", Unavailable: "unavailable", TimedOut: "timeout", Throttled: "throttled",
	TooLarge: "too_large", Refused: "refused", Misconfigured: "misconfigured",
}

// Metrics count and time look-ups. Several clients may share them.
type Metrics struct {
	requests [len(results)]prometheus.Counter
	duration prometheus.Histogram
}

// NewMetrics registers the metrics with r, unless that is nil.
func NewMetrics(r prometheus.Registerer) *Metrics {
	m := &Metrics{duration: promauto.With(r).NewHistogram(prometheus.HistogramOpts{
		Name: "sverka_api_request_duration_seconds", Help: "Time of a look-up, without the wait for the rate limiter.",
		Buckets: []float64{.01, .025, .05, .1, .25, .5, 1, 2, 5, 10, 30, 60, 120},
	})}
	requests := promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_api_requests_total", Help: "Look-ups sent to the registry.",
	}, []string{"result"})
	for kind, result := range results {
		m.requests[kind] = requests.WithLabelValues(result)
	}
	return m
}

// observe counts and times a request, unless its caller abandoned it.
func (m *Metrics) observe(took time.Duration, got outcome, err error) {
	var kind Kind
	fault, failed := errors.AsType[*Error](err)
	switch {
	case failed:
		kind = fault.Kind
	case err != nil:
		return
	case got.tokenRefused:
		kind = Refused
	}
	m.requests[kind].Inc()
	m.duration.Observe(took.Seconds())
}
