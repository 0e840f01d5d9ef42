package main

import (
	"bytes"
	"fmt"
	"time"

	"sverka/internal/simulator"
)

// comparison measures this binary and, with -against, another. Each step is done by
// both in turn, so that both meet the machine in the same condition.
type comparison struct {
	sites  []*installation
	ratios []string
}

// startComparison gives each binary a database, and measures how it adds the codes and first checks them.
func (e *env) startComparison() *comparison {
	c := &comparison{sites: []*installation{e.newInstallation("this", e.binary)}}
	if e.against != "" {
		c.sites = append(c.sites, e.newInstallation("other", e.against))
	}
	printHeader()
	c.step("add", 1, (*installation).add)
	c.step("first check", 1, (*installation).firstCheck)
	return c
}

// measure returns the samples of so many runs for each binary.
func (c *comparison) measure(runs int, run func(*installation) sample) [][]sample {
	samples := make([][]sample, len(c.sites))
	for range runs {
		for i, s := range c.sites {
			samples[i] = append(samples[i], run(s))
			s.exec("VACUUM ANALYZE") // Otherwise autovacuum would slow down the next measurement.
		}
	}
	return samples
}

// step measures, and prints a row for each binary.
func (c *comparison) step(name string, runs int, run func(*installation) sample) {
	samples := c.measure(runs, run)
	rate := printRow(name, samples[0]...)
	if len(samples) > 1 {
		otherRate := printRow(name+", the other binary", samples[1]...)
		c.ratios = append(c.ratios, fmt.Sprintf("%s: %.2f×", name, rate/otherRate))
	}
}

// finish verifies and drops the databases, and prints the ratios of the speeds and the notes.
func (c *comparison) finish(notes ...string) {
	for _, s := range c.sites {
		s.verify()
		s.drop()
	}
	fmt.Println()
	for _, line := range append(c.ratios, notes...) {
		fmt.Println("-", line)
	}
}

// unchanged measures a re-check in which no answer differs.
func (e *env) unchanged() {
	c := e.startComparison()
	c.measure(1, (*installation).sameDay) // a warm-up
	c.step("unchanged re-check", e.runs, (*installation).sameDay)
	c.finish()
}

// speed measures all that a user waits for, and the disk.
func (e *env) speed() {
	const latency = 500 * time.Millisecond
	c := e.startComparison()
	var sizes []string
	for _, s := range c.sites {
		sizes = append(sizes, fmt.Sprintf("%s: %.0f B of disk for a code", s.name, s.size(codeTables...)/float64(e.codes)))
	}
	c.step("check, all fresh", 1, func(s *installation) sample { return s.check("24h") })
	c.step("check, all stale", 1, func(s *installation) sample { return s.check("0") })
	c.step("quota of 50", 1, func(s *installation) sample {
		run, _ := s.measureThrottled(simulator.Options{Latency: latency}, min(e.codes, 1_000_000), "DISPATCHER_WORKERS=40")
		return run
	})
	before := map[*installation]float64{}
	for _, s := range c.sites {
		before[s] = s.size(historyTables...)
	}
	c.step("re-check", e.runs, (*installation).nextDay)
	for _, s := range c.sites {
		changes := queryValue[float64](s.database, "SELECT greatest(count(*), 1) FROM sverka.past_versions")
		growth := s.size(historyTables...) - before[s]
		sizes = append(sizes, fmt.Sprintf("%s: %.0f B of disk for a change", s.name, growth/changes), s.name+": "+s.describeRows())
	}
	c.finish(sizes...)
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
