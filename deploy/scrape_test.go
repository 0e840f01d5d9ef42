package deploy_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestPrometheusScrapesWhatTheDashboardsAndAlertsAskFor(t *testing.T) {
	pgtest.Heavy(t)
	t.Parallel()
	s := startSite(t)
	p := startPrometheus(t, s.nodes)

	// What each query is for. It leaves the map once it has returned a number.
	empty := panelQueries(t)
	for _, a := range alerts(t) {
		for _, selector := range selectors.FindAllString(a.Expr, -1) {
			empty[selector] = a.Alert
		}
	}
	for _, sum := range []string{"sum(sverka_nodes) == 2", "sum(sverka_node_buckets) == 256", "count(sverka_run_open) == 2"} {
		empty[sum] = "a sum over nodes"
	}
	defer func() {
		for query, purpose := range empty {
			t.Errorf("%s has no data: %s", purpose, query)
		}
	}()
	pgtest.Await(t, "every query has data", func() bool {
		s.work(t)
		if p.hasData(t, "sum(up) == 2") {
			maps.DeleteFunc(empty, func(query, _ string) bool { return p.hasData(t, query) })
		}
		return len(empty) == 0
	})

	// Only one of the two exports the metrics of the whole database.
	for _, node := range s.nodes {
		lint := tool(t, "promtool", "check", "metrics")
		lint.Stdin = strings.NewReader(call(t, http.MethodGet, node+"/metrics", ""))
		passes(t, lint)
	}
}

var selectors = regexp.MustCompile(`\bsverka_\w+(\{[^}]*\})?`)

// panelQueries returns the dashboards' queries, filled in as Grafana would, with their panels' titles.
func panelQueries(t *testing.T) map[string]string {
	t.Helper()
	type panel struct {
		Title, Type string
		Targets     []struct{ Expr string }
	}
	variables := strings.NewReplacer("$job", "sverka", "$account", "default", "$__rate_interval", "1m")
	files, _ := filepath.Glob("grafana/dashboards/*.json")
	pgtest.Equal(t, "dashboards", len(files), 3)
	queries := map[string]string{}
	for _, file := range files {
		for _, p := range decode[struct{ Panels []panel }](t, file).Panels {
			pgtest.Equal(t, p.Title+" has queries", len(p.Targets) > 0, p.Type != "row")
			for _, target := range p.Targets {
				queries[variables.Replace(target.Expr)] = fmt.Sprintf("the panel %q of %s", p.Title, file)
			}
		}
	}
	return queries
}

// site is two nodes with two accounts, a webhook and a daily run.
type site struct {
	nodes []string
	pool  *pgxpool.Pool
	codes int
}

func startSite(t *testing.T) *site {
	t.Helper()
	database := pgtest.URL(t)
	pool := pgtest.Connect(t, database)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	env := clitest.Installed(database, apitest.New(t, simulator.Options{}).URL).WithDairy().With("RECHECK_SCHEDULE", "0 0 * * *",
		"WEBHOOKS_TILLS_URL", receiver.URL, "WEBHOOKS_TILLS_SECRET", "whsec_"+strings.Repeat("test", 8))
	s := &site{pool: pool}
	env.Start(t, s.fresh(100), "add", "-").Exits(t, 0)
	env.Start(t, "", "run", "new").Exits(t, 0)
	pgtest.PassDays(t, pool, 1)
	for range 2 {
		s.nodes = append(s.nodes, env.Start(t, "", "serve").Says(t, "address="))
	}
	return s
}

// fresh returns a list of codes that the site has not seen.
func (s *site) fresh(n int) string {
	s.codes += n
	return strings.Join(apitest.Codes(s.codes-n, s.codes), "\n")
}

// work uses every way in once. A rate needs its counter to move between two scrapes.
func (s *site) work(t *testing.T) {
	t.Helper()
	pgtest.Exec(t, s.pool, "INSERT INTO sverka.inbox (code) VALUES ($1)", s.fresh(1))
	call(t, http.MethodPost, s.nodes[0]+"/v1/codes", s.fresh(2))
	call(t, http.MethodPost, s.nodes[1]+"/v1/checks?wait=1m", s.fresh(2))
	call(t, http.MethodGet, s.nodes[0]+"/v1/find?index=parent&value="+simulator.Box(0), "")
}

// prometheus is the address of a running one.
type prometheus string

func startPrometheus(t *testing.T, nodes []string) prometheus {
	t.Helper()
	dir := t.TempDir()
	config := filepath.Join(dir, "prometheus.yml")
	targets := strings.ReplaceAll(strings.Join(nodes, `", "`), "http://", "")
	text := strings.NewReplacer("sverka:8080", targets, "15s", "1s").Replace(read(t, "prometheus/prometheus.yml"))
	pgtest.Must(t, os.WriteFile(config, []byte(text), 0o600))
	pgtest.Must(t, os.WriteFile(filepath.Join(dir, "alerts.yml"), []byte(read(t, "prometheus/alerts.yml")), 0o600))

	server := clitest.Watch(t, tool(t, "prometheus", "--config.file", config, "--storage.tsdb.path", dir,
		"--web.listen-address", "127.0.0.1:0"))
	server.Says(t, "Server is ready")
	server.Says(t, `msg="Listening on"`)
	return prometheus("http://" + listening.FindStringSubmatch(server.Err.String())[1])
}

var listening = regexp.MustCompile(`msg="Listening on".* address=(\S+)`)

// hasData reports whether a query returns a number now. The quantile of no events is not one.
func (p prometheus) hasData(t *testing.T, query string) bool {
	t.Helper()
	type sample struct{ Value [2]json.RawMessage }
	var reply struct{ Data struct{ Result []sample } }
	pgtest.Must(t, json.Unmarshal([]byte(call(t, http.MethodGet, string(p)+"/api/v1/query?query="+url.QueryEscape(query), "")), &reply))
	return slices.ContainsFunc(reply.Data.Result, func(s sample) bool {
		return !slices.Contains([]string{`"NaN"`, `"+Inf"`, `"-Inf"`}, string(s.Value[1]))
	})
}

// call returns the body of a reply that must be a success.
func call(t *testing.T, method, address, body string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	pgtest.Must(t, err)
	req.Header.Set("Content-Type", "text/plain")
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	pgtest.Must(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	pgtest.Must(t, err)
	if resp.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %s: %s", method, address, resp.Status, text)
	}
	return string(text)
}
