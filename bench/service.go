package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"sverka/internal/check"
)

// daemon is a running `serve`.
type daemon struct {
	*installation
	pid  int
	url  string
	stop func()
}

func (s *installation) serve(settings ...string) daemon {
	cmd := s.sverka(append([]string{"HTTP_LISTEN=127.0.0.1:0", "API_REQUESTS_PER_SECOND=10", "LOG_FORMAT=json"}, settings...), "serve")
	log := bufio.NewReader(must(cmd.StderrPipe()))
	mustSucceed(cmd.Start())
	var line struct{ Address string }
	for line.Address == "" {
		mustSucceed(json.Unmarshal(must(log.ReadBytes('\n')), &line))
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // The copy ends when the process does.
	return daemon{s, cmd.Process.Pid, line.Address, func() {
		mustSucceed(cmd.Process.Signal(syscall.SIGTERM))
		mustSucceed(cmd.Wait())
	}}
}

func (e *env) idle() { e.install().idle() }

func (s *installation) idle() {
	e := s.env
	d := s.serve()
	defer d.stop()
	d.exec("VACUUM ANALYZE")
	d.exec("CHECKPOINT")
	time.Sleep(e.duration / 3) // Let the idle workers reach their longest polling interval.
	program := cpuOf(d.pid)
	postgres := e.postgresCPU()
	time.Sleep(e.duration)
	program = cpuOf(d.pid) - program
	postgres = e.postgresCPU() - postgres
	fmt.Printf("%.2f%% of a core, and PostgreSQL %.2f%%\n", 100*program.Seconds()/e.duration.Seconds(),
		100*postgres.Seconds()/e.duration.Seconds())
}

// service measures checks and the index's lag while a daily run uses the whole default quota.
func (e *env) service() {
	const latency = 200 * time.Millisecond
	s := e.install()
	s.exec("UPDATE sverka.versions SET updated_at = updated_at - interval '2 days' WHERE is_current")
	s.exec("DELETE FROM sverka.runs")
	s.exec("VACUUM sverka.current_versions")
	s.day++
	e.registry.SetDay(s.day)
	e.registry.SetLatency(latency)
	d := s.serve("RECHECK_SCHEDULE=0 0 * * *")

	time.Sleep(e.duration / 3)
	fmt.Printf("From a change to its index entry: %s\n", d.describeHistogram("sverka_index_lag_seconds"))
	fmt.Printf("With a latency of %v and a request slot every 102 ms:\n", latency)
	for _, load := range [][2]int{{1, 1}, {1, 1000}, {200, 10}, {200, 100}} {
		d.checks(load[0], load[1])
	}
	d.stop()
	e.registry.SetLatency(0)
	mustSucceed(s.sverka(nil, "run").Run())
	s.verify()
}

// checks measures checks of size random codes. Each client sends one check after another.
func (d daemon) checks(clients, size int) {
	var (
		group sync.WaitGroup
		mu    sync.Mutex
		times []time.Duration
	)
	client := plainClient{http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}}
	defer client.http.CloseIdleConnections()
	start := time.Now()
	before := d.rechecked()
	for range clients {
		group.Go(func() {
			for again := true; again; again = time.Since(start) < d.duration/3 {
				numbers := make([]int, size)
				for i := range numbers {
					numbers[i] = rand.N(d.codes)
				}
				time.Sleep(rand.N(100 * time.Millisecond)) // Do not synchronize with the request slots.
				asked := time.Now()
				got := call[check.Check](d.ctx, client, http.MethodPost, d.url+"/v1/checks?wait=60s&max_age=0s", codesBody(numbers...))
				expect("verdicts other than unknown", got.Counts.Total()-got.Counts.Unknown, size)
				mu.Lock()
				times = append(times, time.Since(asked).Round(time.Millisecond))
				mu.Unlock()
			}
		})
	}
	group.Wait()
	fmt.Printf("%3d clients × %4d codes: median %v, 95%% within %v, of %d checks; the daily run did %.0f codes a second\n",
		clients, size, quantile(times, 0.5), quantile(times, 0.95), len(times), (d.rechecked()-before)/time.Since(start).Seconds())
}

func (d daemon) rechecked() float64 {
	return queryValue[float64](d.database, "SELECT sum(recheck_checked) FROM sverka.counters")
}

// describeHistogram returns one of the daemon's histograms as text.
func (d daemon) describeHistogram(name string) string {
	resp, err := http.DefaultClient.Do(must(http.NewRequestWithContext(d.ctx, http.MethodGet, d.url+"/metrics", nil)))
	mustSucceed(err)
	defer resp.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	histogram := must(parser.TextToMetricFamilies(resp.Body))[name].GetMetric()[0].GetHistogram()
	var parts []string
	for _, b := range histogram.GetBucket() {
		parts = append(parts, fmt.Sprintf("%.1f%% within %g s",
			100*float64(b.GetCumulativeCount())/float64(histogram.GetSampleCount()), b.GetUpperBound()))
		if b.GetCumulativeCount() == histogram.GetSampleCount() {
			break
		}
	}
	return strings.Join(parts, ", ")
}
