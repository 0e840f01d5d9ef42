package status

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/singleflight"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/postgres"
)

// scrapeTime is well within the ten seconds that Prometheus allows by default.
const scrapeTime = 4 * time.Second

// Collector exports the node's hold on the database, and on the first of the nodes that
// serve the status too. So a sum over nodes counts everything once.
type Collector struct {
	pool *pgxpool.Pool
	// reserve gets a scrape through while the pool is used up, when it is needed most.
	reserve *pgxpool.Pool
	node    int64
	opts    Options
	log     *slog.Logger
	scrapes singleflight.Group
}

// NewCollector returns the collector of the node with the given id. Close it afterwards.
func NewCollector(ctx context.Context, pool *pgxpool.Pool, node int64, opts Options, log *slog.Logger) (*Collector, error) {
	reserve, err := postgres.SingleConnection(ctx, pool)
	if err != nil {
		return nil, err
	}
	return &Collector{pool: pool, reserve: reserve, node: node, opts: opts, log: log}, nil
}

// Close gives its connection up.
func (c *Collector) Close() { c.reserve.Close() }

// Describe sends nothing, as the set of metrics varies.
func (*Collector) Describe(chan<- *prometheus.Desc) {}

// Collect never fails a scrape. Scrapes that overlap share one reading.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	shared, _, _ := c.scrapes.Do("", func() (any, error) { return c.scrape(), nil })
	for _, metric := range shared.(gauges) {
		out <- metric
	}
}

func (c *Collector) scrape() (g gauges) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTime)
	defer cancel()
	stat := c.pool.Stat()
	g.by("state", "database_connections", "Connections of the pool.", series{"busy": float64(stat.AcquiredConns()), "idle": float64(stat.IdleConns())})
	g.one("database_connections_limit", "The setting database.pool_size.", float64(stat.MaxConns()))

	state, err := control.Read(ctx, c.reserve)
	g.one("database_up", "Whether the database answered this scrape, and takes writes.", flag(err == nil && postgres.CheckWritable(ctx, c.reserve) == nil))
	if err != nil || slices.IndexFunc(state.Daemons(), func(n control.Node) bool { return n.ID == c.node }) != 0 {
		return g
	}
	s, err := read(ctx, c.reserve, c.opts, state)
	if err != nil {
		c.log.Warn("a scrape goes without the system-wide metrics", "error", err)
		return g
	}
	g.addWork(s)
	g.addRun(s)
	g.addLag(s)
	return g
}

func (g *gauges) addWork(s Status) {
	age := func(since *time.Time) float64 {
		if since == nil {
			return 0
		}
		return max(0, s.Now.Sub(*since).Seconds())
	}
	lanes := func(fresh, recheck float64) series {
		return series{string(batch.New): fresh, string(batch.Recheck): recheck}
	}
	g.by("state", "codes", "Codes by state.", series{
		"waiting": float64(s.Codes.Waiting), "processed": float64(s.Codes.Processed),
		"error": float64(s.Codes.Error), "forgotten": float64(s.Codes.Forgotten),
	})
	g.by("lane", "backlog_codes", "Codes that wait in a lane.", lanes(float64(s.Backlog.New.Codes), float64(s.Backlog.Recheck.Codes)))
	g.by("lane", "backlog_oldest_age_seconds", "Time since a lane's oldest code fell due.", lanes(age(s.Backlog.New.DueSince), age(s.Backlog.Recheck.DueSince)))
	g.one("backlog_limit_codes", "The setting http.max_backlog.", float64(s.Backlog.Limit))
	g.one("inbox_oldest_age_seconds", "Time that the inbox's first row has waited.", age(s.Inbox.OldestAt))
	g.one("quota_requests_per_second", "The pace that all processes keep together.", s.Quota.RequestsPerSecond)
	g.one("breaker_open", "Whether requests to the registry are stopped.", flag(s.Breaker.Open))
	g.one("nodes", "Live processes that work on codes.", float64(len(s.Nodes)))
	g.one("leases", "Batches in hand.", float64(s.Leases))

	pauses := lanes(0, 0)
	for _, p := range s.Pauses {
		pauses[p.Lane] = age(&p.Since)
	}
	g.by("lane", "pause_age_seconds", "Time since a lane was paused, or 0.", pauses)

	causes := series{}
	for _, cause := range []Cause{None, Pause, Breaker, Quota, API, Database, Workers} {
		causes[string(cause)] = flag(cause == s.Bottleneck.Cause)
	}
	g.by("cause", "bottleneck", "1 for what limits the work now.", causes)
	if !s.Token.Static {
		g.time("token_expiry", "When the token expires; now, if none is held.", s.Token.ExpiresAt, &s.Now)
	}
}

func (g *gauges) addRun(s Status) {
	r := s.Run
	g.time("run_expected", "The first time of the schedule that has had no run.", s.NextRunAt)
	g.one("run_open", "Whether a daily run is under way.", flag(r != nil && r.EndedAt == nil))
	if r == nil {
		return
	}
	codes := series{"checked": float64(r.Checked), "changed": float64(r.Changed), "failed": float64(r.Failed)}
	if r.Due != nil {
		codes["due"] = float64(*r.Due)
	}
	g.by("state", "run_codes", "Codes of the latest run.", codes)
	g.by("cause", "run_lost_seconds", "Time that the latest run stood still.", series{"outage": r.SecondsLostToOutages, "pause": r.SecondsLostToPauses})
	g.time("run_start", "When the latest run began.", &r.StartedAt)
	g.time("run_deadline", "The end of the latest run's window.", &r.Deadline)
	g.time("run_eta", "When the latest run is expected to end, or did.", r.ETA, r.EndedAt)
}

func (g *gauges) addLag(s Status) {
	for _, c := range s.Consumers {
		g.by("consumer", "feed_lag_events", "Events that a consumer has yet to acknowledge.", series{c.Name: float64(c.Events)})
		g.by("consumer", "feed_lag_seconds", "Age of a consumer's oldest unread event.", series{c.Name: c.Seconds})
		g.by("consumer", "feed_fell_off", "Whether events were trimmed before a consumer read them.", series{c.Name: flag(c.FellOff)})
		g.by("consumer", "feed_parked_events", "Events that a webhook's receiver refused.", series{c.Name: float64(c.Parked)})
	}
	for _, x := range s.Indexes {
		g.by("index", "index_lag_events", "Events that an index has yet to take in.", series{x.Name: float64(x.Events)})
		g.by("index", "index_build_ratio", "Share of the codes that an index's build has covered.", series{x.Name: x.Built})
	}
}

// gauges are one scrape's metrics, and series a metric's values by its label.
type (
	gauges []prometheus.Metric
	series map[string]float64
)

func (g *gauges) one(name, help string, value float64) {
	*g = append(*g, prometheus.MustNewConstMetric(prometheus.NewDesc("sverka_"+name, help, nil, nil), prometheus.GaugeValue, value))
}

func (g *gauges) by(label, name, help string, values series) {
	desc := prometheus.NewDesc("sverka_"+name, help, []string{label}, nil)
	for of, value := range values {
		*g = append(*g, prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, of))
	}
}

// time adds the first of the times that is known, if any is.
func (g *gauges) time(name, help string, times ...*time.Time) {
	if t := cmp.Or(times...); t != nil {
		g.one(name+"_timestamp_seconds", help, float64(t.UnixMilli())/1000)
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
