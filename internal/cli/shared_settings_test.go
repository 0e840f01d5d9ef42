//go:build unix

package cli_test

import (
	"strings"
	"syscall"
	"testing"

	"sverka/internal/testkit/pgtest"
)

func TestARunBesideADaemonAppliesNoneOfItsSettings(t *testing.T) {
	s := newSite(t)
	s.add(50)
	daemon := s.env.Start(t, "", "serve")
	daemon.Says(t, "owning buckets")
	pgtest.Await(t, "the codes are checked and indexed", func() bool { return s.count("events") == 50 })

	other := s.env.With("RECHECK_EVERY", "INTRODUCED: never", "FEED_RETENTION", "1ms", "FEED_MAX_RETENTION", "1ms")
	for _, args := range [][]string{{"run", "--dry-run"}, {"run"}} {
		run := other.Start(t, "", args...)
		run.Exits(t, 0)
		for _, want := range []string{"feed.max_retention is 1ms here, and 720h0m0s there", "recheck.every is {INTRODUCED: never} here"} {
			if !strings.Contains(run.Err.String(), want) {
				t.Errorf("%s does not say %q:\n%s", args, want, run.Err.String())
			}
		}
		pgtest.Equal(t, "rescheduled codes and events", [2]int{s.count("versions WHERE cadence <> 1"), s.count("events")},
			[2]int{0, 50})
	}

	daemon.Signal(syscall.SIGTERM)
	daemon.Exits(t, 0)
	other.Start(t, "", "run", "--dry-run").Exits(t, 0)
	pgtest.Equal(t, "rescheduled by a dry run", s.count("versions WHERE cadence <> 1"), 0)
	other.Start(t, "", "run").Exits(t, 0)
	pgtest.Equal(t, "rescheduled by a run alone", s.count("versions WHERE cadence = 0"),
		s.count("current_codes WHERE status = 'INTRODUCED'"))
	pgtest.Equal(t, "events", s.count("events"), 0)
}

func TestAnotherTaxNumberSignsInAnew(t *testing.T) {
	s := newSite(t)
	s.add(1)
	for _, step := range []struct {
		inn     string
		signIns int
	}{{"7700000001", 1}, {"7700000001", 1}, {"7700000002", 2}} {
		s.env.With("TOKEN_INN", step.inn).Start(t, "", "run", "--all").Exits(t, 0)
		pgtest.Equal(t, "sign-ins", s.registry.Stats().SignIns, step.signIns)
	}
}
