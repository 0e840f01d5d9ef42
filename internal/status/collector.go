package status

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/singleflight"

	"sverka/internal/config"
	"sverka/internal/leader"
	"sverka/internal/postgres"
	"sverka/internal/reconcile"
)

// scrapeTimeout is well within the ten seconds that Prometheus allows by default.
const scrapeTimeout = 4 * time.Second

// Collector exports the metrics of the node's pool. While the node leads, it also exports the
// system-wide status, so that a sum over nodes counts everything once.
type Collector struct {
	pool    *pgxpool.Pool
	reserve *pgxpool.Pool
	node    int64
	opts    Options
	log     *slog.Logger
	scrapes singleflight.Group
}

// NewCollector returns the collector of the node with the given id. It reads through reserve, so
// that a scrape works while the pool is used up.
func NewCollector(pool, reserve *pgxpool.Pool, node int64, opts Options, log *slog.Logger) *Collector {
	return &Collector{pool: pool, reserve: reserve, node: node, opts: opts, log: log}
}

// Describe sends nothing, as the set of metrics varies.
func (*Collector) Describe(chan<- *prometheus.Desc) {}

// Collect never fails a scrape. Scrapes that overlap share one reading.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	shared, _, _ := c.scrapes.Do("", func() (any, error) { return c.scrape(), nil })
	for _, metric := range shared.(gauges).metrics {
		out <- metric
	}
}

func (c *Collector) scrape() (g gauges) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	stat := c.pool.Stat()
	g.addByLabel("state", "database_connections", "Connections of the pool.", series{"busy": float64(stat.AcquiredConns()), "idle": float64(stat.IdleConns())})
	g.add("database_connections_limit", "The setting database.pool_size.", float64(stat.MaxConns()))

	l, err := leader.Read(ctx, c.reserve)
	g.add("database_up", "Whether the database answered this scrape, and takes writes.", oneIf(err == nil && postgres.CheckWritable(ctx, c.reserve) == nil))
	if !l.Is(c.node) {
		return g
	}
	s, err := readSystem(ctx, c.reserve, c.opts)
	if err != nil {
		c.log.Warn("a scrape goes without the system-wide metrics", "error", err)
		return g
	}
	g.now = s.Now
	g.add("backlog_limit_codes", "The setting http.max_backlog.", float64(s.Backlog.Limit))
	g.add("inbox_oldest_age_seconds", "Time that the inbox's first row has waited.", g.age(s.Inbox.OldestAt))
	g.add("nodes", "Live processes that work on codes.", float64(len(s.Nodes)))
	g.add("leases", "Batches that are claimed now.", float64(s.Leases))
	g.addLag(s)

	discrepancies, countErr := reconcile.CountByAccount(ctx, c.reserve)
	if countErr != nil {
		c.log.Warn("a scrape goes without the discrepancies", "error", countErr)
	}
	accounts := s.Accounts
	if accounts == nil {
		accounts = []Account{{Work: s.Work}}
	}
	for _, a := range accounts {
		if a.Name != "" {
			g.labels = prometheus.Labels{"account": a.Name}
			g.add("account_missing", "Whether the account has codes to check, and no daemon has it in its settings.", oneIf(a.Missing))
		}
		g.addWork(a.Work)
		g.addRun(a.Work)
		g.addBalances(s.Balances, a.Name)
		if countErr == nil {
			g.addDiscrepancies(discrepancies[cmp.Or(a.Name, config.DefaultAccount)])
		}
	}
	return g
}
