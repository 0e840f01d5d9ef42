package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sverka/internal/simulator"
	"sverka/internal/status/doctor"
	"sverka/internal/testkit/pgtest"
)

func (s *site) awaitStatus(text string) (screen output) {
	s.Helper()
	pgtest.Await(s, "the status says "+text, func() bool {
		screen = s.sverka(0, "status")
		return strings.Contains(screen.stdout, text)
	})
	return screen
}

func TestStatusFollowsADailyRun(t *testing.T) {
	s := newSite(t)
	s.add(1000)
	s.sverka(0, "status").prints("no node is alive", "new: 1,000 codes, the oldest due for", "none held")
	s.sverka(0, "run")
	pgtest.PassDays(t, s.pool, 1)

	// At this pace the run outlasts both its window and the test.
	s = s.with("RECHECK_SCHEDULE", "@every 1s", "RECHECK_WINDOW", "1m", "API_REQUESTS_PER_SECOND", "5", "DISPATCHER_BATCH_SIZE", "1")
	s.env.Start(t, "", "serve")
	s.awaitStatus("  ETA ")
	s.awaitStatus("Limited by  quota").prints("of 1,000 checked", "AFTER the end of its window", "(serve), 2 workers")

	s.sverka(0, "pause", "recheck", "--reason", "stock\x1b[2Jtaking")
	s.sverka(0, "status").prints("standing still", "Limited by  pause", "stock\ufffd[2Jtaking")
	s.registry.SetFault(simulator.Outage)
	s.sverka(0, "resume")
	s.awaitStatus("Limited by  breaker").prints("down since", "503")
	s.sverka(0, "status", "--json").prints(`"due":1000`, `"processed":`, `"expires_at":"`)
}

// doctor expects the exit code, and findings such as "token failed".
func (s *site) doctor(code int, want ...string) output {
	s.Helper()
	out := s.sverka(code, "doctor", "--json")
	var found strings.Builder
	for line := range strings.Lines(out.stdout) {
		var f doctor.Finding
		pgtest.Must(s, json.Unmarshal([]byte(line), &f))
		if (f.Result == doctor.Failed || f.Result == doctor.Warn) && f.Fix == "" {
			s.Errorf("no fix in %s", line)
		}
		fmt.Fprintf(&found, "%s %s: %s\n", f.Part, f.Result, f.Detail)
	}
	pgtest.Contains(s, found.String(), want...)
	pgtest.Lacks(s, out.stdout+out.stderr, "s3cret")
	return out
}

func TestDoctorPassesASoundSetUpAndChangesNothing(t *testing.T) {
	s := newSite(t)
	s.doctor(0, "settings ok", "database ok", "schema ok", "sign_command ok", "token ok", "lookup ok",
		"clock ok: agrees with the registry's")
	pgtest.Equal(t, "rows written", s.count("codes")+s.count("token WHERE value IS NOT NULL")+s.count("registry WHERE host IS NOT NULL"), 0)

	s.add(10)
	s.env.Start(t, "", "serve")
	pgtest.Await(t, "the codes are checked", func() bool { return s.count("current_codes WHERE status IS NOT NULL") == 10 })
	s.sverka(0, "doctor").prints("the nodes' token", "answered for known codes")
	pgtest.Equal(t, "sign-ins, the first doctor's and the node's", s.registry.Stats().SignIns, 2)
}

func TestDoctorFindsFaultsOfTheSettingsAndTheDatabase(t *testing.T) {
	s := newSite(t)
	s.with("API_TIMEOUT", "soon").doctor(3, "settings failed", "api.timeout", "database skipped")
	s.with("API_URL", "").sverka(3, "doctor").prints("api.url is not set", "Fix: ")
	s.with("API_REQUESTS_PER_SECOND", "60").doctor(0, "settings warn")
	s.with("DATABASE_URL", "::s3cret").doctor(3, "database failed", "schema skipped", "lookup ok")
	s.with("DATABASE_POOL_SIZE", "1000").doctor(0, "tuning warn: sverka may open 1004 connections")

	empty := pgtest.EmptyURL(t)
	s.with("DATABASE_URL", empty).doctor(3, "database ok", "schema failed").prints("sverka migrate")
	pgtest.Equal(t, "migrated", pgtest.Value[bool](t, pgtest.Connect(t, empty), "SELECT to_regnamespace('sverka') IS NOT NULL"), false)

	dir := t.TempDir()
	s.with("DATABASE_URL", "", "DATABASE_DIR", dir).doctor(0, "database skipped", "lookup ok")
	made, _ := filepath.Glob(filepath.Join(dir, "*"))
	pgtest.Equal(t, "files of an embedded database", len(made), 0)

	readOnly := pgtest.URL(t)
	pgtest.AlterDatabase(t, readOnly, "SET default_transaction_read_only = on")
	s.with("DATABASE_URL", readOnly).doctor(3, "database failed: it takes no writes", "lookup ok")
}

func TestDoctorFindsFaultsOnTheWayToTheRegistry(t *testing.T) {
	s := newSite(t)
	s.with("TOKEN_SIGN_COMMAND", "false").doctor(3, "sign_command failed", "token skipped", "lookup skipped")
	s.with("API_URL", s.registry.URL+"/wrong").doctor(3, "sign_command ok", "token failed")
	s.with("TOKEN_MODE", "static", "TOKEN_VALUE", "s3cret").doctor(3, "lookup failed", "token.value")

	early := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Date", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
		s.registry.ServeHTTP(w, r)
	}))
	defer early.Close()
	s.with("API_URL", early.URL+simulator.BasePath).doctor(3, "lookup ok", "clock failed", "behind the registry's")

	s.add(10)
	s.sverka(0, "run")
	s.registry.SetFault(simulator.AllUnknown)
	s.doctor(0, "lookup warn").prints("api.product_group")
	s.registry.SetFault(simulator.Forbidden)
	s.doctor(3, "token ok", "lookup failed", "403")
	s.registry.SetFault(simulator.NoFault)
	pgtest.Exec(t, s.pool, "UPDATE sverka.registry SET host = 'sandbox.example'")
	s.doctor(3, "settings failed", "sandbox.example")
}
