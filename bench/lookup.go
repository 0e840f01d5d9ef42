package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"syscall"
	"time"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
)

func codesBody(numbers ...int) []byte {
	request := struct {
		Codes []string `json:"codes"`
	}{}
	for _, n := range numbers {
		request.Codes = append(request.Codes, nthCode(n))
	}
	return must(json.Marshal(request))
}

// lookup measures what tills and clerks wait for: look-ups of a basket, and scans against a document.
func (e *env) lookup() {
	s := e.install()
	s.exec("VACUUM ANALYZE")
	d := s.serve("API_REQUESTS_PER_SECOND=50", "RECHECK_SCHEDULE=")
	defer d.stop()
	client := plainClient{http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}}
	defer client.http.CloseIdleConnections()
	got := call[struct{ Items []struct{ Known bool } }](e.ctx, client, http.MethodPost, d.url+"/v1/codes/lookup", codesBody(0))
	expect("the first code is known", got.Items[0].Known, true)

	d.lookUps(client, "A warm-up", 64, 0)
	d.lookUps(client, "With no run", 1, 5*time.Millisecond)
	for _, clients := range []int{16, 32, 64} {
		d.lookUps(client, "With no run", clients, 0)
	}
	d.scans(client, min(20_000, e.codes)) // It comes before the runs, since the daemon carries on a run that was stopped.
	for _, quota := range []int{10, 50} {
		run := s.sverka([]string{fmt.Sprint("API_REQUESTS_PER_SECOND=", quota)}, "run", "recheck", "--all")
		mustSucceed(run.Start())
		d.lookUps(client, fmt.Sprint("During a run at a quota of ", quota), 1, 5*time.Millisecond)
		_ = run.Process.Signal(syscall.SIGTERM) // A short run has ended by itself.
		_ = run.Wait()
	}
}

// lookUps measures look-ups of ten random codes. Each client sends one after another, with a pause between them.
func (d daemon) lookUps(client plainClient, name string, clients int, pause time.Duration) {
	var group sync.WaitGroup
	times := make([][]time.Duration, clients)
	program := cpuOf(d.pid)
	postgres := d.postgresCPU()
	start := time.Now()
	before := d.rechecked()
	for i := range clients {
		group.Go(func() {
			for basket := make([]int, 10); len(times[i]) == 0 || time.Since(start) < d.duration/2; time.Sleep(pause) {
				for j := range basket {
					basket[j] = rand.N(d.codes)
				}
				req := must(http.NewRequestWithContext(d.ctx, http.MethodPost, d.url+"/v1/codes/lookup",
					bytes.NewReader(codesBody(basket...))))
				req.Header.Set("Content-Type", "application/json")
				asked := time.Now()
				resp, err := client.http.Do(req)
				mustSucceed(err)
				must(io.Copy(io.Discard, resp.Body))
				mustSucceed(resp.Body.Close())
				expect("the status", resp.StatusCode, http.StatusOK)
				times[i] = append(times[i], time.Since(asked))
			}
		})
	}
	group.Wait()
	all := slices.Concat(times...)
	seconds := time.Since(start).Seconds()
	perRequest := func(cpu time.Duration) int { return int(cpu.Microseconds()) / len(all) }
	fmt.Printf("%s, %d clients: %.0f requests a second, %s; ", name, clients, float64(len(all))/seconds, describeTimes(all))
	fmt.Printf("CPU per request %d + %d µs; %.0f codes a second were re-checked\n",
		perRequest(cpuOf(d.pid)-program), perRequest(d.postgresCPU()-postgres), (d.rechecked()-before)/seconds)
}

// scans measures single scans against a list of so many codes.
func (d daemon) scans(client plainClient, listed int) {
	numbers := rand.Perm(d.codes)[:listed]
	document := call[check.Check](d.ctx, client, http.MethodPost, d.url+"/v1/checks?wait=60s&open_boxes=true", codesBody(numbers...))
	var times []time.Duration
	for _, n := range numbers[:listed/10] {
		asked := time.Now()
		got := call[receipt.Receiving](d.ctx, client, http.MethodPost, d.url+"/v1/checks/"+document.ID+"/scans", codesBody(n))
		times = append(times, time.Since(asked))
		expect("the answer's code", got.Answers[0].CIS, nthCode(n))
	}
	fmt.Printf("Scans against %d codes: the first took %v; %s\n", listed, times[0].Round(time.Millisecond), describeTimes(times))
}

func describeTimes(times []time.Duration) string {
	return fmt.Sprintf("median %v, 99%% within %v", quantile(times, 0.5).Round(10*time.Microsecond),
		quantile(times, 0.99).Round(10*time.Microsecond))
}
