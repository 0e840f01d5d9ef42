package token

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/internal/status/metric"
)

// measured returns the source with its calls counted and timed.
func measured(source Source, r prometheus.Registerer) Source {
	signIns := metric.Register(r, prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_sign_ins_total", Help: "Attempts to get a new token.",
	}, []string{"result"}))
	passed, failed := signIns.WithLabelValues("ok"), signIns.WithLabelValues("failed")
	duration := metric.Register(r, prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "sverka_sign_in_duration_seconds", Help: "Time to get a new token, the signing included.",
		Buckets: []float64{.05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
	}))
	return func(ctx context.Context) (api.Token, error) {
		timer := prometheus.NewTimer(duration)
		token, err := source(ctx)
		switch {
		case err == nil:
			passed.Inc()
		case isSourceError(err):
			failed.Inc()
		default:
			return token, err // The process is stopping or the breaker is open, so no request was made.
		}
		timer.ObserveDuration()
		return token, err
	}
}
