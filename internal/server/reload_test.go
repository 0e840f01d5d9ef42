//go:build unix

package server_test

import (
	"crypto/rand"
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

// reloading is a node whose settings are partly in a file.
type reloading struct {
	*node
	dir string
}

func newReloading(t *testing.T, settings string) reloading {
	t.Helper()
	r := reloading{newStoppedNode(t), t.TempDir()}
	delete(r.env, "API_REQUESTS_PER_SECOND")
	delete(r.env, "DISPATCHER_WORKERS")
	r.write(settings)
	return r
}

func (r reloading) write(settings string) {
	pgtest.Must(r, os.WriteFile(filepath.Join(r.dir, "config.yaml"), []byte(strings.ReplaceAll(settings, "DIR", r.dir)), 0o600))
}

func (r reloading) start() {
	r.process = r.env.Spawn(r.T, "", "serve", "--config", filepath.Join(r.dir, "config.yaml"))
	r.address = r.process.Says(r.T, "address=")
	r.process.Says(r.T, "owning buckets")
}

// reload returns once the node has logged one more line that has the text.
func (r reloading) reload(settings, logged string) {
	r.Helper()
	before := strings.Count(r.process.Err.String(), logged)
	r.write(settings)
	r.process.Signal(syscall.SIGHUP)
	pgtest.Await(r, "the node logs "+logged, func() bool { return strings.Count(r.process.Err.String(), logged) > before })
}

func (r reloading) awaitStatus(part string) {
	r.Helper()
	pgtest.Await(r, "the status has "+part, func() bool { return strings.Contains(r.call("GET /v1/status", "").body, part) })
}

func TestAReloadTakesUpATokenAndARateAndDropsNoBatch(t *testing.T) {
	r := newReloading(t, "token: {mode: static, value: an-expired-token}\nretry: {backoff: 1h}")
	delete(r.env, "RETRY_BACKOFF")
	r.start()
	r.call("POST /v1/codes", codes(0, 5)).is(200)
	r.awaitStatus(`"open":true`)
	const good = "token: {mode: static, value: simulator}\nretry: {backoff: 1h}\n"
	r.reload(good+"api: {requests_per_second: 33}", "settings reloaded")
	r.awaitStatus(`"processed":5`)
	r.awaitStatus(`"requests_per_second":33`)

	r.registry.SetFault(simulator.Hang)
	r.call("POST /v1/codes", codes(5, 10)).is(200)
	pgtest.Await(t, "a request is under way", func() bool {
		return len(r.registry.Lookups()[len(r.registry.Lookups())-1]) == 5 && r.registry.Stats().Codes == 6
	})
	r.awaitStatus(`"in_hand":5`)
	webhook := "webhooks: {erp: {url: 'http://127.0.0.1:1', secret: whsec_" + strings.Repeat("A", 32) + "}}"
	r.reload(good+"api: {headers: {X-Key: a-new-header}}\ndispatcher: {workers: 3}\n"+webhook, "settings reloaded")
	r.awaitStatus(`"needs_restart":["dispatcher.workers","webhooks.erp"]`)
	r.reload("token: {mode: static}", "were not reloaded")
	r.awaitStatus(`"reload_error":"token.value is not set`)
	r.call("GET /metrics", "").is(200, "sverka_config_last_reload_successful 0", "sverka_config_settings_needing_restart 2")
	pgtest.Contains(t, r.sverka("status"), "FAILED")

	r.registry.SetFault(simulator.NoFault)
	r.awaitStatus(`"processed":10`)
	pgtest.Equal(t, "codes that were answered, with the probe's", r.registry.Stats().Codes, 11)
	r.reload(good, "settings reloaded")
	r.call("GET /metrics", "").is(200, "sverka_config_last_reload_successful 1", "sverka_config_settings_needing_restart 0")
}

func TestAReloadTakesUpAWebhooksSecrets(t *testing.T) {
	var lastKey atomic.Pointer[string]
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		lastKey.Store(new(r.Header.Get("X-Key")))
	}))
	t.Cleanup(receiver.Close)
	settings := func(key string) string {
		return "webhooks: {erp: {url: '" + receiver.URL + "', secret: whsec_" + strings.Repeat("A",
			32) + ", headers: {X-Key: " + key + "}}}"
	}
	r := newReloading(t, settings("the-first-key"))
	r.start()
	r.reload(settings("the-second-key"), "settings reloaded")
	r.call("POST /v1/codes", codes(0, 1)).is(200)
	pgtest.Await(t, "an event is delivered", func() bool { return lastKey.Load() != nil })
	pgtest.Equal(t, "its header", *lastKey.Load(), "the-second-key")
}

func TestAReloadTakesUpACertificate(t *testing.T) {
	const settings = "http: {tls_cert_file: DIR/cert.pem, tls_key_file: DIR/key.pem}"
	r := newReloading(t, settings)
	issue := func(name string) {
		openssl := exec.CommandContext(t.Context(), "openssl", "req", "-x509", "-newkey",
			"ed25519", "-nodes", "-subj", "/CN="+name, "-keyout", "key.pem", "-out", "cert.pem")
		openssl.Dir = r.dir
		pgtest.Must(t, openssl.Run())
	}
	served := func() string {
		dialer := tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true}}
		conn, err := dialer.DialContext(t.Context(), "tcp", strings.TrimPrefix(r.address, "https://"))
		pgtest.Must(t, err)
		defer conn.Close()
		return conn.(*tls.Conn).ConnectionState().PeerCertificates[0].Subject.CommonName
	}
	issue("first")
	r.start()
	issue("second")
	pgtest.Equal(t, "before the reload", served(), "first")
	r.reload(settings, "settings reloaded")
	pgtest.Equal(t, "after it", served(), "second")
	pgtest.Must(t, os.WriteFile(filepath.Join(r.dir, "key.pem"), nil, 0o600))
	r.reload(settings, "were not reloaded")
	pgtest.Equal(t, "after a bad one", served(), "second")
}

func TestAReloadTakesUpTheDatabasesPassword(t *testing.T) {
	if pgtest.Citus != "" || pgtest.Pooled {
		t.Skip("the pooler and the cluster's workers have their own lists of users")
	}
	r := newReloading(t, "")
	role := "node_" + strings.ToLower(rand.Text())
	address, _ := url.Parse(r.env["DATABASE_URL"])
	delete(r.env, "DATABASE_URL")
	withPassword := func(password string) string {
		address.User = url.UserPassword(role, password)
		return "database: {url: '" + address.String() + "'}"
	}
	pgtest.Exec(t, r.pool, "CREATE ROLE "+role+" LOGIN SUPERUSER PASSWORD 'the-first-password'")
	r.write(withPassword("the-first-password"))
	r.start()
	r.description() // It cannot be read while the database is out of reach.
	r.reload(withPassword("a-wrong-password"), "were not reloaded")
	pgtest.Exec(t, r.pool, "ALTER ROLE "+role+" PASSWORD 'the-second-password'")
	r.reload(withPassword("the-second-password"), "settings reloaded")
	pgtest.Exec(t, r.pool, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = $1", role)
	r.awaitStatus(`"serving":true`)
	if log := r.process.Err.String(); strings.Contains(log, "-password") || strings.Contains(log, "need a restart") {
		t.Error(log)
	}
}
