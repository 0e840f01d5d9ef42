package leader_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/leader"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/wait"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// candidate returns one whose setting check.expiring is its node's number in hours.
func candidate(pool *pgxpool.Pool, node int64, daemon bool) leader.Candidate {
	return leader.Candidate{
		Pool: pool, Node: node, Daemon: daemon, Lease: time.Hour, Log: slog.New(slog.DiscardHandler),
		Settings: leader.Settings{
			Upkeep: &leader.UpkeepSettings{Every: map[string]int{"RETIRED": int(node)}},
			Review: leader.ReviewSettings{Expiring: time.Duration(node) * time.Hour},
		},
	}
}

// leadsAfter makes one try, and ends the test unless the node then leads with its own settings.
func leadsAfter(t *testing.T, what string, try func(context.Context) (leader.Leader, error), node int64) {
	t.Helper()
	l, err := try(t.Context())
	pgtest.Must(t, err)
	if !l.Is(node) || l.Settings.Review.Expiring != time.Duration(node)*time.Hour || l.Settings.Upkeep.Every["RETIRED"] != int(node) {
		t.Fatalf("after %s: got %+v, want node %d to lead with its settings", what, l, node)
	}
}

func TestWhoLeads(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	run, otherRun := candidate(pool, 1, false), candidate(pool, 2, false)
	daemon, newDaemon := candidate(pool, 3, true), candidate(pool, 4, true)

	leadsAfter(t, "a run starts", run.Enter, 1)
	leadsAfter(t, "another run starts", otherRun.Enter, 1)
	leadsAfter(t, "a daemon tries", daemon.Renew, 3)
	leadsAfter(t, "the run tries again", run.Renew, 3)
	leadsAfter(t, "another daemon starts", newDaemon.Enter, 4)
	leadsAfter(t, "the first daemon tries again", daemon.Renew, 4)
	daemon.Resign(t.Context())
	leadsAfter(t, "a daemon that does not lead stops", run.Renew, 4)
	newDaemon.Resign(t.Context())
	leadsAfter(t, "the leader stops", run.Renew, 1)
}

func TestALeaseEndsAlsoWhenTheClockIsSetBack(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	dead, next := candidate(pool, 1, true), candidate(pool, 2, true)
	for shift, want := range map[time.Duration]int64{-50 * time.Minute: 1, -time.Hour: 2, 50 * time.Minute: 1, 3 * time.Hour: 2} {
		leadsAfter(t, "it starts", dead.Enter, 1)
		pgtest.Exec(t, pool, "UPDATE sverka.leader SET renewed_at = renewed_at + $1::interval", shift)
		leadsAfter(t, "a shift of "+shift.String(), next.Renew, want)
	}
}

func TestACommandsSettingsHoldOnlyWhileNobodyLeads(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	differences := func(expiring time.Duration, owners ...string) string {
		ours := leader.Settings{Review: leader.ReviewSettings{Expiring: expiring, Companies: map[string]leader.Company{}}}
		for i, owner := range owners {
			ours.Review.Companies[fmt.Sprint("account", i)] = leader.Company{TaxNumber: owner}
		}
		l, err := leader.Offer(t.Context(), pool, ours)
		pgtest.Must(t, err)
		pgtest.Equal(t, "recheck.every", l.Settings.Upkeep.Every["RETIRED"], 3)
		return strings.Join(ours.Differences(l.Settings), "; ")
	}
	daemon := candidate(pool, 3, true)
	leadsAfter(t, "a daemon starts", daemon.Enter, 3)
	pgtest.Equal(t, "beside it", differences(time.Hour), "check.expiring is 1h0m0s here, and 3h0m0s there")
	daemon.Resign(t.Context())
	pgtest.Equal(t, "alone", differences(time.Hour, "7700000001"), "")
	pgtest.Equal(t, "with no tax number", differences(time.Hour), "inn is [] here, and [7700000001] there")
	pgtest.Equal(t, "with another", differences(time.Hour, "7700000002"), "")

	l, err := leader.Read(t.Context(), pool)
	pgtest.Must(t, err)
	pgtest.Equal(t, "a command leads", l.Alive, false)
}

func TestTheUpkeepFollowsTheLead(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	first, second := candidate(pool, 1, true), candidate(pool, 2, true)
	terms := make(chan context.Context, 2)
	stop := wait.Go(t.Context(), func(ctx context.Context) {
		first.Run(ctx, func(leading context.Context) { terms <- leading })
	})
	defer stop()

	term := <-terms
	leadsAfter(t, "a second daemon starts", second.Enter, 2)
	<-term.Done()
	second.Resign(t.Context())
	term = <-terms
	stop()
	pgtest.Equal(t, "the last term", term.Err(), context.Canceled)
}

func TestEqualCadencesAreTheSameSetting(t *testing.T) {
	t.Parallel()
	settings := func(every map[string]int) leader.Settings {
		return leader.Settings{Upkeep: &leader.UpkeepSettings{Every: every}}
	}
	ours := settings(map[string]int{"WRITTEN_OFF": 0, "INTRODUCED": 1, "RETIRED": 30})
	pgtest.Equal(t, "differences", len(ours.Differences(settings(map[string]int{"RETIRED": 30, "WRITTEN_OFF": 0}))), 0)
	pgtest.Equal(t, "from the default", strings.Join(ours.Differences(settings(nil)), "; "),
		"recheck.every is {RETIRED: 30, WRITTEN_OFF: never} here, and {} there")
}
