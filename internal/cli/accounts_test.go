package cli_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// newGroup is newSite with the accounts default and dairy.
func newGroup(t *testing.T, opts simulator.Options) *site {
	t.Helper()
	s := newSiteWith(t, opts)
	s.env = s.env.WithDairy()
	return s
}

// without returns the site with no setting whose name starts with the prefix.
func (s site) without(prefix string) *site {
	s.env = s.env.With()
	maps.DeleteFunc(s.env, func(name, _ string) bool { return strings.HasPrefix(name, prefix) })
	return &s
}

func (s *site) awaitCount(from string, want int) {
	s.Helper()
	pgtest.Await(s, fmt.Sprint(from, " has ", want, " rows"), func() bool { return s.count(from) == want })
}

// goodsOf lists the first n sound items of a product group.
func goodsOf(group string, n int) string {
	var codes []string
	for s := range simulator.Goods(0) {
		if s.ProductGroup == group && s.Story == 0 && s.IsItem() {
			codes = append(codes, s.Code)
			if len(codes) == n {
				break
			}
		}
	}
	return strings.Join(codes, "\n")
}

func TestEachCompanyAsksWithItsOwnTokenAndKeepsItsOwnLimit(t *testing.T) {
	s := newGroup(t, simulator.Options{Participants: []simulator.Participant{
		{INN: clitest.DefaultINN, ProductGroups: []string{"lp"}}, {INN: clitest.DairyINN, ProductGroups: []string{"milk"}},
	}}).with("API_REQUESTS_PER_SECOND", "20", "ACCOUNTS_DAIRY_REQUESTS_PER_SECOND", "10", "DISPATCHER_BATCH_SIZE", "2")
	s.pipe(goodsOf("lp", 80), 0, "add", "-")
	s.pipe(goodsOf("milk", 40), 0, "add", "--account", "dairy", "-")
	s.sverka(0, "run", "--dry-run").prints("120 codes in 60 requests, which the quota allows in 2s")
	other := s.env.Start(t, "", "run")
	s.sverka(0, "run")
	other.Exits(t, 0)
	for inn, want := range map[string]struct{ codes, limit int }{clitest.DefaultINN: {80, 20}, clitest.DairyINN: {40, 10}} {
		seen := s.registry.Participant(inn).Stats()
		pgtest.Equal(t, inn+": codes, foreign codes and sign-ins", [3]int{seen.Codes, seen.NoContract, seen.SignIns},
			[3]int{want.codes, 0, 1})
		if seen.PeakPerSecond > want.limit {
			t.Errorf("%s made %d requests in one second", inn, seen.PeakPerSecond)
		}
	}

	// Goods that went to the wrong account are refused, and a move gives them another try.
	stray := strings.Split(goodsOf("lp", 81), "\n")[80]
	s.pipe(stray, 0, "add", "--account", "dairy", "-")
	s.sverka(3, "run")
	s.sverka(0, "errors", "list").prints("ACCOUNT", "dairy", "forbidden")
	pgtest.Equal(t, "the other account's errors", s.sverka(0, "errors", "list", "--account", "default").stdout, "")
	s.pipe(stray, 0, "add", "--account", "default", "--json", "-").prints(`"known":1,"restored":0,"moved":1`)
	s.sverka(0, "run").prints("1 first seen")
	pgtest.Audit(t, s.pool)
}

func TestOneCompanysTroubleIsItsOwn(t *testing.T) {
	for name, fault := range map[string]simulator.Fault{"hang": simulator.Hang, "429": simulator.Throttle, "403": simulator.Forbidden} {
		t.Run(name, func(t *testing.T) {
			s := newGroup(t, clitest.TwoCompanies()).
				with("DISPATCHER_WORKERS", "2", "DISPATCHER_BATCH_SIZE", "4", "RETRY_BACKOFF", "1h", "API_TIMEOUT", "1h")
			dairy := s.registry.Participant(clitest.DairyINN)
			dairy.SetFault(fault)
			s.pipe(list(0, 100), 0, "add", "--account", "dairy", "-")
			s.env.Start(t, "", "serve")
			pgtest.Await(t, "the dairy asks", func() bool { return dairy.Stats().Lookups > 0 })
			s.pipe(list(500, 540), 0, "add", "-")
			s.awaitCount("current_codes WHERE status IS NOT NULL", 40)
			pgtest.Equal(t, "answers for the dairy", s.count("current_codes WHERE account = 'dairy' AND status IS NOT NULL"), 0)
			if fault != simulator.Forbidden {
				return
			}
			s.awaitCount("accounts WHERE down_since IS NOT NULL", 1)
			s.sverka(0, "status").prints("breaker. Account dairy:", "dairy: down since", "ACCOUNT")
			s.pipe(list(0, 1)+simulator.FindItem(0, simulator.Blocked), 3, "check", "--json", "-").
				prints("belongs to another account, which cannot ask the registry", `"blocked"`)
			s.sverka(3, "doctor").prints("lookup (dairy)", "lookup (default)")
		})
	}
}

