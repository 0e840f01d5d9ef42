package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// stock measures loads, `reconcile`, a daily run with and without stock, what the journal costs, and a pull of the balance.
func (e *env) stock() {
	pull := e.pull(stockSettings)
	s := e.install()
	repeat := func(run func() sample) (samples []sample) {
		for range e.runs {
			s.exec("VACUUM ANALYZE")
			samples = append(samples, run())
		}
		return samples
	}
	printHeader()
	printRow("a daily run with no stock", repeat(s.nextDay)...)
	all := s.goods()
	printRow("the first load and `reconcile`", s.firstLoad())
	printRow("a daily run with stock", repeat(s.nextDay)...)

	// Each load replaces one code in a hundred, in the places that hold a quarter of all codes.
	part := slices.DeleteFunc(slices.Clone(all), func(n int) bool { return n%places >= places*5/16 })
	loads := 0
	reload := func() sample {
		loads++
		skip := loads % 2 * len(part) / 200
		return s.load(part[skip:len(part)-len(part)/200+skip], 0)
	}
	reload()
	s.exec("TRUNCATE sverka.stays")
	printRow("a load with 1% different", repeat(reload)...)
	moveBytes := s.size("stays") / queryValue[float64](s.database, "SELECT greatest(count(*), 1) FROM sverka.stays")

	for _, table := range journalTables {
		s.exec("CREATE RULE off AS ON INSERT TO sverka." + table + " DO INSTEAD NOTHING")
	}
	printRow("the same load, with no writes to the journal", repeat(reload)...)
	s.measure(s.sverka(nil, "run", "new"), 1) // The codes that left their places are checked again.
	printRow("a daily run with stock, and no writes to the journal", repeat(s.nextDay)...)
	for _, table := range journalTables {
		s.exec("DROP RULE off ON sverka." + table)
	}
	printRow("`balance pull`", pull)
	fmt.Printf("\nEach of those loads had %d codes. With %d codes in stock and %d discrepancies, the summary took %v, and one place %v.\n",
		len(part)-len(part)/200, len(all), queryValue[int](s.database, "SELECT count(*) FROM sverka.discrepancies"),
		s.timeSummary(), s.timeSummary("--place", "place 1"))
	fmt.Printf("Stock takes %.0f B of disk for a code, and the journal %.0f B for a move.\n",
		s.size("listed", "contents", "review_times", "open_discrepancies")/float64(len(all)), moveBytes)
}

var journalTables = []string{"stays", "stock_changes", "closed_discrepancies"}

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
