package status_test

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/calendar"
	"sverka/internal/code/field"
	"sverka/internal/control"
	"sverka/internal/feed"
	"sverka/internal/leader"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/internal/status"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func add(t *testing.T, pool *pgxpool.Pool, from, to int, opts queue.AddOptions) {
	t.Helper()
	_, err := queue.Add(t.Context(), pool, apitest.Codes(from, to), opts)
	pgtest.Must(t, err)
}

func TestCountsAndAgesFollowTheCodes(t *testing.T) {
	t.Parallel()
	ctx, pool := t.Context(), pgtest.New(t)
	read := func() status.Status {
		s, err := status.Read(ctx, pool, status.Options{Within: roster.Everyone})
		pgtest.Must(t, err)
		return s
	}
	reader, err := feed.Consumer{Name: "shop", Part: 1, Parts: 1}.Open(ctx, pool, feed.Options{})
	pgtest.Must(t, err)
	reader.Close()

	add(t, pool, 0, 5, queue.AddOptions{At: time.Now().Add(100 * time.Hour)})
	pgtest.Equal(t, "with codes for later", read().Backlog.New, status.Backlog{Codes: 5})

	// In most buckets the oldest codes lie behind newer ones of a higher priority.
	oldest := time.Now().Add(-time.Hour).Truncate(time.Second)
	add(t, pool, 5, 6, queue.AddOptions{At: oldest})
	add(t, pool, 6, 905, queue.AddOptions{Priority: 9})
	pgtest.Equal(t, "the oldest", read().Backlog.New.DueSince.UTC(), oldest.UTC())

	b, err := batch.NewQueue(pool, batch.Options{}).Claim(ctx, batch.Want{Lanes: []batch.Lane{batch.New}})
	pgtest.Must(t, err)
	s := read()
	pgtest.Equal(t, "once claimed", s.Codes, status.CodeCounts{Waiting: 905, InHand: int64(b.Len())})
	pgtest.Equal(t, "leases", s.Leases, 1)
	pgtest.Equal(t, "the oldest, claimed or not", s.Backlog.New.DueSince.UTC(), oldest.UTC())

	answer := api.Answer{Hash: field.HashOfStatus("INTRODUCED"), Status: "INTRODUCED"}
	_, err = b.Finish(ctx, slices.Repeat([]api.Answer{answer}, b.Len()))
	pgtest.Must(t, err)
	s, done := read(), int64(b.Len())
	pgtest.Equal(t, "once finished", s.Codes, status.CodeCounts{Waiting: 905 - done, Processed: done})
	pgtest.Equal(t, "re-checks", s.Backlog.Recheck, status.Backlog{})
	pgtest.Equal(t, "the consumer's lag", s.Consumers[0].Events, done)

	pgtest.PassDays(t, pool, 3)
	checkedAt := pgtest.Value[time.Time](t, pool, "SELECT min(updated_at) FROM sverka.current_codes")
	pgtest.Equal(t, "re-checks are due since", read().Backlog.Recheck.DueSince.UTC(), calendar.DayOf(checkedAt.UTC()).AddDate(0, 0, 1))
}

// scrape returns each metric's sum over its labels.
func scrape(t *testing.T, pool *pgxpool.Pool, node int64) map[string]float64 {
	t.Helper()
	collector := status.NewCollector(pool, pool, node, status.Options{Within: roster.Everyone}, slog.Default())
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector)
	families, err := registry.Gather()
	pgtest.Must(t, err)
	if problems, err := promlint.NewWithMetricFamilies(families).Lint(); err != nil || len(problems) > 0 {
		t.Errorf("lint: %v %v", problems, err)
	}
	sums := map[string]float64{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			sums[family.GetName()] += metric.GetGauge().GetValue()
		}
	}
	return sums
}

func TestASumOverNodesCountsEverythingOnce(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	add(t, pool, 0, 7, queue.AddOptions{})
	served := map[string]control.NodeAccount{"default": {RequestsPerSecond: 10}}
	nodes := []control.Node{{ID: 1, Accounts: served}, {ID: 2, Serving: true, Accounts: served}, {ID: 3, Serving: true, Accounts: served}}
	for _, node := range nodes {
		_, err := node.Heartbeat(t.Context(), pool, time.Hour)
		pgtest.Must(t, err)
	}
	lead := func(node int64) {
		_, err := leader.Candidate{Pool: pool, Node: node, Daemon: true, Lease: time.Hour}.Enter(t.Context())
		pgtest.Must(t, err)
	}
	lead(3)
	first, second := scrape(t, pool, 2), scrape(t, pool, 3)
	for name, want := range map[string]float64{
		"sverka_codes": 7, "sverka_backlog_codes": 7, "sverka_nodes": 3, "sverka_bottleneck": 1, "sverka_database_up": 2,
	} {
		pgtest.Equal(t, name, first[name]+second[name], want)
	}

	lead(2)
	pgtest.Equal(t, "codes, from the next leader", scrape(t, pool, 2)["sverka_codes"], 7)

	pgtest.Exec(t, pool, "DROP TABLE sverka.leader")
	up, exported := scrape(t, pool, 3)["sverka_database_up"]
	pgtest.Equal(t, "a scrape reports a failing database", exported && up == 0, true)
}
