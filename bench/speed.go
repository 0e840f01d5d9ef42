package main

import (
	"bytes"
	"fmt"
	"time"

	"sverka/internal/simulator"
)

// speed measures all that a user waits for, and the disk. With -against, each step is done by
// both binaries in turn, so that both meet the machine in the same condition.
func (e *env) speed() {
	const latency = 500 * time.Millisecond
	sites := []*installation{e.newInstallation("speed", e.binary)}
	if e.against != "" {
		sites = append(sites, e.newInstallation("against", e.against))
	}
	var ratios []string
	step := func(name string, runs int, measure func(*installation) sample) {
		samples := make([][]sample, len(sites))
		for range runs {
			for i, s := range sites {
				samples[i] = append(samples[i], measure(s))
				s.exec("VACUUM ANALYZE") // Otherwise autovacuum would slow down the next measurement.
			}
		}
		if rate := printRow(name, samples[0]...); e.against != "" {
			ratios = append(ratios, fmt.Sprintf("%s: %.2f×", name, rate/printRow(name+", the other binary", samples[1]...)))
		}
	}

	printHeader()
	step("add", 1, (*installation).add)
	step("first check", 1, (*installation).firstCheck)
	var sizes []string
	for _, s := range sites {
		sizes = append(sizes, fmt.Sprintf("%s: %.0f B of disk for a code", s.name, s.size(codeTables...)/float64(e.codes)))
	}
	step("check, all fresh", 1, func(s *installation) sample { return s.check("24h") })
	step("check, all stale", 1, func(s *installation) sample { return s.check("0") })
	step("quota of 50", 1, func(s *installation) sample {
		run, _ := s.measureThrottled(simulator.Options{Latency: latency}, min(e.codes, 1_000_000), "DISPATCHER_WORKERS=40")
		return run
	})
	before := map[*installation]float64{}
	for _, s := range sites {
		before[s] = s.size(historyTables...)
	}
	step("re-check", e.runs, (*installation).nextDay)
	for _, s := range sites {
		s.verify()
		changes := queryValue[float64](s.database, "SELECT greatest(count(*), 1) FROM sverka.past_versions")
		sizes = append(sizes, fmt.Sprintf("%s: %.0f B of disk for a change", s.name, (s.size(historyTables...)-before[s])/changes), s.name+": "+s.describeRows())
		s.drop()
	}
	fmt.Println()
	for _, line := range append(ratios, sizes...) {
		fmt.Println("-", line)
	}
}

// historyTables are those that grow with each change, and codeTables all that hold a code.
var (
	historyTables = []string{"past_versions", "states", "base_answers", "events", "index_entries"}
	codeTables    = append([]string{"codes", "current_versions"}, historyTables...)
)

// check measures a check of all the codes. Some of them are always bad.
func (s *installation) check(maxAge string) sample {
	s.registry.SetDay(s.day)
	run, out := s.measureExit(s.sverka(nil, "check", "--max-age", maxAge, s.list()), s.codes, exitFindings)
	expect("verdicts", bytes.Count(out, []byte("\n")), s.codes)
	expect("unknown verdicts", bytes.Count(out, []byte(`"not_checked"`)), 0)
	return run
}
