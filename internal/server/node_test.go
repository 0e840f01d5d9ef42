package server_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// node is a running `serve` with a database and a registry of its own.
type node struct {
	*testing.T
	env      clitest.Env
	pool     *pgxpool.Pool
	registry *apitest.Registry
	process  *clitest.Process
	address  string
	client   *http.Client
}

// newNode starts a node. It is small, because each connection costs PostgreSQL more than most requests do.
func newNode(t *testing.T, settings ...string) *node {
	t.Helper()
	n := newStoppedNode(t)
	n.env = n.env.With("DATABASE_POOL_SIZE", "4").With(settings...)
	n.start()
	return n
}

// newStoppedNode returns a node whose `serve` is yet to start.
func newStoppedNode(t *testing.T) *node {
	t.Helper()
	t.Parallel()
	url := pgtest.URL(t)
	registry := apitest.New(t, simulator.Options{})
	return &node{
		T:        t,
		env:      clitest.Installed(url, registry.URL),
		pool:     pgtest.Connect(t, url),
		registry: registry,
		client:   &http.Client{Transport: &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}},
	}
}

func (n *node) start() {
	n.process = n.env.Start(n.T, "", "serve")
	n.address = n.process.Says(n.T, "address=")
}

func (n *node) stop() {
	n.process.Signal(os.Interrupt)
	n.process.Exits(n.T, 0)
}

// sverka runs a command that must succeed, and returns its output.
func (n *node) sverka(args ...string) string {
	n.Helper()
	return strings.TrimSpace(n.env.StartOn(n.T, n.pool, "", args...).Exits(n.T, 0))
}

// refusesCommand expects a command to exit with a usage error that has the text.
func (n *node) refusesCommand(text string, args ...string) {
	n.Helper()
	command := n.env.StartOn(n.T, n.pool, "", args...)
	command.Exits(n.T, 2)
	pgtest.Contains(n, command.Err.String(), text)
}

type response struct {
	*testing.T
	what   string
	status int
	header http.Header
	body   string
}

// call sends a request such as "GET /healthz", with pairs of headers. A body is JSON unless they say otherwise.
// Every reply of the API is validated against /openapi.json.
func (n *node) call(what, body string, headers ...string) response {
	n.Helper()
	method, path, _ := strings.Cut(what, " ")
	req, err := http.NewRequestWithContext(n.Context(), method, n.address+path, strings.NewReader(body))
	pgtest.Must(n, err)
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := n.client.Do(req)
	pgtest.Must(n, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	pgtest.Must(n, err)
	r := response{n.T, what, resp.StatusCode, resp.Header, string(text)}
	if strings.HasPrefix(path, "/v1/") {
		if err := n.description().validate(req, r); err != nil {
			n.Errorf("%s: the reply contradicts /openapi.json: %.2000v\n%.1000s", what, err, r.body)
		}
	}
	return r
}

// is expects the status, an error to be a problem, and the body to hold the parts.
func (r response) is(status int, parts ...string) response {
	r.Helper()
	if r.status != status {
		r.Fatalf("%s: got %d, want %d: %.500s", r.what, r.status, status, r.body)
	}
	if status >= 400 {
		pgtest.Equal(r, r.what+": its type", r.header.Get("Content-Type"), "application/problem+json")
	}
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.Errorf("%s: %q is not in %.1000s", r.what, part, r.body)
		}
	}
	return r
}

// fields are those of any reply that the tests go on with.
type fields struct {
	ID, State, Cursor, Next string
	Items, Events           []struct{ CIS, Verdict string }
}

func (r response) fields() (f fields) {
	r.Helper()
	r.decode(&f)
	return f
}

func (r response) decode(into any) {
	r.Helper()
	pgtest.Must(r, json.Unmarshal([]byte(r.body), into))
}

// codes returns a JSON body with made-up codes, and any more fields.
func codes(from, to int, more ...string) string {
	list, _ := json.Marshal(apitest.Codes(from, to))
	return `{` + strings.Join(append(more, `"codes": `+string(list)), ", ") + `}`
}
