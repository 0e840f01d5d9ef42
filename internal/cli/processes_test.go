//go:build unix

package cli_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestTwoProcessesSendNoCodeTwiceAndSignInOnce(t *testing.T) {
	s := newSite(t).with("DISPATCHER_WORKERS", "10", "DISPATCHER_BATCH_SIZE", "10")
	s.add(400)
	// No reply comes until more batches are out than one process has workers.
	both := make(chan struct{})
	s.registry.Intercept(func(http.ResponseWriter, *http.Request, []string) bool {
		<-both
		return false
	})
	one := s.env.Spawn(t, "", "run")
	other := s.env.Spawn(t, "", "run")
	pgtest.Await(t, "twenty workers are busy", func() bool { return len(s.registry.Lookups()) == 20 })
	close(both)
	one.Exits(t, 0)
	other.Exits(t, 0)

	sent := slices.Concat(s.registry.Lookups()...)
	pgtest.Equal(t, "codes sent", len(sent), 400)
	pgtest.Equal(t, "codes checked", s.count("current_codes WHERE status IS NOT NULL"), 400)
	pgtest.Equal(t, "sign-ins", s.registry.Stats().SignIns, 1)
	pgtest.Audit(t, s.pool)
}

func TestAKilledAddCanBeRunAgain(t *testing.T) {
	s := newSite(t)
	// The last bucket is held, so the kill finds some transactions done and one open.
	// Its codes come last, because a slow machine may write the first few lines in one transaction.
	inBucket := cis.ByBucket(apitest.Codes(0, 30_000))
	codes := file(t, "codes.txt", strings.Join(slices.Concat(inBucket[:]...), "\n"))
	held, err := s.pool.Begin(t.Context())
	pgtest.Must(t, err)
	defer func() { _ = held.Rollback(t.Context()) }()
	_, err = held.Exec(t.Context(), "SELECT FROM sverka.buckets WHERE bucket = 255 FOR UPDATE")
	pgtest.Must(t, err)
	first := s.env.Spawn(t, "", "add", codes)
	pgtest.Await(t, "some are in", func() bool { return s.count("codes") > 0 })
	first.Signal(syscall.SIGKILL)
	first.Exits(t, -1)
	pgtest.Must(t, held.Rollback(t.Context()))

	s.sverka(0, "add", "--json", codes).prints(`"read":30000`)
	pgtest.Equal(t, "codes", s.count("code_history"), 30_000)
	pgtest.Audit(t, s.pool)
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	pgtest.Must(t, err)
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	pgtest.Must(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	pgtest.Must(t, err)
	return resp.StatusCode, string(text)
}

func TestServeWorksUntilItIsStopped(t *testing.T) {
	s := newSite(t).with("RECHECK_SCHEDULE", "@daily")
	node := s.env.Spawn(t, "", "serve")
	address := node.Says(t, "address=")
	for _, probe := range []string{"/healthz", "/readyz"} {
		status, _ := get(t, address+probe)
		pgtest.Equal(t, probe, status, http.StatusOK)
	}

	s.add(100)
	pgtest.Await(t, "new codes are checked", func() bool { return s.count("current_codes WHERE status IS NOT NULL") == 100 })
	node.Signal(syscall.SIGTERM)
	node.Exits(t, 0)

	pgtest.PassDays(t, s.pool, 1) // Under a working node, codes could fall due between two runs.
	pgtest.Backdate(t, s.pool, 1, "runs", "scheduled_for", "day")
	node = s.env.Spawn(t, "", "serve")
	pgtest.Await(t, "the daily run is done", func() bool { return s.count("runs WHERE complete AND checked = 100") == 1 })

	node.Signal(syscall.SIGTERM)
	node.Exits(t, 0)
	pgtest.Audit(t, s.pool)
}

func TestASecondSignalExitsAtOnce(t *testing.T) {
	s := newSite(t).with("DISPATCHER_GRACE", "1h")
	s.add(10)
	s.registry.SetFault(simulator.Hang)
	node := s.env.Spawn(t, "", "serve")
	pgtest.Await(t, "a batch is claimed", func() bool { return len(s.registry.Lookups()) == 1 })
	node.Signal(syscall.SIGTERM)
	node.Says(t, "stopping")
	node.Signal(syscall.SIGTERM)
	node.Exits(t, 1)
}

func TestTheSimulatorServesAsItSays(t *testing.T) {
	s := newSite(t)
	registry := s.env.Spawn(t, "", "simulate", "--listen", "127.0.0.1:0")
	s.add(10)
	s.with("API_URL", registry.Says(t, "SVERKA_API_URL=")).sverka(0, "run", "--json").prints(`"checked":10`)
	registry.Signal(syscall.SIGINT)
	registry.Exits(t, 0)
}

func TestTheEmbeddedDatabase(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data")
	s := &site{T: t, env: clitest.Env{"DATABASE_DIR": dir}}
	for _, args := range [][]string{{"show", simulator.Code(1)}, {"runs"}, {"pause"}, {"errors", "list"}, {"run", "--dry-run"}} {
		s.sverka(2, args...).warns("no embedded database", "--config")
	}
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("a command that only reads made the folder")
	}

	// The simulated history goes nowhere near the real database.
	s = s.with("DATABASE_URL", "postgres://127.0.0.1:1/real")
	pgtest.Must(t, pgtest.Embedded(t, filepath.Join(dir, "simulated")).Close())
	s.pipe(list(0, 10), 0, "--simulate", "add", "-").warns("using the embedded database")
	s.sverka(0, "run", "--simulate", "--json").prints(`"first_seen":10`)
	s.sverka(0, "show", "--simulate", simulator.Code(1)).prints("first answer")
	s.with("DATABASE_URL", "").sverka(2, "show", simulator.Code(1))
	running, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*", "postmaster.pid"))
	pgtest.Equal(t, "servers left running", len(running), 0)
}

