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
	"sverka/internal/simulator"
)

// daemon is a running `serve`.
type daemon struct {
	*site
	pid  int
	url  string
	stop func()
}

func (s *site) serve(settings ...string) daemon {
	cmd := s.sverka(append(settings, "HTTP_LISTEN=127.0.0.1:0", "API_REQUESTS_PER_SECOND=10", "LOG_FORMAT=json"), "serve")
	log := bufio.NewReader(must(cmd.StderrPipe()))
	ok(cmd.Start())
	var line struct{ Address string }
	for line.Address == "" {
		ok(json.Unmarshal(must(log.ReadBytes('\n')), &line))
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // It ends with the process.
	return daemon{s, cmd.Process.Pid, line.Address, func() {
		ok(cmd.Process.Signal(syscall.SIGTERM))
		ok(cmd.Wait())
	}}
}

func (l *lab) idle() {
	d := l.site().serve()
	defer d.stop()
	d.exec("VACUUM ANALYZE")
	d.exec("CHECKPOINT")
	time.Sleep(l.watch / 3) // The workers back off.
	program, postgres := cpuOf(d.pid), l.postgresCPU()
	time.Sleep(l.watch)
	program, postgres = cpuOf(d.pid)-program, l.postgresCPU()-postgres
	fmt.Printf("%.2f%% of a core, and PostgreSQL %.2f%%\n", 100*program.Seconds()/l.watch.Seconds(), 100*postgres.Seconds()/l.watch.Seconds())
}

// service measures while a daily run takes up the default quota.
func (l *lab) service() {
	const latency = 200 * time.Millisecond
	s := l.site()
	s.exec("UPDATE sverka.versions SET updated_at = updated_at - interval '2 days' WHERE is_current")
	s.exec("DELETE FROM sverka.runs")
	s.exec("VACUUM sverka.current_versions")
	s.day++
	l.registry.SetDay(s.day)
	l.registry.SetLatency(latency)
	d := s.serve("RECHECK_SCHEDULE=0 0 * * *")

	time.Sleep(l.watch / 3)
	fmt.Printf("From a change to its index entry: %s\n", d.shares("sverka_index_lag_seconds"))
	fmt.Printf("With a latency of %v and turns of 102 ms:\n", latency)
	for _, load := range [][2]int{{1, 1}, {1, 1000}, {200, 10}, {200, 100}} {
		d.checks(load[0], load[1])
	}
	d.stop()
	l.registry.SetLatency(0)
	ok(s.sverka(nil, "run").Run())
	s.verify()
}

// checks has each client ask for one verdict on some codes after another.
func (d daemon) checks(clients, size int) {
	var (
		crowd sync.WaitGroup
		mu    sync.Mutex
		times []time.Duration
	)
	client := plainClient{http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}}
	defer client.http.CloseIdleConnections()
	began, before := time.Now(), d.rechecked()
	for range clients {
		crowd.Go(func() {
			for again := true; again; again = time.Since(began) < d.watch/3 {
				request := struct {
					Codes []string `json:"codes"`
				}{}
				for range size {
					request.Codes = append(request.Codes, simulator.Code(rand.N(d.codes)))
				}
				time.Sleep(rand.N(100 * time.Millisecond)) // so as not to fall in step with the turns
				asked := time.Now()
				got := call[check.Check](d.ctx, client, http.MethodPost, d.url+"/v1/checks?wait=60s&max_age=0s", must(json.Marshal(request)))
				expect("verdicts other than unknown", got.Counts.Total()-got.Counts.Unknown, size)
				mu.Lock()
				times = append(times, time.Since(asked).Round(time.Millisecond))
				mu.Unlock()
			}
		})
	}
	crowd.Wait()
	fmt.Printf("%3d clients × %4d codes: median %v, 95%% within %v, of %d checks; the daily run did %.0f codes a second\n",
		clients, size, quantile(times, 0.5), quantile(times, 0.95), len(times), (d.rechecked()-before)/time.Since(began).Seconds())
}

func (d daemon) rechecked() float64 {
	return value[float64](d.database, "SELECT sum(recheck_checked) FROM sverka.buckets")
}

// shares words one of the daemon's histograms.
func (d daemon) shares(name string) string {
	resp, err := http.DefaultClient.Do(must(http.NewRequestWithContext(d.ctx, http.MethodGet, d.url+"/metrics", nil)))
	ok(err)
	defer resp.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	histogram := must(parser.TextToMetricFamilies(resp.Body))[name].GetMetric()[0].GetHistogram()
	var parts []string
	for _, b := range histogram.GetBucket() {
		parts = append(parts, fmt.Sprintf("%.1f%% within %g s", 100*float64(b.GetCumulativeCount())/float64(histogram.GetSampleCount()), b.GetUpperBound()))
		if b.GetCumulativeCount() == histogram.GetSampleCount() {
			break
		}
	}
	return strings.Join(parts, ", ")
}