func TestARunGoesOnForTheOtherAccounts(t *testing.T) {
	s := newGroup(t, clitest.TwoCompanies()).with("ACCOUNTS_DAIRY_TOKEN_SIGN_COMMAND", "false")
	s.add(10)
	s.pipe(list(10, 20), 0, "add", "--account", "dairy", "-")
	s.sverka(1, "run").warns("account dairy: ", "token.sign_command failed")
	pgtest.Equal(t, "answered codes", s.count("current_codes WHERE status IS NOT NULL AND account = 'default'"), 10)
}

func TestOnlyIntakeThatNamesAnAccountMovesACode(t *testing.T) {
	s := newGroup(t, clitest.TwoCompanies())
	const ofDairy = "current_codes WHERE account = 'dairy'"
	s.pipe(list(0, 10), 0, "add", "--account", "dairy", "-")
	s.add(12)
	s.env.Start(t, list(0, 14), "check", "--account", "default", "-").Says(t, " lines: ")
	pgtest.Equal(t, "the dairy's codes after add and check", s.count(ofDairy), 10)

	s.pipe(list(8, 12), 0, "add", "--account", "dairy", "-").prints("2 codes moved from another account")
	pgtest.Exec(t, s.pool, "INSERT INTO sverka.inbox (code, account) VALUES ($1, 'default'), ($2, NULL), ($2, 'diary')",
		simulator.Code(0), simulator.Code(1))
	s.sverka(3, "run")
	pgtest.Equal(t, "after the inbox", s.count(ofDairy), 11)
	pgtest.Equal(t, "the rejected row", pgtest.Value[string](t, s.pool, "SELECT account || ': ' || cause FROM sverka.inbox_rejected"),
		`diary: there is no account "diary": the accounts are dairy, default`)
	s.sverka(0, "show", simulator.Code(1)).prints("account", "dairy")
	s.sverka(0, "feed", "read", "--consumer", "all").prints(`"account":"default"`, `"account":"dairy"`)
	pgtest.Equal(t, "the dairy's events", strings.Count(s.sverka(0, "feed", "read", "--consumer", "erp@dairy").stdout, "\n"), 11)

	// An import takes the accounts from a column of that name, or else from its flag.
	pgtest.Exec(t, s.pool, "CREATE TABLE old AS SELECT cis, 'default' AS account FROM sverka.current_codes WHERE account = 'dairy' LIMIT 4")
	s.sverka(0, "import", "--table", "old", "--json").prints(`"moved":4`)
	pgtest.Equal(t, "after an import", s.count(ofDairy), 7)
	s.sverka(0, "import", "--table", "old", "--account", "dairy").prints("4 codes moved")
	pgtest.Equal(t, "exported", strings.Count(s.sverka(0, "export", "--json", "--account", "dairy").stdout, `"account":"dairy"`), 11)
	s.sverka(0, "run")
	pgtest.Audit(t, s.pool)
}

