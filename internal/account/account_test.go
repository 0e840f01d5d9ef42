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
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestEachAccountSignsInForItselfAndIsCountedByItself(t *testing.T) {
	pool, metrics, settings := pgtest.New(t), prometheus.NewRegistry(), config.Default()
	registry := apitest.New(t, simulator.Options{Participants: []simulator.Participant{{INN: "7700000001"}, {INN: "7700000002"}}})
	settings.API.URL = registry.URL
	for name, inn := range map[string]string{"default": "7700000001", "dairy": "7700000002"} {
		settings.Accounts[name] = &config.Account{Name: name, RequestsPerSecond: 50, Token: config.Token{Mode: account.SimulatedMode, INN: inn}}
	}
	pgtest.Must(t, postgres.Send(t.Context(), pool, func(tx *postgres.Tx) { quota.Register(tx, settings.AccountNames()) }))
	for _, registerer := range []prometheus.Registerer{metrics, nil} { // The second accounts find the stored tokens.
		accounts, err := account.All(account.Options{Pool: pool, Settings: settings, Log: slog.New(slog.DiscardHandler), Metrics: registerer})
		pgtest.Must(t, err)
		for _, a := range accounts {
			limits := api.Limits{Gate: quota.Gate{Limiter: a.Limiter}}
			_, err = a.Lookup(t.Context(), limits, []api.Code{{CIS: simulator.Code(0)}})
			pgtest.Must(t, err)
		}
	}
	pgtest.Equal(t, "the dairy's sign-ins", registry.Participant("7700000002").Stats().SignIns, 1)
	pgtest.Equal(t, "the dairy's look-ups", registry.Participant("7700000002").Stats().Lookups, 2)
	pgtest.Must(t, testutil.GatherAndCompare(metrics, strings.NewReader(`
		# HELP sverka_sign_ins_total Attempts to get a new token.
		# TYPE sverka_sign_ins_total counter
		sverka_sign_ins_total{account="dairy",result="failed"} 0
		sverka_sign_ins_total{account="dairy",result="ok"} 1
		sverka_sign_ins_total{account="default",result="failed"} 0
		sverka_sign_ins_total{account="default",result="ok"} 1
	`), "sverka_sign_ins_total"))
}
