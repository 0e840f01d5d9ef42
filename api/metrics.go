package api

import (
	"errors"
	"time"

	"sverka/internal/status/metric"

	"github.com/prometheus/client_golang/prometheus"
)

// results are the label's values, by Kind.
var results = [...]string{
	0: "ok", Unavailable: "unavailable", TimedOut: "timeout", Throttled: "throttled",
	TooLarge: "too_large", Refused: "refused", Misconfigured: "misconfigured",
}

type metrics struct {
	requests [len(results)]prometheus.Counter
	duration prometheus.Histogram
}

func newMetrics(r prometheus.Registerer) (m metrics) {
	requests := metric.Register(r, prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_api_requests_total", Help: "Look-ups sent to the registry.",
	}, []string{"result"}))
	for kind, result := range results {
		m.requests[kind] = requests.WithLabelValues(result)
	}
	m.duration = metric.Register(r, prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "sverka_api_request_duration_seconds", Help: "Time of a look-up, without the wait for the rate limiter.",
		Buckets: []float64{.01, .025, .05, .1, .25, .5, 1, 2, 5, 10, 30, 60, 120},
	}))
	return m
}

// observe leaves out a request that its caller abandoned.
func (m metrics) observe(began time.Time, got outcome, err error) {
	var kind Kind
	switch fault, failed := errors.AsType[*Error](err); {
	case failed:
		kind = fault.Kind
	case err != nil:
		return
	case got.tokenRefused:
		kind = Refused
	}
	m.requests[kind].Inc()
	m.duration.Observe(time.Since(began).Seconds())
}
