package balance_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/internal/balance"
	"sverka/internal/roster"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
	"sverka/token"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	items   = 6000
	clothes = 1 // the number of the product group lp
)

type company struct {
	*testing.T
	pool      *pgxpool.Pool
	registry  *apitest.Registry
	client    *api.Client
	firstWait time.Duration
}

func newCompany(t *testing.T, exports simulator.Exports) company {
	t.Helper()
	exports.Items = items
	registry := apitest.New(t, simulator.Options{Exports: exports})
	client, err := api.New(token.Static(simulator.StaticToken), api.Options{URL: registry.URL})
	pgtest.Must(t, err)
	return company{T: t, pool: pgtest.New(t), registry: registry, client: client, firstWait: time.Millisecond}
}

func (c company) pull(ctx context.Context, tell func(news string), group string) balance.Outcome {
	puller := balance.Puller{
		Pool:      c.pool,
		Tell:      func(_ balance.Source, news string) { tell(news) },
		FirstWait: c.firstWait,
	}
	source := balance.Source{Account: "default", INN: simulator.Owner, Group: group, Registry: c.client}
	return puller.Pull(ctx, []balance.Source{source})[0]
}

func (c company) pullClothes() balance.Outcome { return c.pull(c.Context(), func(string) {}, "lp") }

func (c company) hasTheClothes(exports int) {
	c.Helper()
	var want []string
	for s := range simulator.Balance(simulator.Owner, "lp", items, 0) {
		want = append(want, s.Code)
	}
	got := pgtest.Column[string](c, c.pool, "SELECT cis FROM sverka.codes")
	if len(want) <= 100 {
		c.Fatalf("the registry lists only %d codes", len(want))
	}
	pgtest.Equal(c, "codes", len(got), len(want))
	slices.Sort(got)
	slices.Sort(want)
	for i := range want {
		pgtest.Equal(c, "a code", got[i], want[i])
	}
	pgtest.Equal(c, "exports", c.registry.Stats().Exports, exports)
	pgtest.Equal(c, "calls over a limit", c.registry.Stats().Throttled, 0)
}

