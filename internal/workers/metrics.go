package workers

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"sverka/batch"
)

type metrics struct {
	claims, finishes, sizes prometheus.Histogram
	renewals                *prometheus.CounterVec
	faults, rescued, frozen prometheus.Counter
	buckets                 prometheus.Gauge
}

func newMetrics(r prometheus.Registerer, workers func() [states]int) *metrics {
	with := promauto.With(r)
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	histogram := func(name, help string, buckets ...float64) prometheus.Histogram {
		return with.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	seconds := []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 30}
	m := &metrics{
		claims:   histogram("sverka_claim_duration_seconds", "Time of a claim that found codes.", seconds...),
		finishes: histogram("sverka_finish_duration_seconds", "Time to write a batch's outcomes.", seconds...),
		sizes:    histogram("sverka_batch_size_codes", "Codes in a claimed batch.", 1, 10, 50, 100, 250, 500, 750, 999, 1000),
		renewals: with.NewCounterVec(prometheus.CounterOpts{
			Name: "sverka_lease_renewals_total", Help: "Renewals of batches' leases.",
		}, []string{"result"}),
		faults:  counter("sverka_database_faults_total", "Failed transactions of the workers and their node."),
		rescued: counter("sverka_rescued_codes_total", "Codes put back because their lease had run out."),
		frozen:  counter("sverka_frozen_transactions_ended_total", "Transactions of frozen processes that this node ended."),
		buckets: with.NewGauge(prometheus.GaugeOpts{Name: "sverka_node_buckets", Help: "Buckets that this node owns."}),
	}
	m.renewals.WithLabelValues("ok")
	m.renewals.WithLabelValues("failed")
	for state, name := range stateNames {
		with.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "sverka_workers", Help: "Workers by what they wait for.", ConstLabels: prometheus.Labels{"state": name},
		}, func() float64 { return float64(workers()[state]) })
	}
	return m
}

// outcomeMetrics count what became of one account's codes.
type outcomeMetrics struct{ codes *prometheus.CounterVec }

func newOutcomeMetrics(r prometheus.Registerer) outcomeMetrics {
	m := outcomeMetrics{promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "sverka_outcomes_total", Help: "What became of claimed codes.",
	}, []string{"outcome"})}
	m.count(batch.Result{})
	return m
}

func (m outcomeMetrics) count(r batch.Result) {
	for outcome, n := range map[string]int{
		"first_seen": r.FirstSeen, "unchanged": r.Unchanged, "changed": r.Changed,
		"retried": r.Retried, "failed": r.Failed, "released": r.Released,
	} {
		m.codes.WithLabelValues(outcome).Add(float64(n))
	}
}

func (m *metrics) renewed(err error) {
	result := "ok"
	if err != nil {
		result = "failed"
	}
	m.renewals.WithLabelValues(result).Inc()
}
