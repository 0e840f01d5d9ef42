package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/simulator"
)

func (l *lab) recheck() {
	s := l.site()
	printHeader()
	printRow("sverka", s.repeat(s.nextDay)...)
	s.verify()

	each := func(table string) float64 {
		return s.size(table) / value[float64](s.database, "SELECT greatest(count(*), 1) FROM sverka."+table)
	}
	fmt.Printf("\nBytes on disk: a code %.0f, its current version %.0f, a past one %.0f, a version's state %.0f, an event %.0f, an index entry %.0f.\n",
		each("codes"), each("current_versions"), each("past_versions"), each("states"), each("events"), each("index_entries"))
}

func (l *lab) compare() {
	s := l.site()
	printHeader()
	ours := printRow("sverka", s.repeat(s.nextDay)...)
	s.verify()
	s.exec("VACUUM ANALYZE") // or it would be done in the next contestant's time
	plain := printRow("the plain design", l.measurePlain()...)
	river := printRow("River", l.measureRiver()...)
	fmt.Printf("\nSverka is %.1f× the plain design, and %.1f× River.\n", ours/plain, ours/river)
}

func (l *lab) month() {
	s := l.site()
	s.days(l.days, "")
	s.verify()
}

func (l *lab) snapshot() {
	s := l.site()
	s.days(2, "before")
	old := must(s.pool.BeginTx(l.ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead}))
	must(old.Exec(l.ctx, "SELECT FROM sverka.buckets"))
	s.days(l.runs, "held")
	ok(old.Rollback(l.ctx))
	s.days(l.runs, "after")
	s.verify()
}

// days makes daily runs with no time between them, and leaves all vacuuming to the server.
func (s *site) days(n int, note string) {
	for range n {
		run := s.nextDay()
		fmt.Printf("day %2d: %6.0f codes a second, %4d B of WAL each, current versions %4.0f MB  %s\n",
			s.day, run.rate(), run.wal/int64(run.codes), s.size("current_versions")/1e6, note)
	}
}

// bound measures a run that the registry holds back, on a day with no changes.
func (s *site) bound(opts simulator.Options, codes int, settings ...string) (sample, simulator.Stats) {
	opts.Day = s.day
	registry := simulator.New(opts)
	settings = append(settings, "API_URL="+s.host(registry), "API_REQUESTS_PER_SECOND=50")
	run, out := s.measure(s.sverka(settings, "run", "recheck", "--all", "--limit", strconv.Itoa(codes)), codes)
	var got tally
	ok(json.Unmarshal(out, &got))
	expect("the run's counts", got, tally{Checked: codes})
	return run, registry.Stats()
}

// A run's first answer comes a latency after its start. Over a night that is nothing.
func steadyRate(run sample, latency time.Duration) float64 {
	return float64(run.codes) / (run.elapsed - latency).Seconds()
}

func (l *lab) quota() {
	const latency = 500 * time.Millisecond
	s := l.site()
	for range l.runs {
		run, seen := s.bound(simulator.Options{Latency: latency}, l.codes, "DISPATCHER_WORKERS=40")
		fmt.Printf("%.0f codes a second, or %.0f without the wait for the first answer; at most %d requests arrived in a second; %d MB\n",
			run.rate(), steadyRate(run, latency), seen.PeakPerSecond, run.memory/1e6)
	}
}

func (l *lab) slow() {
	const workers, rounds = 100, 4
	s := l.site()
	run, _ := s.bound(simulator.Options{Latency: l.latency}, min(l.codes, rounds*workers*1000), fmt.Sprint("DISPATCHER_WORKERS=", workers))
	ceiling := workers * 1000 / l.latency.Seconds()
	fmt.Printf("%.0f codes a second, %.1f%% of workers × 1000 / latency, with the default pool; %d MB\n", run.rate(), 100*run.rate()/ceiling, run.memory/1e6)
}
