package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"sverka/internal/simulator"
)

// installation is a sverka database that holds the benchmark's codes.
type installation struct {
	database
	day int
}

// runCounts is what a run reports.
type runCounts struct{ Checked, Changed int }

// install returns the installation. The first call adds and checks the codes, and prints the cost.
func (e *env) install() *installation {
	if e.installed != nil {
		return e.installed
	}
	list := must(os.Create(filepath.Join(e.dir, "codes.txt")))
	lines := bufio.NewWriter(list)
	for i := range e.codes {
		fmt.Fprintln(lines, simulator.Code(i))
	}
	mustSucceed(lines.Flush())
	mustSucceed(list.Close())

	s := &installation{database: e.database("sverka")}
	mustSucceed(s.sverka(nil, "migrate").Run())
	e.registry.SetDay(0)
	printHeader()
	added, _ := s.measure(s.sverka(nil, "add", list.Name()), e.codes)
	printRow("add", added)
	first, _ := s.measure(s.sverka(nil, "run"), e.codes)
	printRow("first check", first)
	fmt.Println()
	e.installed = s
	return s
}

// sverka returns a command that runs the binary with a very high quota and the given settings.
// All other settings have their defaults.
func (d database) sverka(settings []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.ctx, d.binary, append(args, "--config", os.DevNull, "--json")...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	for _, setting := range append([]string{
		"DATABASE_URL=" + d.url, "API_URL=" + d.apiURL, "TOKEN_SIGN_COMMAND=base64", "API_REQUESTS_PER_SECOND=100000",
	}, settings...) {
		cmd.Env = append(cmd.Env, "SVERKA_"+setting)
	}
	return cmd
}

// nextDay moves the simulator to the next day, and re-checks every code.
func (s *installation) nextDay() sample {
	s.day++
	s.registry.SetDay(s.day)
	return s.measureRecheck(s.sverka(nil, "run", "recheck", "--all"), s.day)
}

// measureRecheck measures a program that re-checks every code. The program must find all of the day's changes.
func (d database) measureRecheck(cmd *exec.Cmd, day int) sample {
	run, out := d.measure(cmd, d.codes)
	var got runCounts
	mustSucceed(json.Unmarshal(out, &got))
	expect("the run's counts", got, runCounts{d.codes, d.changes(day)})
	return run
}

func (s *installation) verify() {
	s.database.verify(s.day, "SELECT cis, status, coalesce(owner_inn, ''), coalesce(parent, '') FROM sverka.current_codes")
}

// size returns the bytes that one of sverka's tables takes, with its indexes.
func (s *installation) size(table string) float64 {
	return queryValue[float64](s.database, "SELECT pg_total_relation_size($1)", "sverka."+table)
}
