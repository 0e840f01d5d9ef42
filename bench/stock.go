package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sverka/internal/simulator"
)

const (
	places       = 200
	exitFindings = 3
)

// stock measures loads, `reconcile`, a daily run with and without stock, and a pull of the balance.
func (e *env) stock() {
	settings := []string{"ACCOUNTS_DEFAULT_INN=" + simulator.Owner, "ACCOUNTS_DEFAULT_PRODUCT_GROUPS=milk,lp,shoes,beer"}
	pull := e.pull(settings)
	s := e.install()
	s.settings = settings
	days := func() (samples []sample) {
		for range e.runs {
			s.exec("VACUUM ANALYZE")
			samples = append(samples, s.nextDay())
		}
		return samples
	}
	printHeader()
	without := printRow("a daily run with no stock", days()...)

	// The stock is all sound goods, and 1% more that have some fault.
	var all, others []int
	for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(e.codes) {
		if simulator.Truth(nthCode(n), s.day).Sound() {
			all = append(all, n)
		} else {
			others = append(others, n)
		}
	}
	all = append(all, others[:min(len(others), len(all)/100)]...)
	printRow("the first load, with its reviews", s.load(all, len(all)))
	review, _ := s.measureExit(s.sverka(nil, "reconcile", "--reason", "blocked,expired,retired"), e.codes, exitFindings)
	printRow("the first `reconcile`, which reviews all codes", review)
	s.exec("VACUUM ANALYZE")

	// In a quarter of the places, one code in a hundred is replaced.
	var quarter []int
	for i, n := range all {
		if n%places < places/4 && i%100 != 0 {
			quarter = append(quarter, n)
		}
	}
	wanted := len(quarter) + len(quarter)/100
	for _, n := range slices.Backward(others) {
		if n%places < places/4 && len(quarter) < wanted {
			quarter = append(quarter, n)
		}
	}
	reload := s.load(quarter, 0)
	printRow("a load with 1% different", reload)
	times := fmt.Sprintf("That load of %d codes took %.1f s. "+
		"With %d codes in stock and %d discrepancies, the summary took %v, and one place %v.",
		len(quarter), reload.elapsed.Seconds(), queryValue[int](s.database, "SELECT count(*) FROM sverka.listed"),
		queryValue[int](s.database, "SELECT count(*) FROM sverka.discrepancies"), s.timeSummary(), s.timeSummary("--place", "place 1"))
	with := printRow("a daily run with stock", days()...)
	size := s.size("listed", "contents", "review_times", "open_discrepancies") / float64(len(all))
	printRow("`balance pull`", pull)
	fmt.Printf("\n%s\nA daily run with stock has %.0f%% of the speed of one without. Stock takes %.0f B of disk for a code.\n",
		times, 100*with/without, size)
}

// load measures a load of the codes with these numbers. With added above 0, that many must be added.
func (s *installation) load(numbers []int, added int) sample {
	name := filepath.Join(s.dir, "stock.tsv")
	file := must(os.Create(name))
	out := bufio.NewWriter(file)
	for _, n := range numbers {
		fmt.Fprintf(out, "%s\tplace %d\n", nthCode(n), n%places)
	}
	mustSucceed(out.Flush())
	mustSucceed(file.Close())
	run, printed := s.measure(s.sverka(nil, "stock", "load", "--place-column", "2", name), len(numbers))
	var got struct{ Added, Kept int }
	mustSucceed(json.Unmarshal(printed, &got))
	expect("codes in their places", got.Added+got.Kept, len(numbers))
	expect("added codes", min(got.Added, added), added)
	return run
}

func (s *installation) timeSummary(args ...string) time.Duration {
	cmd := s.sverka(nil, append([]string{"reconcile"}, args...)...)
	cmd.Args = append(cmd.Args, "--json=false")
	began := time.Now()
	out, _ := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != exitFindings {
		panic(string(out))
	}
	return time.Since(began).Round(10 * time.Millisecond)
}

// pull measures a pull into an empty database. The four groups have about two thirds of the simulator's codes.
func (e *env) pull(settings []string) sample {
	s := e.newInstallation("balance", e.binary)
	defer s.drop()
	url := e.startRegistry(simulator.New(simulator.Options{Exports: simulator.Exports{Items: e.codes * 3 / 2}}))
	run, printed := s.measure(s.sverka(append(settings, "API_URL="+url), "balance", "pull"), 0)
	var got struct{ Added int }
	mustSucceed(json.Unmarshal(printed, &got))
	expect("codes", queryValue[int](s.database, "SELECT count(*) FROM sverka.codes"), got.Added)
	run.codes = got.Added
	fmt.Fprintln(os.Stderr, "The balance had", got.Added, "codes.")
	return run
}