func TestAccountsThatAreMisspeltOrMissing(t *testing.T) {
	s := newGroup(t, clitest.TwoCompanies())
	s.pipe(list(0, 5), 0, "add", "--account", "dairy", "-")
	for _, command := range []string{
		"add -", "check -", "pause", "resume", "errors list", "errors retry", "runs", "status", "key add k", "import --table t",
	} {
		refusal := s.pipe(list(0, 1), 2, append(strings.Fields(command), "--account", "diary")...)
		refusal.warns(`there is no account "diary": the accounts are dairy, default`)
	}

	alone := s.without("ACCOUNTS_")
	alone.sverka(0, "run").warns("missing from the settings", "dairy")
	alone.sverka(0, "status").prints("Account dairy: It is missing from the settings")
	alone.sverka(0, "doctor").prints("settings (dairy)", "missing from the settings, so its codes wait: 5")
	s.sverka(0, "run").prints("5 first seen")

	noDefault := s.without("ACCOUNTS_DEFAULT").without("TOKEN_")
	noDefault.pipe(list(0, 5), 0, "add", "-")
	noDefault.pipe(list(0, 1), 0, "check", "-")
	for _, command := range []string{"add", "check"} {
		noDefault.pipe(list(4, 6), 2, command, "-").warns("a new code must name its account", "--account")
	}
	pgtest.Equal(t, "codes", s.count("codes"), 5)
}

func TestACompanyCannotGetItsLimitTwice(t *testing.T) {
	s := newGroup(t, clitest.TwoCompanies())
	s.env.Start(t, "", "serve").Says(t, "owning buckets")
	renamed := s.without("ACCOUNTS_").with("ACCOUNTS_MILK_INN", clitest.DairyINN, "ACCOUNTS_MILK_TOKEN_SIGN_COMMAND", "base64")
	renamed.sverka(2, "run").warns("accounts.milk.inn is also that of the account dairy on the node")
	pgtest.Equal(t, "nodes", s.count("nodes"), 1)
}

func TestPausesAndRunsByAccount(t *testing.T) {
	s := newGroup(t, clitest.TwoCompanies())
	s.add(3)
	s.pipe(list(3, 5), 0, "add", "--account", "dairy", "-")
	s.sverka(0, "pause").prints("lane new of account dairy is paused", "lane recheck of account default is paused")
	s.sverka(0, "resume", "--account", "dairy").prints("lane new of account dairy is not paused")
	patient := s.env.Start(t, "", "run")
	s.awaitCount("current_codes WHERE status IS NOT NULL", 2)
	s.sverka(1, "run", "--patience", "1s").warns("account default: no progress", "`sverka resume --account default`")
	pgtest.Equal(t, "answered codes", s.count("current_codes WHERE status IS NOT NULL"), 2)
	s.sverka(0, "resume")
	patient.Exits(t, 0)

	pgtest.PassDays(t, s.pool, 1)
	s.sverka(0, "run", "recheck")
	s.sverka(0, "runs", "--json", "--account", "dairy").prints(`"account":"dairy"`, `"due":2,"checked":2`)
	s.sverka(0, "runs").prints("ACCOUNT", "default", "dairy")
	s.sverka(0, "runs", "--journal").prints("resume new, recheck for dairy")
}

func TestOursIsEveryAccountsTaxNumber(t *testing.T) {
	s := newGroup(t, simulator.Options{})
	code := simulator.FindItem(0, 0)
	owner := simulator.Truth(code, 0).OwnerINN
	s.with("ACCOUNTS_DEFAULT_INN", "7700000099", "TOKEN_INN", "", "ACCOUNTS_DAIRY_TOKEN_INN", "", "ACCOUNTS_DAIRY_INN", owner).
		pipe(code, 0, "check", "--owner", "ours", "-")
	alone := s.without("ACCOUNTS_").without("TOKEN_INN")
	alone.with("ACCOUNTS_DEFAULT_INN", "7700000099").pipe(code, 3, "check", "--owner", "ours", "-").prints("wrong_owner")
	alone.pipe(code, 2, "check", "--owner", "ours", "-").warns("accounts.default.inn")
}

func TestWithNoAccountsNobodyMeetsTheWord(t *testing.T) {
	s := newSite(t)
	s.registry.FailItems("701", func(code string) bool { return code == simulator.Code(1) })
	s.add(3)
	s.sverka(3, "run")
	pgtest.PassDays(t, s.pool, 1)
	for _, command := range []string{
		"run", "pause", "status", "doctor", "resume", "runs", "errors list", "feed read --consumer c", "show " + simulator.Code(0),
	} {
		for _, format := range []string{"--json=false", "--json"} {
			out := s.sverka(0, append(strings.Fields(command), format)...)
			pgtest.Lacks(t, strings.ToLower(out.stdout+out.stderr), "account")
		}
	}
}
