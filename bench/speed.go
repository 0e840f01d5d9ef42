package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"time"
)

// unchanged measures a re-check in which no answer differs.
func (e *env) unchanged() {
	c := e.startComparison()
	c.measure(1, (*installation).sameDay) // a warm-up
	c.step("unchanged re-check", (*installation).sameDay)
	c.finish()
}

// speed measures all that a user waits for, and the disk.
func (e *env) speed() {
	c := e.startComparison()
	var sizes []string
	for _, s := range c.sites {
		sizes = append(sizes, fmt.Sprintf("%s: %.0f B of disk for a code", s.name, s.size(codeTables...)/float64(e.codes)))
	}
	c.step("check, all fresh", func(s *installation) sample { return s.check("24h") })
	c.step("check -o report.xlsx", func(s *installation) sample { return s.checkToWorkbook(s.list(), s.codes) })
	c.step("WHERE expires_at < now()", func(s *installation) sample { return s.filter("expires_at < now()") })
	c.step("WHERE blocked", func(s *installation) sample { return s.filter("blocked") })
	if e.against != "" { // Otherwise the scenario `stock` has it.
		c.step("first load and reconcile", func(s *installation) sample { return s.onCopy((*installation).firstLoad) })
	}
	c.step("check, all stale", func(s *installation) sample { return s.check("0") })
	c.step("unchanged re-check", (*installation).sameDay)

	before := map[*installation]float64{}
	for _, s := range c.sites {
		before[s] = s.size(historyTables...)
	}
	c.print("re-check with 1% changed", c.measure(1, (*installation).nextDay))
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

func (s *installation) checkToWorkbook(input string, codes int) sample {
	cmd := s.sverka(nil, "check", "--max-age", "24h", "-o", filepath.Join(s.dir, "report.xlsx"), input)
	cmd.Args = append(cmd.Args, "--json=false")
	run, _ := s.measureExit(cmd, codes, exitFindings)
	return run
}

// filter measures a query that reads all current codes, as a user's session would send it.
func (s *installation) filter(condition string) sample {
	run := sample{codes: s.codes, postgres: -s.postgresCPU()}
	began := time.Now()
	found := queryValue[int](s.database, "SELECT count(cis) FROM sverka.current_codes WHERE "+condition)
	run.elapsed = time.Since(began)
	run.postgres += s.postgresCPU()
	expect("some codes are found", found > 0, true)
	return run
}
