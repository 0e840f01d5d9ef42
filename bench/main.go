// Bench measures the real binary against the simulator, on a PostgreSQL of its own with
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
	run         func(*lab)
}

var scenarios = []scenario{
	{"recheck", "sverka's daily run alone", (*lab).recheck},
	{"compare", "the daily run beside the plain design and River", (*lab).compare},
	{"month", "daily runs in a row", (*lab).month},
	{"snapshot", "daily runs while another connection holds an old snapshot", (*lab).snapshot},
	{"quota", "a quota of 50 and a latency of 500 ms", (*lab).quota},
	{"slow", "a slow API and 100 workers", (*lab).slow},
	{"service", "checks and the index's lag during a daily run", (*lab).service},
	{"idle", "serve with nothing to do", (*lab).idle},
	{"conflicts", "ten feed readers that keep totals per owner", (*lab).conflicts},
	{"claim", "a claim in a table with a long history", (*lab).claim},
}

// sizes are the flags.
type sizes struct {
	codes, runs, days, versions int
	latency, watch              time.Duration
	dir                         string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if peer := peers[os.Getenv(peerVariable)]; peer != nil {
		peer(ctx, os.Args[1], os.Args[2])
		return
	}

	var s sizes
	flag.IntVar(&s.codes, "codes", 1_000_000, "the number of codes")
	flag.IntVar(&s.runs, "runs", 3, "measured runs, after one that warms up")
	flag.IntVar(&s.days, "days", 30, "month: the number of runs")
	flag.IntVar(&s.versions, "versions", 90_000_000, "claim: the versions in the large table")
	flag.DurationVar(&s.latency, "latency", 30*time.Second, "slow: the API's latency")
	flag.DurationVar(&s.watch, "watch", 30*time.Second, "service, idle: how long to measure")
	flag.StringVar(&s.dir, "dir", "", "where the database is made (default: the folder for temporary files)")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Scenarios (compare by default, or all):")
		for _, s := range scenarios {
			fmt.Fprintf(os.Stderr, "  %-10s %s\n", s.name, s.about)
		}
		flag.PrintDefaults()
	}
	flag.Parse()

	chosen := choose(flag.Args())
	l := &lab{sizes: s, ctx: ctx}
	defer l.close()
	l.open()
	for _, s := range chosen {
		fmt.Printf("\n## %s: %s\n\n", s.name, s.about)
		s.run(l)
	}
}

func choose(names []string) (chosen []scenario) {
	if len(names) == 0 {
		names = []string{"compare"}
	} else if names[0] == "all" {
		return scenarios[1:]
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

// A benchmark has no use for half a result, so any fault ends it.
func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func expect[T comparable](what string, got, want T) {
	if got != want {
		panic(fmt.Sprintf("%s: got %+v, want %+v", what, got, want))
	}
}
