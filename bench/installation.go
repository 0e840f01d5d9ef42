package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// installation is a sverka database that holds the benchmark's codes.
type installation struct {
	database
	day int
	// inStock are the numbers of the codes in its places, once a scenario has loaded them.
	inStock []int
}

// runCounts is what a run reports.
type runCounts struct{ Checked, Changed int }

// install returns the installation. The first call adds and checks the codes, and prints the cost.
func (e *env) install() *installation {
	if e.installed == nil {
		e.installed = e.newInstallation("sverka", e.binary)
		printHeader()
		printRow("add", e.installed.add())
		printRow("first check", e.installed.firstCheck())
		fmt.Println()
	}
	return e.installed
}

func (e *env) newInstallation(name, program string) *installation {
	s := &installation{database: e.database(name)}
	s.program = program
	mustSucceed(s.sverka(nil, "migrate").Run())
	return s
}

func (s *installation) add() sample {
	run, _ := s.measure(s.sverka(nil, "add", s.list()), s.codes)
	return run
}

func (s *installation) firstCheck() sample {
	s.registry.SetDay(0)
	run, _ := s.measure(s.sverka(nil, "run"), s.codes)
	return run
}

// sverka returns a command that runs the binary with a very high quota and the given settings.
// All other settings have their defaults.
func (d database) sverka(settings []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.ctx, d.program, append(args, "--config", os.DevNull, "--json")...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	for _, setting := range slices.Concat([]string{
		"DATABASE_URL=" + d.url, "API_URL=" + d.apiURL, "TOKEN_SIGN_COMMAND=base64", "API_REQUESTS_PER_SECOND=100000",
	}, d.settings, settings) {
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

// sameDay re-checks every code while the simulator stays on its day, so that none changes.
func (s *installation) sameDay() sample {
	s.registry.SetDay(s.day)
	run, out := s.measure(s.sverka(nil, "run", "recheck", "--all"), s.codes)
	var got runCounts
	mustSucceed(json.Unmarshal(out, &got))
	expect("the run's counts", got, runCounts{Checked: s.codes})
	return run
}

// measureRecheck measures a program that re-checks every code. The program must find all of the day's changes.
func (d database) measureRecheck(cmd *exec.Cmd, day int) sample {
	run, out := d.measure(cmd, d.codes)
	var got runCounts
	mustSucceed(json.Unmarshal(out, &got))
	expect("checked codes", got.Checked, d.codes)
	if d.program != d.against { // Another release may track other fields.
		expect("changed codes", got.Changed, d.changes(day))
	}
	return run
}

func (s *installation) verify() {
	s.database.verify(s.day, "SELECT cis, status, coalesce(owner_inn, ''), coalesce(parent, '') FROM sverka.current_codes")
}

// size returns the bytes that some of sverka's tables take, with their indexes. An older binary may lack one of them.
func (s *installation) size(tables ...string) float64 {
	return queryValue[float64](s.database,
		"SELECT coalesce(sum(pg_total_relation_size(to_regclass('sverka.' || name))), 0) FROM unnest($1::text[]) name", tables)
}

// describeRows says how many bytes a row of each large table takes.
func (s *installation) describeRows() string {
	perRow := func(tables ...string) float64 {
		return s.size(tables...) / queryValue[float64](s.database, "SELECT greatest(count(*), 1) FROM sverka."+tables[0])
	}
	return fmt.Sprintf("bytes for a code %.0f, its current version %.0f, a past one %.0f, "+
		"a version's state %.0f, an event %.0f, an index entry %.0f",
		perRow("codes"), perRow("current_versions"), perRow("past_versions"), perRow("states",
			"base_answers"), perRow("events"), perRow("index_entries"))
}
