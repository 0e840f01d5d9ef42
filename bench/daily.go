package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/simulator"
)

func (e *env) recheck() {
	s := e.install()
	printHeader()
	printRow("sverka", s.repeat(s.nextDay)...)
	s.verify()
	fmt.Printf("\nOn disk, %s.\n", s.describeRows())
}

func (e *env) compare() {
	s := e.install()
	printHeader()
	ours := printRow("sverka", s.repeat(s.nextDay)...)
	s.verify()
	s.exec("VACUUM ANALYZE") // Otherwise autovacuum would slow down the next program.
	plain := printRow("the plain design", e.measurePlain()...)
	river := printRow("River", e.measureRiver()...)
	fmt.Printf("\nSverka is %.1f× the plain design, and %.1f× River.\n", ours/plain, ours/river)
}

func (e *env) month() {
	s := e.install()
	s.runDays(e.days, "")
	s.verify()
}

func (e *env) snapshot() {
	s := e.install()
	s.runDays(2, "before")
	old := must(s.pool.BeginTx(e.ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead}))
	must(old.Exec(e.ctx, "SELECT FROM sverka.buckets"))
	s.runDays(e.runs, "held")
	mustSucceed(old.Rollback(e.ctx))
	s.runDays(e.runs, "after")
	s.verify()
}

// runDays does n daily runs in a row. Only autovacuum cleans up between them.
func (s *installation) runDays(n int, note string) {
	for range n {
		run := s.nextDay()
		fmt.Printf("day %2d: %6.0f codes a second, %4d B of WAL each, current versions %4.0f MB  %s\n",
			s.day, run.rate(), run.wal/int64(run.codes), s.size("current_versions")/1e6, note)
	}
}

// measureThrottled measures a run whose speed is limited by the quota or the registry's latency. No code changes.
func (s *installation) measureThrottled(opts simulator.Options, codes int, settings ...string) (sample, simulator.Stats) {
	opts.Day = s.day
	registry := simulator.New(opts)
	settings = append(settings, "API_URL="+s.startRegistry(registry), "API_REQUESTS_PER_SECOND=50")
	run, out := s.measure(s.sverka(settings, "run", "recheck", "--all", "--limit", strconv.Itoa(codes)), codes)
	var got runCounts
	mustSucceed(json.Unmarshal(out, &got))
	expect("the run's counts", got, runCounts{Checked: codes})
	return run, registry.Stats()
}

// steadyRate returns the codes per second without the wait for the first answer. That wait
// matters in a short benchmark, but not in a real daily run.
func steadyRate(run sample, latency time.Duration) float64 {
	return float64(run.codes) / (run.elapsed - latency).Seconds()
}

func (e *env) quota() {
	const latency = 500 * time.Millisecond
	s := e.install()
	for range e.runs {
		run, seen := s.measureThrottled(simulator.Options{Latency: latency}, e.codes, "DISPATCHER_WORKERS=40")
		fmt.Printf("%.0f codes a second, or %.0f without the wait for the first answer; at most %d requests arrived in a second; %d MB\n",
			run.rate(), steadyRate(run, latency), seen.PeakPerSecond, run.memory/1e6)
	}
}

func (e *env) slow() {
	const workers, rounds = 100, 4
	s := e.install()
	run, _ := s.measureThrottled(simulator.Options{Latency: e.latency}, min(e.codes, rounds*workers*1000),
		fmt.Sprint("DISPATCHER_WORKERS=", workers))
	ceiling := workers * 1000 / e.latency.Seconds()
	fmt.Printf("%.0f codes a second, %.1f%% of workers × 1000 / latency, with the default pool; %d MB\n", run.rate(),
		100*run.rate()/ceiling, run.memory/1e6)
}