// atOnce runs a parallel subtest for each case.
func atOnce[T any](t *testing.T, cases map[string]T, test func(*testing.T, T)) {
	t.Helper()
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func TestEveryShapeOfAnExportIsTakenWhole(t *testing.T) {
	atOnce(t, map[string]simulator.Exports{
		"one file":                      {},
		"parts and one more":            {Parts: 2, Main: simulator.MainIsOneMore},
		"the main file among the parts": {Parts: 2, Main: simulator.MainIsFirst},
		"only parts":                    {Parts: 2, Main: simulator.MainIsMissing},
		"only the levels":               {OnlyLevels: true},
	}, func(t *testing.T, exports simulator.Exports) {
		t.Helper()
		c := newCompany(t, exports)
		got := c.pullClothes()
		pgtest.Must(t, got.Err)
		pgtest.Equal(t, "result", got.Result, balance.Result{Read: got.Added, Added: got.Added})
		c.hasTheClothes(1)
	})
}

func TestNoErrorIsTakenForAnEmptyList(t *testing.T) {
	type failure struct {
		fault   simulator.ExportFault
		says    string
		exports int
	}
	atOnce(t, map[string]failure{
		"failed":   {simulator.ExportFails, "Внутренняя ошибка", 2},
		"canceled": {simulator.ExportCanceled, "CANCELED", 1},
		"archived": {simulator.ExportArchived, "ARCHIVE", 1},
		"an error": {simulator.ExportHoldsError, "3: Превышено время", 1},
		"cut off":  {simulator.ExportCutOff, "cut short", 1},
	}, func(t *testing.T, f failure) {
		t.Helper()
		c := newCompany(t, simulator.Exports{})
		c.registry.SetExportFault(clothes, f.fault)
		pgtest.Contains(t, fmt.Sprint(c.pullClothes().Err), f.says)
		stored, err := balance.All(t.Context(), c.pool, roster.Everyone)
		pgtest.Must(t, err)
		if b := stored[0]; b.TakenAt != nil || b.OrderedAt != nil || !strings.Contains(b.Error, f.says) {
			t.Errorf("stored: %+v", b)
		}
		pgtest.Equal(t, "exports", c.registry.Stats().Exports, f.exports)
	})
}

func TestAFailedTaskIsFollowedByOneForTheLevels(t *testing.T) {
	// stopAt stops a first pull when it tells the given news for the nth time.
	stopAt := func(words string, n int) func(company) {
		return func(c company) {
			ctx, stop := context.WithCancel(c.Context())
			defer stop()
			seen := 0
			outcome := c.pull(ctx, func(news string) {
				seen += strings.Count(news, words)
				if seen == n {
					stop()
				}
			}, "lp")
			if !errors.Is(outcome.Err, context.Canceled) {
				c.Fatalf("the first pull was not stopped: %+v", outcome)
			}
		}
	}
	atOnce(t, map[string]func(company){
		"in one pull":                     func(company) {},
		"after a stop before the failure": stopAt("ordered an export", 1),
		"after a stop at the failure":     stopAt("asking again", 1),
		"after a stop at the second task": stopAt("ordered an export", 2),
	}, func(t *testing.T, before func(company)) {
		t.Helper()
		c := newCompany(t, simulator.Exports{OnlyLevels: true, RefusesLate: true})
		before(c)
		pgtest.Must(t, c.pullClothes().Err)
		c.hasTheClothes(2)
	})
}

func TestAFailedTaskForTheLevelsIsTheLast(t *testing.T) {
	t.Parallel()
	c := newCompany(t, simulator.Exports{OnlyLevels: true})
	c.registry.SetExportFault(clothes, simulator.ExportFails)
	pgtest.Contains(t, fmt.Sprint(c.pullClothes().Err), "could not make the export")
	pgtest.Equal(t, "exports", c.registry.Stats().Exports, 1)
}

func TestNoExportIsOrderedTwice(t *testing.T) {
	stopWhileWaiting := func(c company) {
		ctx, stop := context.WithCancel(c.Context())
		defer stop()
		if outcome := c.pull(ctx, func(string) { stop() }, "lp"); outcome.Err == nil {
			c.Fatalf("the first pull was not stopped: %+v", outcome.Result)
		}
	}
	type story struct {
		before  func(company)
		exports int
	}
	atOnce(t, map[string]story{
		"after a stop":           {stopWhileWaiting, 1},
		"when the reply is lost": {func(c company) { c.registry.SetExportFault(clothes, simulator.ExportReplyLost) }, 1},
		"when the task's id was not stored": {func(c company) {
			stopWhileWaiting(c)
			pgtest.Exec(c, c.pool, "UPDATE sverka.balances SET task_id = ''")
		}, 1},
		"unless the order never left": {func(c company) {
			pgtest.Exec(c, c.pool, `INSERT INTO sverka.balances (account, product_group, ordered_at)
				VALUES ('default', 'lp', now() - interval '1m')`)
		}, 1},
		"unless it is yesterday's": {func(c company) {
			stopWhileWaiting(c)
			pgtest.Exec(c, c.pool, "UPDATE sverka.balances SET ordered_at = now() - interval '25h'")
		}, 2},
		"unless its task is gone": {func(c company) {
			stopWhileWaiting(c)
			pgtest.Exec(c, c.pool, "UPDATE sverka.balances SET task_id = 'gone'")
		}, 2},
	}, func(t *testing.T, s story) {
		t.Helper()
		c := newCompany(t, simulator.Exports{})
		s.before(c)
		pgtest.Must(t, c.pullClothes().Err)
		c.hasTheClothes(s.exports)
	})
}

func TestTwoPullsAtOnceOrderOneExport(t *testing.T) {
	t.Parallel()
	c := newCompany(t, simulator.Exports{})
	// The later pull polls for the other's task. With very short waits it could use up that method's calls.
	c.firstWait = 500 * time.Millisecond
	other := make(chan error, 1)
	go func() { other <- c.pullClothes().Err }()
	pgtest.Must(t, errors.Join(c.pullClothes().Err, <-other))
	c.hasTheClothes(1)
}

func TestAMethodsLimitHoldsOverProcesses(t *testing.T) {
	t.Parallel()
	c := newCompany(t, simulator.Exports{})
	// Other processes have made this minute's 15 orders, the first of them 64 s ago.
	began := time.Now()
	pgtest.Exec(t, c.pool, `INSERT INTO sverka.balance_calls
		VALUES ('default', 'create_task', (now() - interval '64s') || array_fill(now(), '{14}'))`)
	got := c.pull(t.Context(), func(news string) {
		if time.Since(began) < time.Second {
			t.Errorf("%s, before its turn", news)
		}
	}, "tires")
	pgtest.Must(t, got.Err)
	taken := pgtest.Value[int](t, c.pool, "SELECT count(taken_at) FROM sverka.balances WHERE codes = 0")
	pgtest.Equal(t, "empty balances that were taken in", taken, 1)
}
