package cli_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"

	"sverka/internal/cli"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// site is an installation: a database, a registry and the settings for both.
type site struct {
	*testing.T
	env      clitest.Env
	pool     *pgxpool.Pool
	registry *apitest.Registry
}

func newSite(t *testing.T) *site {
	t.Helper()
	return newSiteWith(t, simulator.Options{})
}

func newSiteWith(t *testing.T, opts simulator.Options) *site {
	t.Helper()
	t.Parallel()
	url := pgtest.URL(t)
	registry := apitest.New(t, opts)
	return &site{t, clitest.Installed(url, registry.URL), pgtest.Connect(t, url), registry}
}

// newBareSite returns a site for commands that use neither a database nor a registry.
func newBareSite(t *testing.T) *site {
	t.Helper()
	t.Parallel()
	return &site{T: t, env: clitest.Env{"DATABASE_DIR": t.TempDir(), "HTTP_LISTEN": "127.0.0.1:0"}}
}

// with returns the site with pairs of settings changed.
func (s site) with(pairs ...string) *site {
	s.env = s.env.With(pairs...)
	return &s
}

// at returns the site with another database.
func (s *site) at(url string) *site {
	other := s.with("DATABASE_URL", url)
	other.pool = pgtest.Connect(s, url)
	return other
}

type output struct {
	*testing.T
	stdout, stderr string
}

// pipe runs a command on the given standard input, and expects the exit code.
func (s *site) pipe(input string, code int, args ...string) output {
	s.Helper()
	p := s.env.StartOn(s.T, s.sharedPool(), input, args...)
	return output{s.T, p.Exits(s.T, code), p.Err.String()}
}

// sharedPool returns the test's pool for a command to use. It returns nil if the test has changed
// a setting of the database, and the command must then connect by itself.
func (s *site) sharedPool() *pgxpool.Pool {
	if s.pool == nil || s.pool.Config().ConnString() != s.env["DATABASE_URL"] {
		return nil
	}
	for name := range s.env {
		if strings.HasPrefix(name, "DATABASE_") && name != "DATABASE_URL" {
			return nil
		}
	}
	return s.pool
}

func (s *site) sverka(code int, args ...string) output {
	s.Helper()
	return s.pipe("", code, args...)
}

func (s *site) add(n int) {
	s.Helper()
	s.pipe(list(0, n), 0, "add", "-")
}

func (s *site) count(from string) int {
	s.Helper()
	return pgtest.Value[int](s, s.pool, "SELECT count(*) FROM sverka."+from)
}

func list(from, to int) string { return strings.Join(apitest.Codes(from, to), "\n") + "\n" }

func (o output) prints(parts ...string) output {
	o.Helper()
	pgtest.Contains(o, o.stdout, parts...)
	return o
}

func (o output) warns(parts ...string) output {
	o.Helper()
	pgtest.Contains(o, o.stderr, parts...)
	return o
}

func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	pgtest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestFromAListToAHistory(t *testing.T) {
	s := newSite(t)
	s = s.at(pgtest.EmptyURL(t))
	s.with("DATABASE_MIGRATE", "false").sverka(1, "run").warns("sverka migrate")
	s.sverka(0, "migrate", "--json").prints(`"from":0`)
	s.sverka(0, "run").warns("Nothing is due", "sverka add")

	codes := file(t, "codes.txt", s.sverka(0, "simulate", "codes", "300").stdout)
	s.sverka(0, "add", "--json", "--ref", "delivery 41", codes).prints(`{"read":300,"added":300,"known":0,"restored":0,"rejected":0}`)
	s.sverka(0, "add", codes).prints("0 added, 300 known")
	s.with("API_URL", "").sverka(0, "run", "--dry-run", "--json").prints(`"new":300`, `"requests":1`)
	s.sverka(0, "run", "--json").prints(`{"checked":300,"first_seen":300,"unchanged":0,"changed":0,"failed":0`)
	s.sverka(0, "run", "--json").prints(`"checked":0`).warns("Nothing is due", "300 codes checked recently", "--all")

	const day = 50
	n := 0
	for simulator.Truth(simulator.Code(n), 0).Status == simulator.Truth(simulator.Code(n), day).Status {
		n++
	}
	code := simulator.Code(n)
	before, after := simulator.Truth(code, 0).Status, simulator.Truth(code, day).Status
	s.registry.SetDay(day)
	s.sverka(0, "run", "recheck", "--all").prints("Checked 300 codes")
	s.sverka(0, "show", "]d2"+code+"\x1d93Zz01").prints(code, "status: "+before+" → "+after, "delivery 41")

	var shown struct {
		Status   string
		Versions []struct {
			FirstSeenAt string `json:"first_seen_at"`
		}
	}
	pgtest.Must(t, json.Unmarshal([]byte(s.sverka(0, "show", "--json", code).stdout), &shown))
	pgtest.Equal(t, "status", shown.Status, after)
	pgtest.Must(t, json.Unmarshal([]byte(s.sverka(0, "show", "--json", "--at", shown.Versions[0].FirstSeenAt, code).stdout), &shown))
	pgtest.Equal(t, "status then", shown.Status, before)
	s.sverka(0, "show", "--at", "01.01.2020", code).prints("no answer yet")
	s.sverka(1, "show", simulator.Code(999)).warns("not known here")

	s.pipe(list(290, 310), 0, "forget", "--json", "-").prints(`{"read":20,"forgotten":10,"skipped":10,"rejected":0}`)
	s.sverka(0, "run", "--all", "--json").prints(`"checked":290`)
	s.sverka(0, "add", codes).prints("300 known (10 brought back)")
	pgtest.Equal(t, "sign-ins", s.registry.Stats().SignIns, 1)
}

