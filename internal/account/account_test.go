package account_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"sverka/api"
	"sverka/internal/account"
	"sverka/internal/config"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestTwoAccountsCanShareAProcess(t *testing.T) {
	pool, metrics, settings := pgtest.New(t), prometheus.NewRegistry(), config.Default()
	settings.API.URL, settings.Token.Mode = apitest.New(t, simulator.Options{}).URL, account.SimulatedMode
	for _, settings.Token.INN = range []string{"7700000001", "7700000002"} {
		company, err := account.New(pool, settings, slog.New(slog.DiscardHandler), metrics)
		pgtest.Must(t, err)
		_, err = company.Registry.Lookup(t.Context(), []api.Code{{CIS: simulator.Code(0)}})
		pgtest.Must(t, err)
	}
	pgtest.Must(t, testutil.GatherAndCompare(metrics, strings.NewReader(`
		# HELP sverka_sign_ins_total Attempts to get a new token.
		# TYPE sverka_sign_ins_total counter
		sverka_sign_ins_total{result="failed"} 0
		sverka_sign_ins_total{result="ok"} 2
	`), "sverka_sign_ins_total"))
}
