package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sverka/internal/simulator"
)

// addAccount gives the installation an account with the codes.
func (s *installation) addAccount(name, inn string, codes []string, settings ...string) {
	key := "ACCOUNTS_" + strings.ToUpper(name) + "_"
	for _, setting := range append(settings, "TOKEN_INN="+inn, "TOKEN_SIGN_COMMAND=base64") {
		s.settings = append(s.settings, key+setting)
	}
	add := s.sverka(nil, "add", "--account", name, "-")
	add.Stdin = strings.NewReader(strings.Join(codes, "\n") + "\n")
	mustSucceed(add.Run())
}

func (e *env) shuffledCodes() []string { return strings.Fields(string(must(os.ReadFile(e.list())))) }

// accounts compares the same codes in one account and in twenty.
// The first of the twenty gets a third of the codes, the second a third of the rest, and so on.
func (e *env) accounts() {
	const accounts = 20
	one := e.install()
	many := e.newInstallation("accounts", e.binary)
	left := e.shuffledCodes()
	for n := 1; n <= accounts; n++ {
		size := len(left) / 3
		if n == accounts {
			size = len(left)
		}
		many.addAccount(fmt.Sprint("company", n), fmt.Sprint(7700000000+n), left[:size])
		left = left[size:]
	}
	many.firstCheck()

	var samples [2][]sample
	for range 1 + e.runs {
		for i, s := range []*installation{one, many} {
			s.exec("VACUUM ANALYZE")
			samples[i] = append(samples[i], s.nextDay())
		}
	}
	printHeader()
	alone := printRow("one account", samples[0][1:]...)
	together := printRow("twenty accounts", samples[1][1:]...)
	many.verify()
	fmt.Printf("\nTwenty accounts re-check at %.0f%% of the speed of one.\n\nIdle with one: ", 100*together/alone)
	one.idle()
	fmt.Print("Idle with twenty: ")
	many.idle()
	many.drop()
}

// companies measures two accounts with limits of 20 and 10 requests a second.
// Their batches are small, so that the limits, and not the cores, set the speed.
func (e *env) companies() {
	const latency, batchSize = 300 * time.Millisecond, 100
	var (
		large = simulator.Participant{INN: "7700000001", RequestsPerSecond: 20}
		small = simulator.Participant{INN: "7700000002", RequestsPerSecond: 10}
		codes = e.shuffledCodes()
		third = min(e.codes/3, 200*batchSize)
		s     = e.newInstallation("companies", e.binary)
	)
	s.addAccount("small", small.INN, codes[:third], "REQUESTS_PER_SECOND=10")
	onlySmall := slices.Clone(s.settings)
	s.addAccount("large", large.INN, codes[third:3*third], "REQUESTS_PER_SECOND=20")
	mustSucceed(s.sverka(nil, "run").Run())

	// run re-checks all codes until the small company is done.
	run := func(name string, faultOfLarge simulator.Fault) {
		registry := simulator.New(simulator.Options{Latency: latency, Participants: []simulator.Participant{large, small}})
		registry.Participant(large.INN).SetFault(faultOfLarge)
		settings := []string{
			"API_URL=" + s.startRegistry(registry), fmt.Sprint("DISPATCHER_BATCH_SIZE=", batchSize), "DISPATCHER_GRACE=1ms",
		}
		cmd := s.sverka(settings, "run", "recheck", "--all")
		began := time.Now()
		mustSucceed(cmd.Start())
		for registry.Participant(small.INN).Stats().Codes < third && e.ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		took := time.Since(began)
		fmt.Printf("%s: the small company takes %.1f s.", name, took.Seconds())
		for _, p := range []simulator.Participant{large, small} {
			seen := registry.Participant(p.INN).Stats()
			fmt.Printf(" At a limit of %d: %.1f requests a second, at most %d.", p.RequestsPerSecond,
				float64(seen.Lookups)/took.Seconds(), seen.PeakPerSecond)
		}
		fmt.Println()
		_ = cmd.Process.Signal(os.Interrupt) // It may have ended.
		_ = cmd.Wait()
		s.exec("UPDATE sverka.accounts SET down_since = NULL, slow_until = NULL")
	}
	run("Both work", simulator.NoFault)
	run("The large one gets 503", simulator.Outage)
	run("The large one's requests hang", simulator.Hang)
	s.settings = onlySmall
	run("Alone", simulator.NoFault)
	s.drop()
}
