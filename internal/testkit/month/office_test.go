package month_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// commandTime is how far the clock moves for each command. It is longer than pgtest.Patience,
// so each time that sverka stores belongs to one command, however slow the machine is.
const commandTime = 5 * time.Minute

// The exit codes of a command.
const (
	allWell  = 0
	findings = 3
)

// An office runs sverka's commands, at the time of the story.
type office struct {
	t        *testing.T
	env      clitest.Env
	pool     *pgxpool.Pool
	folder   string
	now      time.Time
	commands int
}

func newOffice(t *testing.T, registryURL string) *office {
	t.Helper()
	url := urlWithClock(t)
	env := clitest.Env{"DATABASE_URL": url, "API_URL": registryURL, "API_REQUESTS_PER_SECOND": "50", "DISPATCHER_WORKERS": "1"}
	for _, c := range []*company{trade, retail} {
		prefix := "ACCOUNTS_" + strings.ToUpper(c.account)
		env = env.With(prefix+"_INN", c.inn, prefix+"_TOKEN_MODE", "static", prefix+"_TOKEN_VALUE", "token-of-"+c.account)
	}
	o := &office{t: t, env: env, pool: pgtest.Connect(t, url), folder: t.TempDir(), now: firstDay.Add(morning)}
	o.sverka(allWell, "migrate")
	return o
}

func (o *office) waitUntil(at time.Time) {
	if at.After(o.now) {
		o.now = at
	}
}

// sverka runs a command, which must exit with the code, and returns its output.
func (o *office) sverka(exitCode int, args ...string) string {
	o.t.Helper()
	o.now = o.now.Add(commandTime)
	o.commands++
	setClock(o.t, o.pool, o.now)
	return o.env.StartOn(o.t, o.pool, "", args...).Exits(o.t, exitCode)
}

// file writes the lines to a file, and returns its path.
func (o *office) file(name string, lines ...string) string {
	o.t.Helper()
	path := filepath.Join(o.folder, name)
	pgtest.Must(o.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

// scans writes the goods as a scanner reads them: an item with its crypto tail, and a box with 00 before its number.
func (o *office) scans(goods ...*thing) string {
	var lines []string
	for _, t := range goods {
		if t.isBox {
			lines = append(lines, "00"+t.code)
		} else {
			lines = append(lines, t.code+"\x1d93dGVz")
		}
	}
	return o.file("scans.txt", lines...)
}
