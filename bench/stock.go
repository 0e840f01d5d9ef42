package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"sverka/internal/simulator"
)

const (
	places       = 200
	exitFindings = 3
	// maxLoadMemory caps what a load of this binary may allocate, in bytes. It fails above that.
	maxLoadMemory = 400 << 20
)

var stockSettings = []string{"ACCOUNTS_DEFAULT_INN=" + simulator.Owner, "ACCOUNTS_DEFAULT_PRODUCT_GROUPS=milk,lp,shoes,beer"}

// stock measures the first load and `reconcile`, a daily run with and without stock, and a pull of the balance.
func (e *env) stock() {
	pull := e.pull(stockSettings)
	s := e.install()
	printHeader()
	printRow("a daily run with no stock", s.repeatWarm(s.nextDay)...)
	s.openStock()
	printRow("a daily run with stock", s.repeatWarm(s.nextDay)...)
	printRow("`balance pull`", pull)
	s.describeStock()
}

// repeatWarm is repeat with no warm-up run.
func (s *installation) repeatWarm(run func() sample) (samples []sample) {
	for range s.runs {
		samples = append(samples, s.afterVacuum(run))
	}
	return samples
}

// openStock loads the stock and prints the cost, unless an earlier scenario has done that.
func (s *installation) openStock() {
	if s.inStock == nil {
		s.inStock = s.goods()
		printRow("the first load and `reconcile`", s.firstLoad())
	}
}

func (s *installation) describeStock() {
	fmt.Printf("\nWith %d codes in stock and %d discrepancies, the summary took %v, and one place %v. Stock takes %.0f B of disk for a code.\n",
		len(s.inStock), queryValue[int](s.database, "SELECT count(*) FROM sverka.discrepancies"),
		s.timeSummary(), s.timeSummary("--place", "place 1"),
		s.size("listed", "contents", "review_times", "open_discrepancies")/float64(len(s.inStock)))
}

// goods returns the numbers of the codes for the stock: all sound goods, and 1% more that have some fault.
func (s *installation) goods() (all []int) {
	var others []int
	for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(s.codes) {
		if simulator.Truth(nthCode(n), s.day).Sound() {
			all = append(all, n)
		} else {
			others = append(others, n)
		}
	}
	return append(all, others[:min(len(others), len(all)/100)]...)
}

// firstLoad measures the first load of stock together with the first `reconcile`, which reviews all codes.
func (s *installation) firstLoad() sample {
	s.settings = stockSettings
	all := s.goods()
	load := s.load(all, len(all))
	review, _ := s.measureExit(s.sverka(nil, "reconcile", "--reason", "blocked,expired,retired"), s.codes, exitFindings)
	return load.followedBy(review)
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
	cmd := s.sverka(nil, "stock", "load", "--place-column", "2", name)
	if s.program == s.binary {
		cmd.Path = must(exec.LookPath("prlimit"))
		cmd.Args = append([]string{cmd.Path, fmt.Sprint("--data=", maxLoadMemory)}, cmd.Args...)
	}
	run, printed := s.measure(cmd, len(numbers))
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
