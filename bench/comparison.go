package main

import "fmt"

// comparison measures this binary and, with -against, another. Each step is done by
// both in turn, so that both meet the machine in the same condition.
type comparison struct {
	*env
	sites  []*installation
	ratios []string
}

// startComparison gives each binary a database, and measures how it adds the codes and first checks them.
func (e *env) startComparison() *comparison {
	if e.installed != nil {
		e.installed.drop()
	}
	e.installed = e.newInstallation("sverka", e.binary)
	c := &comparison{env: e, sites: []*installation{e.installed}}
	if e.against != "" {
		c.sites = append(c.sites, e.newInstallation("other", e.against))
	}
	printHeader()
	c.print("add", c.measure(1, (*installation).add))
	samples := c.measure(e.runs-1, func(s *installation) sample { return s.onCopy((*installation).firstCheck) })
	for i, last := range c.measure(1, (*installation).firstCheck) {
		samples[i] = append(samples[i], last...)
	}
	c.print("first check", samples)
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

func (c *comparison) step(name string, run func(*installation) sample) {
	c.print(name, c.measure(c.runs, run))
}

// print prints a row for each binary.
func (c *comparison) print(name string, samples [][]sample) {
	rate := printRow(name, samples[0]...)
	if len(samples) > 1 {
		otherRate := printRow(name+", the other binary", samples[1]...)
		c.ratios = append(c.ratios, fmt.Sprintf("%s: %.2f×", name, rate/otherRate))
	}
}

// finish verifies the databases, and prints the ratios of the speeds and the notes. Later scenarios go on with this binary's database.
func (c *comparison) finish(notes ...string) {
	for i, s := range c.sites {
		s.verify()
		if i > 0 {
			s.drop()
		}
	}
	fmt.Println()
	for _, line := range append(c.ratios, notes...) {
		fmt.Println("-", line)
	}
}

// onCopy measures something that can be done only once, on a copy of the database.
func (s *installation) onCopy(run func(*installation) sample) sample {
	s.pool.Reset()
	copied := &installation{database: s.databaseFrom("scratch", "TEMPLATE "+s.name+" STRATEGY FILE_COPY"), day: s.day}
	defer copied.drop()
	copied.program = s.program
	return run(copied)
}