func TestBadLinesAreRejectedAndTheRestGoesIn(t *testing.T) {
	s := newSite(t)
	const tail = "RIgP/58waM+Dx3A5idNoDCDBwb2Dc4/dsdc6lC1MXlP="
	lines := simulator.Code(1) + "\x1d91EE10\x1d92" + tail + "\r\n\r\n1,46099E+17\r\n" +
		"0104609990000012215Фи3вУ7пР9оЛь\x1d91EE10\x1d92" + tail + "\r\n" + simulator.Code(1) + "\r\nTRANSPORT-0001-0002-0003\r\n"
	out := s.pipe(lines, 3, "add", "--json", "-").
		prints(`"read":5,"added":2,"known":1`, `"rejected":2`).
		warns("line 3: Excel turned", "line 4: Cyrillic", "A valid code looks like", "1 code of no known shape")
	pgtest.Lacks(t, out.stderr, tail[:10])
	pgtest.Equal(t, "codes", s.count("current_codes WHERE length(cis) <= 31"), 2)
}

func TestMistakesExitWithTwoAndTheFix(t *testing.T) {
	s := newSite(t)
	for words, args := range map[string][]string{
		"unknown command":      {"frobnicate"},
		"unknown flag":         {"run", "--fast"},
		"not a lane":           {"run", "old"},
		"standard input":       {"add"},
		"no such file":         {"add", "missing.txt"},
		"out of range":         {"add", "--priority", "256", "-"},
		"is not a time":        {"add", "--at", "tomorrow", "-"},
		"a valid code":         {"show", "4609990000012"},
		"not a number":         {"simulate", "codes", "many"},
		`"lists"`:              {"errors", "lists"},
		"api.ulr is not a":     {"run", "--config", file(t, "typo.yaml", "api: {ulr: x}")},
		"cannot read the sett": {"run", "--config", "missing.yaml"},
	} {
		s.sverka(2, args...).warns(words)
	}
	s.with("API_URL", "").sverka(2, "run").warns("api.url is not set", "--simulate")
	s.with("TOKEN_SIGN_COMMAND", "").sverka(2, "serve").warns("token.sign_command is not set")
	s.with("DISPATCHER_WORKERS", "ten").sverka(2, "run").warns("SVERKA_DISPATCHER_WORKERS: dispatcher.workers")
}

// withSubcommands returns the path of every command that has subcommands, from the given one down.
func withSubcommands(cmd *cobra.Command) (paths [][]string) {
	if cmd.HasSubCommands() {
		paths = append(paths, strings.Fields(cmd.CommandPath())[1:])
	}
	for _, sub := range cmd.Commands() {
		paths = append(paths, withSubcommands(sub)...)
	}
	return paths
}

func TestAMistypedSubcommandExitsWithTwo(t *testing.T) {
	s := newBareSite(t)
	for _, path := range withSubcommands(cli.Commands()) {
		mistyped := slices.Concat(path, []string{"lod"})
		s.sverka(2, mistyped...).warns(`unknown command "lod"`)
		s.sverka(2, append(mistyped, "--help")...).warns(`unknown command "lod"`)
		s.sverka(2, append([]string{"help"}, mistyped...)...).warns(`unknown command "lod"`)
		s.sverka(0, append([]string{"help"}, path...)...).prints("Usage:")
	}
}

func TestFailuresAreOneSentenceWithTheFix(t *testing.T) {
	s := newSite(t)
	s.add(10)
	for words, broken := range map[string]*site{
		"check database.url":      s.with("DATABASE_URL", "postgres://me:hush@127.0.0.1:1/db"),
		"token.sign_command fail": s.with("TOKEN_SIGN_COMMAND", "false"),
		"token.value":             s.with("TOKEN_MODE", "static", "TOKEN_VALUE", "hush"),
		"no True API at api.url":  s.with("API_URL", s.registry.URL+"/v2"),
	} {
		out := broken.sverka(1, "run").warns(words)
		pgtest.Equal(t, "lines in "+out.stderr, strings.Count(out.stderr, "\n"), 1)
		pgtest.Lacks(t, out.stderr, "hush")
	}
	pgtest.Equal(t, "codes untouched", s.count("versions WHERE record_status = 'NEW' AND attempts IS NULL"), 10)
}