func TestTheDemosSampleIsAnIncomingDelivery(t *testing.T) {
	pgtest.Slow(t)
	t.Parallel()
	demo := clitest.Env{"TMPDIR": t.TempDir(), "HTTP_LISTEN": "127.0.0.1:0"}.Spawn(t, "", "demo", "--codes", "500", "--serve")
	url := demo.Says(t, "address=") + "/v1/checks?wait=60s"
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(simulator.Delivery()))
	pgtest.Must(t, err)
	request.Header.Set("Content-Type", "application/octet-stream")
	request.Close = true
	reply, err := http.DefaultClient.Do(request)
	pgtest.Must(t, err)
	defer reply.Body.Close()
	result, err := io.ReadAll(reply.Body)
	pgtest.Must(t, err)
	pgtest.Contains(t, string(result), `"state":"done"`, `"verdict":"bad"`)
	pgtest.Lacks(t, string(result), "outgoing", "not_in_place", "other_buyer")
	demo.Signal(syscall.SIGINT)
	demo.Exits(t, 0)
}

func TestTheDemoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	temp := t.TempDir()
	s := &site{T: t, env: clitest.Env{"TMPDIR": temp, "DATABASE_URL": "postgres://127.0.0.1:1/real"}}
	s.sverka(0, "demo", "--codes", "2000").prints("2,000 first seen", "Day 3:", "changed", "status: ", "ALARM", "Try next")

	// It cannot finish so many codes before the signal comes.
	interrupted := s.env.Spawn(t, "", "demo", "--codes", "100000000")
	pgtest.Await(t, "its database runs", func() bool {
		running, _ := filepath.Glob(filepath.Join(temp, "*", "postgres", "data", "postmaster.pid"))
		return len(running) > 0
	})
	interrupted.Signal(syscall.SIGINT)
	interrupted.Exits(t, 1)
	pgtest.Equal(t, "its last words", strings.TrimSpace(interrupted.Err.String()), "sverka: interrupted")

	left, _ := os.ReadDir(temp)
	pgtest.Equal(t, "files left", len(left), 0)
}
