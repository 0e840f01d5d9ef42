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

// site is an installation of sverka with the lab's codes in it.
type site struct {
	database
	day int
}

// tally is what a run reports.
type tally struct{ Checked, Changed int }

// site loads the codes the first time, and prints what that took.
func (l *lab) site() *site {
	if l.loaded != nil {
		return l.loaded
	}
	list := must(os.Create(filepath.Join(l.dir, "codes.txt")))
	lines := bufio.NewWriter(list)
	for i := range l.codes {
		fmt.Fprintln(lines, simulator.Code(i))
	}
	ok(lines.Flush())
	ok(list.Close())

	s := &site{database: l.database("sverka")}
	ok(s.sverka(nil, "migrate").Run())
	l.registry.SetDay(0)
	printHeader()
	added, _ := s.measure(s.sverka(nil, "add", list.Name()), l.codes)
	printRow("add", added)
	first, _ := s.measure(s.sverka(nil, "run"), l.codes)
	printRow("first check", first)
	fmt.Println()
	l.loaded = s
	return s
}

// sverka returns the binary with its defaults, but for the quota and the given settings.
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

// nextDay lets the registry's day pass, and re-checks every code.
func (s *site) nextDay() sample {
	s.day++
	s.registry.SetDay(s.day)
	return s.sweep(s.sverka(nil, "run", "recheck", "--all"), s.day)
}

// sweep measures a program that re-checks every code, and must find the day's changes.
func (d database) sweep(cmd *exec.Cmd, day int) sample {
	run, out := d.measure(cmd, d.codes)
	var got tally
	ok(json.Unmarshal(out, &got))
	expect("the run's counts", got, tally{d.codes, d.changes(day)})
	return run
}

func (s *site) verify() {
	s.database.verify(s.day, "SELECT cis, status, coalesce(owner_inn, ''), coalesce(parent, '') FROM sverka.current_codes")
}

// size returns that of one of sverka's tables, with its indexes.
func (s *site) size(table string) float64 {
	return value[float64](s.database, "SELECT pg_total_relation_size($1)", "sverka."+table)
}