func TestEveryTokenMode(t *testing.T) {
	s := newSite(t)
	s.add(10)
	gateway := strings.TrimSuffix(s.registry.URL, simulator.BasePath) + simulator.GatewayPath
	for _, mode := range []*site{
		s, s.with("TOKEN_MODE", "gateway", "TOKEN_URL", gateway),
		s.with("TOKEN_MODE", "static", "TOKEN_VALUE_FILE", file(t, "token", simulator.StaticToken+"\n")),
	} {
		s.registry.RevokeTokens()
		out := mode.with("LOG_FORMAT", "json", "LOG_LEVEL", "debug").sverka(0, "run", "--all", "--json").prints(`"checked":10`)
		for line := range strings.Lines(out.stderr) {
			if !json.Valid([]byte(line)) || strings.Contains(line, pgtest.Value[string](t, s.pool, "SELECT value FROM sverka.token")) {
				t.Errorf("logged %s", line)
			}
		}
	}
	pgtest.Equal(t, "sign-ins", s.registry.Stats().SignIns, 2)
}

func TestErrorsAreListedAndRetried(t *testing.T) {
	s := newSite(t)
	s.add(40)
	s.registry.Refuse(http.StatusUnprocessableEntity, func(code string) bool { return strings.Contains(list(3, 6), code) })
	s.sverka(3, "run", "--json").prints(`"checked":37`, `"failed":3`).warns("sverka errors list")
	s.sverka(0, "errors", "list").prints("hidden_by_owner  3", "refused by the test")
	s.sverka(0, "errors", "list", "--json").prints(`"cause":"hidden_by_owner","codes":3`, `"max_attempts":1`)
	s.sverka(0, "show", simulator.Code(3)).prints("ERROR, after 1 attempt: hidden_by_owner")
	listed := strings.Fields(s.sverka(0, "errors", "list", "--codes").stdout)

	s.registry.Intercept(nil)
	s.sverka(0, "errors", "retry", "--json", "--cause", "timeout").prints(`{"retried":0}`)
	s.pipe(listed[0], 0, "errors", "retry", "-").prints("Put 1 code back")
	s.sverka(0, "errors", "retry").prints("Put 2 codes back")
	s.sverka(0, "run", "--json").prints(`"first_seen":3`)
	pgtest.Audit(t, s.pool)
}

func TestPausesAndRunsAreOnRecord(t *testing.T) {
	s := newSite(t)
	s.add(200)
	s.sverka(0, "pause", "--reason", "stocktaking").prints("lane new is paused by", "lane recheck is paused by")
	s.sverka(1, "run", "--patience", "1ms").warns("stocktaking", "sverka resume")
	s.sverka(0, "resume", "--json").prints(`{"pauses":[]}`)
	s.sverka(0, "run")

	pgtest.PassDays(t, s.pool, 1)
	s.with("API_PRODUCT_GROUP", "furs").sverka(1, "run").warns("came back NOT_FOUND", "--accept-not-found")
	s.sverka(0, "resume", "recheck", "--reason", "wrong group")
	s.sverka(0, "run")
	s.sverka(0, "runs").prints("200  200", "met")
	s.sverka(0, "runs", "--json").prints(`"due":200,"checked":200,"changed":0`, `"met_window":true`)
	s.sverka(0, "runs", "--journal").prints("pause new, recheck   stocktaking", "came back NOT_FOUND",
		"resume recheck       wrong group")
}

func TestAnotherHostMustBeAccepted(t *testing.T) {
	s := newSite(t)
	s.add(1)
	s.sverka(0, "run")
	pgtest.Exec(t, s.pool, "UPDATE sverka.registry SET host = 'sandbox.example'")
	for _, args := range [][]string{{"run", "--all"}, {"serve"}, {"balance", "pull"}} {
		s.with("ACCOUNTS_DEFAULT_INN", simulator.Owner, "ACCOUNTS_DEFAULT_PRODUCT_GROUPS", "lp").sverka(2, args...).
			warns("comes from sandbox.example", "--accept-api-host")
	}
	s.sverka(0, "migrate", "--accept-api-host")
	s.sverka(0, "run", "--all")
	pgtest.Equal(t, "the old host's token is dropped", s.registry.Stats().SignIns, 2)
}

func TestHelpAndVersion(t *testing.T) {
	s := newBareSite(t)
	s.sverka(0, "version", "--json").prints(`"version":`)
	s.sverka(0, "completion", "bash").prints("__start_sverka")
	_, commands, _ := strings.Cut(s.sverka(0, "--help").stdout, "Everyday work:\n")
	commands, _, _ = strings.Cut(commands, "Flags:")
	var names []string
	for _, line := range regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(commands, -1) {
		names = append(names, line[1])
		if line[1] != "help" && line[1] != "completion" {
			s.sverka(0, line[1], "--help").prints("Examples:")
		}
	}
	pgtest.Equal(t, "the commands, the everyday ones first", strings.Join(names, " "),
		"demo check receive ship add run show report forget stock reconcile balance "+
			"serve doctor status runs errors pause resume key feed find index import export purge migrate simulate version help completion")
}
