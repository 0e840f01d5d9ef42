package server

import (
	"cmp"
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"sverka/internal/queue"
)

type metrics struct {
	requests      *prometheus.CounterVec
	duration      *prometheus.HistogramVec
	intake        *queue.Metrics
	refusals      prometheus.Counter
	searchBuckets prometheus.Histogram
}

func newMetrics(s *server) metrics {
	with := promauto.With(s.Metrics)
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "sverka_http_waiting_requests",
		Help: "Requests that wait for a check or a change.",
	}, func() float64 { return float64(s.waiting.Load()) })
	with.NewGauge(prometheus.GaugeOpts{
		Name: "sverka_http_waiting_requests_limit",
		Help: "The setting http.max_waiting.",
	}).Set(float64(s.MaxWaiting))
	return metrics{
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "sverka_http_requests_total",
			Help: "Requests answered.",
		}, []string{"route", "code"}),
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "sverka_http_request_duration_seconds",
			Help:    "Time to answer a request, with any wait that it asked for.",
			Buckets: []float64{.005, .025, .1, .25, .5, 1, 2.5, 10, 30, 60},
		}, []string{"route"}),
		intake: queue.NewMetrics(s.Metrics, "http"),
		refusals: with.NewCounter(prometheus.CounterOpts{
			Name: "sverka_intake_refusals_total",
			Help: "Requests refused because the backlog is over its limit.",
		}),
		searchBuckets: with.NewHistogram(prometheus.HistogramOpts{
			Name:    "sverka_index_search_buckets",
			Help:    "Buckets visited for one page of a search.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 8),
		}),
	}
}

// metricsHandler serves the metrics. They show every account, so private ones are refused to a limited key.
func (s *server) metricsHandler() http.Handler {
	scrape := promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{})
	if !s.PrivateMetrics {
		return scrape
	}
	return s.authenticate(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := keyOf(r.Context())
		switch {
		case key == nil:
			askForKey(w)
		case key.Accounts != nil:
			writeProblem(w, limitedTo(key))
		default:
			scrape.ServeHTTP(w, r)
		}
	}))
}

// measure counts and times the requests to next. The label is the pattern that a request
// matches in routes, so it has few values.
func (m metrics) measure(routes *http.ServeMux, next http.Handler) http.Handler {
	var byPattern sync.Map // Each pattern's handler is made once, because promhttp is slow to make one.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, pattern := routes.Handler(r)
		measured, ok := byPattern.Load(pattern)
		if !ok {
			label := prometheus.Labels{"route": cmp.Or(pattern, "other")}
			timed := promhttp.InstrumentHandlerDuration(m.duration.MustCurryWith(label), next)
			measured = promhttp.InstrumentHandlerCounter(m.requests.MustCurryWith(label), timed)
			byPattern.Store(pattern, measured)
		}
		measured.(http.Handler).ServeHTTP(w, r)
	})
}
