package token

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"sverka/api"
)

// measured returns the source with its calls counted and timed.
func measured(source Source, r prometheus.Registerer) Source {
	signIns := promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_sign_ins_total", Help: "Attempts to get a new token.",
	}, []string{"result"})
	passed, failed := signIns.WithLabelValues("ok"), signIns.WithLabelValues("failed")
	duration := promauto.With(r).NewHistogram(prometheus.HistogramOpts{
		Name: "sverka_sign_in_duration_seconds", Help: "Time to get a new token, the signing included.",
		Buckets: []float64{.05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
	})
	return func(ctx context.Context) (api.Token, error) {
		timer := prometheus.NewTimer(duration)
		token, err := source(ctx)
		switch {
		case err == nil:
			passed.Inc()
		case isFault(err):
			failed.Inc()
		default:
			return token, err // Stopped, or held back by the breaker: nobody was asked.
		}
		timer.ObserveDuration()
		return token, err
	}
}
