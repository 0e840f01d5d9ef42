package status

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/batch"
	"sverka/internal/balance"
	"sverka/internal/config"
)

// gauges collects one scrape's metrics.
type gauges struct {
	metrics []prometheus.Metric
	labels  prometheus.Labels // of the metrics that are added next
	now     time.Time
}

// series are a metric's values by its label.
type series map[string]float64

func (g *gauges) add(name, help string, value float64) {
	g.metrics = append(g.metrics, prometheus.MustNewConstMetric(prometheus.NewDesc("sverka_"+name, help, nil, g.labels), prometheus.GaugeValue, value))
}

func (g *gauges) addByLabel(label, name, help string, values series) {
	desc := prometheus.NewDesc("sverka_"+name, help, []string{label}, g.labels)
	for labelValue, value := range values {
		g.metrics = append(g.metrics, prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labelValue))
	}
}

// addTimestamp adds the first of the times that is known, if any is.
func (g *gauges) addTimestamp(name, help string, times ...*time.Time) {
	if t := cmp.Or(times...); t != nil {
		g.add(name+"_timestamp_seconds", help, float64(t.UnixMilli())/1000)
	}
}

func oneIf(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

func (g *gauges) age(since *time.Time) float64 {
	if since == nil {
		return 0
	}
	return max(0, g.now.Sub(*since).Seconds())
}

func (g *gauges) addWork(s Work) {
	lanes := func(newLane, recheck float64) series {
		return series{string(batch.New): newLane, string(batch.Recheck): recheck}
	}
	g.addByLabel("state", "codes", "Codes by state.", series{
		"waiting": float64(s.Codes.Waiting), "processed": float64(s.Codes.Processed),
		"error": float64(s.Codes.Error), "forgotten": float64(s.Codes.Forgotten),
	})
	g.addByLabel("lane", "backlog_codes", "Codes that wait in a lane.", lanes(float64(s.Backlog.New.Codes), float64(s.Backlog.Recheck.Codes)))
	g.addByLabel("lane", "backlog_oldest_age_seconds", "Time since a lane's oldest code fell due.", lanes(g.age(s.Backlog.New.DueSince), g.age(s.Backlog.Recheck.DueSince)))
	g.add("quota_requests_per_second", "The pace that all processes keep together.", s.Quota.RequestsPerSecond)
	g.add("breaker_open", "Whether requests to the registry are stopped.", oneIf(s.Breaker.Open))

	pauses := lanes(0, 0)
	for _, p := range s.Pauses {
		pauses[p.Lane] = g.age(&p.Since)
	}
	g.addByLabel("lane", "pause_age_seconds", "Time since a lane was paused, or 0.", pauses)

	causes := series{}
	for _, cause := range []Cause{None, Pause, Breaker, Quota, API, Database, Workers} {
		causes[string(cause)] = oneIf(cause == s.Bottleneck.Cause)
	}
	g.addByLabel("cause", "bottleneck", "1 for what limits the work now.", causes)
	if !s.Token.Static {
		g.addTimestamp("token_expiry", "When the token expires; now, if none is held.", s.Token.ExpiresAt, &g.now)
	}
}

func (g *gauges) addRun(s Work) {
	r := s.Run
	g.addTimestamp("run_expected", "The first time of the schedule that has had no run.", s.NextRunAt)
	g.add("run_open", "Whether a daily run is under way.", oneIf(r != nil && r.EndedAt == nil))
	if r == nil {
		return
	}
	codes := series{"checked": float64(r.Checked), "changed": float64(r.Changed), "failed": float64(r.Failed)}
	if r.Due != nil {
		codes["due"] = float64(*r.Due)
	}
	g.addByLabel("state", "run_codes", "Codes of the latest run.", codes)
	g.addByLabel("cause", "run_lost_seconds", "Time that the latest run stood still.", series{"outage": r.SecondsLostToOutages, "pause": r.SecondsLostToPauses})
	g.addTimestamp("run_start", "When the latest run began.", &r.StartedAt)
	g.addTimestamp("run_deadline", "The end of the latest run's window.", &r.Deadline)
	g.addTimestamp("run_eta", "When the latest run is expected to end, or did.", r.ETA, r.EndedAt)
}

func (g *gauges) addBalances(all []balance.Balance, account string) {
	failed := 0
	for _, b := range all {
		if b.Error != "" && cmp.Or(b.Account, config.DefaultAccount) == cmp.Or(account, config.DefaultAccount) {
			failed++
		}
	}
	g.add("balance_failed_groups", "Product groups whose last pull of the balance failed.", float64(failed))
}

func (g *gauges) addLag(s Status) {
	for _, c := range s.Consumers {
		g.addByLabel("consumer", "feed_lag_events", "Events that a consumer has yet to acknowledge.", series{c.Name: float64(c.Events)})
		g.addByLabel("consumer", "feed_lag_seconds", "Age of a consumer's oldest unread event.", series{c.Name: c.Seconds})
		g.addByLabel("consumer", "feed_fell_off", "Whether events were trimmed before a consumer read them.", series{c.Name: oneIf(c.FellOff)})
		g.addByLabel("consumer", "feed_parked_events", "Events that a webhook's receiver refused.", series{c.Name: float64(c.Parked)})
	}
	for _, x := range s.Indexes {
		g.addByLabel("index", "index_lag_events", "Events that an index has yet to take in.", series{x.Name: float64(x.Events)})
		g.addByLabel("index", "index_build_ratio", "Share of the codes that an index's build has covered.", series{x.Name: x.Built})
	}
}
