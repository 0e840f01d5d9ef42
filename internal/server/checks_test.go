package server_test

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/check"
	"sverka/internal/server"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

const expireLeases = `
	UPDATE sverka.checks SET driven_until = now();
	UPDATE sverka.batches SET expires_at = now();
	UPDATE sverka.nodes SET expires_at = now();
	UPDATE sverka.leader SET lease = '0'`

func TestACheckSurvivesARestart(t *testing.T) {
	n := newStoppedNode(t)
	n.env = n.env.With("DISPATCHER_LEASE", "2s")
	n.process = n.env.Spawn(t, "", "serve") // Only a real process can be killed.
	n.address = n.process.Says(t, "address=")
	n.registry.SetFault(simulator.Hang)
	started := n.call("POST /v1/checks", codes(0, 1500, `"owner": "7700000001"`, `"max_age": "1h"`, `"ref": "УПД 7"`)).
		is(202, `"state":"running"`)
	path := "GET " + started.header.Get("Location")
	n.call(path+"?wait=10ms", "").is(200, `"state":"running"`, "УПД 7")
	n.call(path+"/items", "").is(409, "still running")

	n.process.Signal(os.Kill)
	n.process.Exits(t, -1)
	// The leases of the killed process end now, so that the test need not wait for them.
	pgtest.Exec(t, n.pool, expireLeases)
	n.registry.SetFault(simulator.NoFault)
	n.start()
	n.call(path+"?wait=50s", "").is(200, `"state":"done"`, `"lines":1500`, `"unknown":0`)

	var got []string
	for page := (fields{Next: "0"}); page.Next != ""; {
		page = n.call(path+"/items?next="+page.Next, "").is(200).fields()
		for _, item := range page.Items {
			got = append(got, item.CIS)
		}
	}
	pgtest.Equal(t, "the lines", strings.Join(got, " "), strings.Join(apitest.Codes(0, 1500), " "))
	n.call(path+"/items?next=2", "").is(422)

	pgtest.Must(t, check.DeleteExpired(t.Context(), n.pool, time.Hour))
	n.call(path, "").is(200)
	pgtest.Must(t, check.DeleteExpired(t.Context(), n.pool, 0))
	n.call(path, "").is(404, "check.retention")
	pgtest.Equal(t, "pages left", pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.check_pages"), 0)
}

func TestIdempotencyKeys(t *testing.T) {
	n := newNode(t)
	ids := make([]string, 8)
	var clients sync.WaitGroup
	for i := range ids {
		clients.Go(func() { ids[i] = n.call("POST /v1/checks", codes(0, 3), "Idempotency-Key", "a").is(202).fields().ID })
	}
	clients.Wait()
	pgtest.Equal(t, "checks for one key", len(slices.Compact(ids)), 1)
	n.call("POST /v1/checks", codes(0, 4), "Idempotency-Key", "a").is(422, "Idempotency-Key")
	n.call("POST /v1/checks", codes(0, 3, `"owner": "7700000001"`), "Idempotency-Key", "a").is(422)
	pgtest.Equal(t, "another key has the same check", n.call("POST /v1/checks", codes(0, 3), "Idempotency-Key", "b").
		is(202).fields().ID == ids[0], false)
	pgtest.Equal(t, "checks stored", pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.checks"), 2)
}

func TestACheckPassesABacklogThatRefusesIntake(t *testing.T) {
	n := newNode(t, "HTTP_MAX_BACKLOG", "100", "DISPATCHER_WORKERS", "1", "DISPATCHER_BATCH_SIZE", "50")
	// The one ordinary worker is stuck on the first batch, which holds the checked code too.
	n.registry.Intercept(func(_ http.ResponseWriter, r *http.Request, codes []string) bool {
		if len(codes) == 50 {
			<-r.Context().Done()
		}
		return len(codes) == 50
	})
	n.call("POST /v1/codes", codes(0, 200)).is(200)
	pgtest.Await(t, "the worker is stuck", func() bool { return len(n.registry.Lookups()) == 1 })
	pgtest.Equal(t, "Retry-After", n.call("POST /v1/codes", codes(200, 201)).
		is(429, "http.max_backlog").header.Get("Retry-After"), "30")
	n.call("PUT /v1/stock?place=Shop", codes(200, 201)).is(429, "http.max_backlog")
	n.call("PUT /v1/stock?place=Shop&dry_run=true", codes(200, 201)).is(200, `"added":1`) // It queues nothing.
	n.call("POST /v1/stock/remove", codes(200, 201)).is(200, `"absent":1`)
	n.call("GET /metrics", "").is(200, "sverka_intake_refusals_total 2")
	n.call("POST /v1/codes", codes(200, 201, `"priority": 255`)).is(200, `"added":1`)
	n.call("POST /v1/checks?wait=50s", n.registry.Lookups()[0][0], "Content-Type", "text/plain").
		is(202, `"state":"done"`, `"unknown":0`)
}

func TestLimitsOfARequest(t *testing.T) {
	n := newNode(t, "HTTP_MAX_WAITING", "1")
	for _, path := range []string{"POST /v1/codes", "POST /v1/checks"} {
		n.call(path, `{"codes": [`+strings.Repeat(`"a",`, 100_000)+`"a"]}`).is(413, "100,000")
		n.call(path, strings.Repeat(simulator.Code(0)+"\n", 100_001), "Content-Type", "text/plain").is(413, "100,000")
		n.call(path, strings.Repeat(" ", 16<<20+1), "Expect", "100-continue").is(413, "16 MiB")
	}
	pgtest.Equal(t, "what was stored",
		pgtest.Value[int](t, n.pool, "SELECT (SELECT count(*) FROM sverka.codes) + count(*) FROM sverka.checks"), 0)

	var waiter sync.WaitGroup
	waiter.Go(func() { n.call("GET /v1/changes?consumer=a&wait=50s", "").is(200, "first_seen") })
	pgtest.Await(t, "a request waits", func() bool {
		return strings.Contains(n.call("GET /metrics", "").body, "sverka_http_waiting_requests 1")
	})
	n.call("GET /v1/changes?consumer=b&wait=1s", "").is(429, "http.max_waiting")
	n.call("POST /v1/checks", codes(0, 1)).is(202)
	waiter.Wait()
}

func TestUploadsAndReports(t *testing.T) {
	n := newNode(t)
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, content := range map[string]string{"upd.xml": string(apitest.SmallDelivery()), "upd.pdf": "%PDF-1.4"} {
		member, _ := w.Create(name)
		_, _ = io.WriteString(member, content)
	}
	pgtest.Must(t, w.Close())
	upload := func(what, file string) response {
		return n.call(what, file, "Content-Type", "application/octet-stream")
	}

	upload("POST /v1/codes", archive.String()).is(200, `"added":11`, "skipped upd.pdf")
	upload("POST /v1/checks", "%PDF-1.4").is(422, "ask the sender")
	path := "GET " + upload("POST /v1/checks?wait=50s&name=a.zip", archive.String()).
		is(202, `"lines":31`, `"delivery":true`, "skipped a.zip/upd.pdf").header.Get("Location")
	n.call(path+"/goods", "").is(200, `"file":"a.zip/upd.xml"`, `"found":20`, `"by_quantity":true`)
	pgtest.Equal(t, "lines", len(n.call(path+"/items", "").is(200).fields().Items), 31)
	pgtest.Equal(t, "bad lines", len(n.call(path+"/items?verdict=bad", "").is(200).fields().Items), 3)
	n.call(path+"/report?format=csv&lang=ru", "").is(200, "Не принимать;Выбыл из оборота", ";Особое состояние\r\n")
	n.call(path+"/report", "").is(200, "xl/workbook.xml")
	n.call("GET /v1/report?format=csv&day=2026-01-01", "").is(200, "What happened;Code", ";Special state\r\n")
	n.call("GET /v1/report?day=yesterday", "").is(422)
}

func TestTheOptionsOfACheck(t *testing.T) {
	n := newNode(t)
	const start = "POST /v1/checks?wait=50s"
	code := simulator.FindItem(0, 0)
	withOwner := func(owner string) string { return fmt.Sprintf(`{"codes": [%q], "owner": %s}`, code, owner) }
	n.call(start+"&no_track=true&owner=7700000009&owner=7700000001", code, "Content-Type", "text/plain").
		is(202, `"verdict":"ok"`)
	pgtest.Equal(t, "forgotten codes",
		pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.current_codes WHERE forgotten"), 1)
	n.call(start, withOwner(`["7700000009", "7700000001"]`)).is(202, `"verdict":"ok"`)
	n.call(start, withOwner(`"7700000009"`)).is(202, `"verdict":"bad"`)
	n.call(start, withOwner(`["7700000001", "770000000"]`)).is(422, "770000000")
	n.call(start, withOwner(`7700000001`)).is(422, "owner")

	box := simulator.Find(0, func(s simulator.State) bool { return s.Inside == simulator.Sold && s.Story == 0 && len(s.Child) == 20 }).Code
	n.call(start, box, "Content-Type", "text/plain").is(202, `"lines":1,`, `"verdict":"bad"`)
	n.call(start+"&open_boxes=true", box, "Content-Type", "text/plain").is(202, `"lines":21,`)

	n.call("GET /v1/reasons?lang=ru", "").is(200, `"reason":"retired"`, "Выбыл из оборота", `"advice":"`)
}

func TestRepliesSayWhenTheRegistryIsSimulated(t *testing.T) {
	n := newNode(t)
	pgtest.Equal(t, "the header with a registry", n.call("GET /v1/status", "").header.Get("Sverka-Simulated"), "")
	opts := server.Options{Pool: n.pool, Metrics: prometheus.NewRegistry(), Simulated: true}
	simulated := httptest.NewServer(server.New(t.Context(), opts))
	defer simulated.Close()
	n.address = simulated.URL
	pgtest.Equal(t, "the header with Simulated", n.call("GET /v1/reasons", "").header.Get("Sverka-Simulated"), "every answer is made up")
}

func TestServeWithTheBuiltInSimulator(t *testing.T) {
	pgtest.Slow(t)
	n := newStoppedNode(t)
	n.env = n.env.With("DATABASE_DIR", t.TempDir(), "API_URL", "")
	simulating := n.env.Start(t, "", "--simulate", "serve")
	n.address = simulating.Says(t, "address=")
	reply := n.call("POST /v1/checks?wait=50s", codes(0, 1)).is(202, `"simulated":true`)
	pgtest.Equal(t, "the header with the simulator", reply.header.Get("Sverka-Simulated"), "every answer is made up")
	simulating.Signal(os.Interrupt) // If it were killed, its embedded database would stay running.
	simulating.Exits(t, 0)
}
