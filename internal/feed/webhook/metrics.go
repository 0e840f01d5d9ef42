package webhook

import (
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	accepted, refused, gone, unavailable prometheus.Counter
	duration                             prometheus.Histogram
}

func newMetrics(r prometheus.Registerer, name string) metrics {
	hook := prometheus.Labels{"webhook": name}
	requests := promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_webhook_requests_total", Help: "Requests to a webhook's receiver.", ConstLabels: hook,
	}, []string{"result"})
	return metrics{
		accepted:    requests.WithLabelValues("ok"),
		refused:     requests.WithLabelValues("refused"),
		gone:        requests.WithLabelValues("gone"),
		unavailable: requests.WithLabelValues("unavailable"),
		duration: promauto.With(r).NewHistogram(prometheus.HistogramOpts{
			Name: "sverka_webhook_request_duration_seconds", Help: "Time of a request to a webhook's receiver.", ConstLabels: hook,
			Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30},
		}),
	}
}

func (m metrics) observe(began time.Time, err error) {
	m.duration.Observe(time.Since(began).Seconds())
	_, refused := errors.AsType[refusal](err)
	switch {
	case err == nil:
		m.accepted.Inc()
	case refused:
		m.refused.Inc()
	case errors.Is(err, errGone):
		m.gone.Inc()
	default:
		m.unavailable.Inc()
	}
}
