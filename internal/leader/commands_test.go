//go:build unix

package leader_test

import (
	"context"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/dispatcher"
	"sverka/internal/leader"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/wait"
	"sverka/token"
)

// site is an installation with the accounts default and dairy.
type site struct {
	*testing.T
	env      clitest.Env
	pool     *pgxpool.Pool
	registry *apitest.Registry
}

func newSite(t *testing.T) site {
	t.Helper()
	t.Parallel()
	url, registry := pgtest.URL(t), apitest.New(t, clitest.TwoCompanies())
	return site{t, clitest.Installed(url, registry.URL).WithDairy(), pgtest.Connect(t, url), registry}
}

func (s site) add(account string, from, to int) {
	s.Helper()
	s.env.Start(s.T, strings.Join(apitest.Codes(from, to), "\n"), "add", "--account", account, "-").Exits(s.T, 0)
}

func (s site) count(from string) int {
	s.Helper()
	return pgtest.Value[int](s, s.pool, "SELECT count(*) FROM sverka."+from)
}

func (s site) leader() leader.Leader {
	s.Helper()
	l, err := leader.Read(s.Context(), s.pool)
	pgtest.Must(s, err)
	return l
}

// serveDairy starts a worker as another program does.
func (s site) serveDairy() (stop func()) {
	s.Helper()
	auth, err := api.NewAuth(api.Options{URL: s.registry.URL})
	pgtest.Must(s, err)
	signIn := token.SignIn(auth, token.SignInOptions{Command: []string{"base64"}, INN: clitest.DairyINN})
	keeper := token.NewKeeper(s.pool, signIn, token.Options{Owner: token.Owner{Account: "dairy"}})
	client, err := api.New(keeper, api.Options{URL: s.registry.URL})
	pgtest.Must(s, err)
	return wait.Go(s.Context(), func(ctx context.Context) {
		if err := dispatcher.New(s.pool, client, dispatcher.Options{Account: "dairy"}).Serve(ctx); err != nil {
			s.Errorf("Serve: %v", err)
		}
	})
}

func TestALibrarysWorkerBesideTheCommands(t *testing.T) {
	s := newSite(t)
	s.env = s.env.With("RECHECK_EVERY", "INTRODUCED: 30")
	s.add("default", 0, 40)
	s.env.Start(t, "", "run").Exits(t, 0)
	const monthly = "current_versions WHERE account = 'default' AND cadence = 30"
	before := s.count(monthly)
	if before == 0 {
		t.Fatal("no code is checked monthly")
	}

	s.add("dairy", 40, 50)
	defer s.serveDairy()()
	pgtest.Await(t, "dairy's codes are checked", func() bool { return s.count("events") == 50 })
	pgtest.Equal(t, "default's monthly codes", s.count(monthly), before)
	pgtest.Equal(t, "it leads", s.leader().Alive, false)

	good := 50
	for item := simulator.Truth(simulator.Code(good), 0); item.Status != "INTRODUCED"; item = simulator.Truth(simulator.Code(good), 0) {
		good++
	}
	check := s.env.Start(t, simulator.Code(good), "check", "--json", "-")
	pgtest.Await(t, "the check ends", check.Ended)
	if out := check.Out.String(); !strings.Contains(out, `"status":"INTRODUCED"`) || strings.Contains(out, "not_checked") {
		t.Errorf("a check of default's code: %s%s", out, check.Err.String())
	}

	s.env.With("FEED_RETENTION", "1ms", "FEED_MAX_RETENTION", "1ms").Start(t, "", "run").Exits(t, 0)
	pgtest.Equal(t, "events after a run that trims them", s.count("events"), 0)
}

func TestTheNextDaemonDoesTheUpkeepByItsOwnSettings(t *testing.T) {
	s := newSite(t)
	s.add("default", 0, 20)
	rescheduled := func() int { return s.count("current_versions WHERE cadence = 30") }
	first := s.env.Start(t, "", "serve")
	first.Says(t, "now does the upkeep")
	pgtest.Await(t, "the codes are checked", func() bool { return s.count("events") == 20 })

	second := s.env.With("RECHECK_EVERY", "INTRODUCED: 30").Start(t, "", "serve")
	second.Says(t, "address=")
	pgtest.Equal(t, "codes that follow the new daemon", rescheduled(), s.count("current_codes WHERE status = 'INTRODUCED'"))
	first.Says(t, "recheck.every is {} here, and {INTRODUCED: 30} there")

	second.Signal(syscall.SIGTERM)
	second.Exits(t, 0)
	pgtest.Await(t, "the codes follow the first daemon again", func() bool { return rescheduled() == 0 })
}

func TestADaemonIsReadyOnlyOnceNoFaultCanEndIt(t *testing.T) {
	s := newSite(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	pgtest.Must(t, err)
	address := listener.Addr().String()
	listener.Close()
	ready := func() int {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+"/readyz", nil)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return 0
		}
		response.Body.Close()
		return response.StatusCode
	}

	holdsUpTheStart, err := s.pool.Begin(t.Context())
	pgtest.Must(t, err)
	defer holdsUpTheStart.Rollback(t.Context()) //nolint:errcheck // It has ended already unless the test fails.
	_, err = holdsUpTheStart.Exec(t.Context(), "SELECT FROM sverka.leader FOR UPDATE")
	pgtest.Must(t, err)
	daemon := s.env.With("HTTP_LISTEN", address).Start(t, "", "serve")
	pgtest.Await(t, "it listens", func() bool { return ready() != 0 })
	pgtest.Equal(t, "while it starts", ready(), http.StatusServiceUnavailable)
	pgtest.Must(t, holdsUpTheStart.Rollback(t.Context()))

	pgtest.Await(t, "it is ready", func() bool { return ready() == http.StatusOK })
	pgtest.Equal(t, "its node", s.count("nodes"), 1)
	pgtest.AlterDatabase(t, s.env["DATABASE_URL"], "SET default_transaction_read_only = on")
	daemon.Says(t, "database fault; trying again")
	pgtest.Equal(t, "it has ended", daemon.Ended(), false)
}
