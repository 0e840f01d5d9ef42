// Bench measures the real binary against the simulator, on its own PostgreSQL server with
// fsync on. It needs Linux, and an otherwise idle machine.
//
//	go -C bench run . [flags] [scenario…]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

type scenario struct {
	name, about string
	run         func(*env)
}

var scenarios = []scenario{
	{"recheck", "sverka's daily run alone", (*env).recheck},
	{"compare", "the daily run compared with the plain design and River", (*env).compare},
	{"speed", "all that a user waits for, and the disk; see -against", (*env).speed},
	{"unchanged", "a re-check in which nothing changes; see -against", (*env).unchanged},
	{"month", "daily runs in a row", (*env).month},
	{"snapshot", "daily runs while another connection holds an old snapshot", (*env).snapshot},
	{"quota", "a quota of 50 and a latency of 500 ms", (*env).quota},
	{"slow", "a slow API and 100 workers", (*env).slow},
	{"service", "checks and the index's lag during a daily run", (*env).service},
	{"idle", "serve with nothing to do", (*env).idle},
	{"accounts", "twenty accounts compared with one", (*env).accounts},
	{"companies", "two companies at their limits, and one of them down", (*env).companies},
	{"stock", "the first load of stock, a daily run with it, and a pull of the balance", (*env).stock},
	{"journal", "a daily run and a load, with and without writes to the journal", (*env).journal},
	{"lookup", "look-ups of a basket, and scans; after `stock`, with its places", (*env).lookup},
	{"files", "a workbook as input", (*env).files},
	{"transfer", "imports and an export", (*env).transfer},
	{"upgrade", "the migration of another binary's database; see -against", (*env).upgrade},
	{"conflicts", "ten feed readers that keep a total for each owner", (*env).conflicts},
	{"claim", "a claim in a table with a long history", (*env).claim},
}

// options holds the values of the command-line flags.
type options struct {
	codes, runs, days, versions int
	latency, duration           time.Duration
	dir, against                string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if baseline := baselines[os.Getenv(baselineVariable)]; baseline != nil {
		baseline(ctx, os.Args[1], os.Args[2])
		return
	}

	var s options
	flag.IntVar(&s.codes, "codes", 1_000_000, "the number of codes")
	flag.IntVar(&s.runs, "runs", 3, "measured runs, after one warm-up run")
	flag.IntVar(&s.days, "days", 30, "month: the number of runs")
	flag.IntVar(&s.versions, "versions", 90_000_000, "claim: the versions in the large table")
	flag.DurationVar(&s.latency, "latency", 30*time.Second, "slow: the API's latency")
	flag.DurationVar(&s.duration, "watch", 30*time.Second, "service, idle, lookup: how long to measure")
	flag.StringVar(&s.dir, "dir", "", "where the database is made (default: the folder for temporary files)")
	flag.StringVar(&s.against, "against", "", "speed, unchanged, upgrade: the full path of another sverka binary to compare with")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Scenarios (compare by default, or all):")
		for _, s := range scenarios {
			fmt.Fprintf(os.Stderr, "  %-10s %s\n", s.name, s.about)
		}
		flag.PrintDefaults()
	}
	flag.Parse()

	chosen := choose(flag.Args())
	e := &env{options: s, ctx: ctx}
	defer e.close()
	e.open()
	for _, s := range chosen {
		fmt.Printf("\n## %s: %s\n\n", s.name, s.about)
		s.run(e)
	}
}

func choose(names []string) (chosen []scenario) {
	if len(names) == 0 {
		names = []string{"compare"}
	}
	if names[0] == "all" {
		return scenarios[1:] // `compare` includes `recheck`.
	}
	for _, name := range names {
		i := slices.IndexFunc(scenarios, func(s scenario) bool { return s.name == name })
		if i < 0 {
			flag.Usage()
			os.Exit(2)
		}
		chosen = append(chosen, scenarios[i])
	}
	return chosen
}

// mustSucceed panics on an error, because a partial benchmark result is useless.
func mustSucceed(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	mustSucceed(err)
	return value
}

func expect[T comparable](what string, got, want T) {
	if got != want {
		panic(fmt.Sprintf("%s: got %+v, want %+v", what, got, want))
	}
}
