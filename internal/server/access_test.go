package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/server"
	"sverka/internal/testkit/pgtest"
)

var scopes = []string{"read", "write", "admin"}

// scopeOf has every route of the API.
var scopeOf = map[string]string{
	"GET /v1/codes": "read", "POST /v1/codes": "write", "GET /v1/find": "read",
	"POST /v1/codes/lookup": "read", "POST /v1/codes/forget": "write",
	"POST /v1/checks": "write", "GET /v1/checks/{id}": "read", "GET /v1/checks/{id}/items": "read",
	"GET /v1/checks/{id}/goods": "read", "GET /v1/checks/{id}/report": "read", "GET /v1/report": "read",
	"GET /v1/checks": "read", "GET /v1/checks/{id}/reasons": "read", "GET /v1/checks/{id}/scans": "read",
	"POST /v1/checks/{id}/scans": "write", "POST /v1/checks/{id}/scans/undo": "write", "POST /v1/checks/{id}/stock": "write",
	"POST /v1/checks/{id}/scans/aside": "write", "GET /v1/checks/{id}/others": "read",
	"POST /v1/checks/{id}/again": "write", "POST /v1/stock/report": "write",
	"GET /v1/changes": "read", "POST /v1/changes/ack": "write",
	"GET /v1/status": "read", "GET /v1/runs": "read", "GET /v1/errors": "read", "GET /v1/accounts": "read",
	"GET /v1/stock": "read", "PUT /v1/stock": "write", "POST /v1/stock/add": "write", "POST /v1/stock/remove": "write",
	"GET /v1/discrepancies": "read", "GET /v1/discrepancies/report": "read", "POST /v1/discrepancies/accept": "write",
	"POST /v1/checks/{id}/ship": "write", "POST /v1/discrepancies/reopen": "write",
	"GET /v1/documents": "read", "GET /v1/discrepancies/days": "read",
	"GET /v1/reasons": "read", "POST /v1/errors/retry": "admin", "POST /v1/pause": "admin", "POST /v1/resume": "admin",
}

func TestEveryRouteIsDescribedAndKeepsToItsScope(t *testing.T) {
	n := newNode(t)
	keys := map[string]string{}
	for _, scope := range scopes {
		keys[scope] = n.sverka("key", "add", scope+"r", "--scope", scope)
	}
	var description struct {
		Paths map[string]map[string]struct{ RequestBody json.RawMessage }
	}
	pgtest.Must(t, json.Unmarshal([]byte(n.call("GET /openapi.json", "").is(200, `"max_age"`, `"text/plain"`).body),
		&description))
	routes := 0
	for path, methods := range description.Paths {
		for method, operation := range methods {
			routes++
			route := strings.ToUpper(method) + " " + path
			pgtest.Equal(t, route+" describes a body", operation.RequestBody != nil, method != "get")
			n.call(route, "").is(401)
			n.call(route, "", "Authorization", "Bearer sverka_wrong").is(401)
			for rank, scope := range scopes {
				status := n.call(route, "", "Authorization", "Bearer "+keys[scope]).status
				if allowed := rank >= slices.Index(scopes,
					scopeOf[route]); allowed == (status == 403) || status == 401 || status >= 500 {
					t.Errorf("%s with a %s key: %d", route, scope, status)
				}
			}
		}
	}
	pgtest.Equal(t, "routes described", routes, len(scopeOf))

	// With a key, where a request comes from does not matter.
	n.call("GET /v1/runs", "", "Authorization", "Bearer "+keys["read"], "Host", "sverka.example.com").is(200)
	for _, scope := range scopes {
		stored := pgtest.Value[string](t, n.pool, "SELECT string_agg(k::text, '') FROM sverka.api_keys k")
		pgtest.Lacks(t, stored+n.sverka("key", "list")+n.process.Err.String(), keys[scope])
		n.sverka("key", "revoke", scope+"r")
		n.call("GET /v1/runs", "", "Authorization", "Bearer "+keys[scope]).is(401)
	}
	n.call("GET /v1/runs", "").is(401) // Revoking the last key does not open the API.
	n.call("GET /metrics", "").is(200)
}

func TestWithNoKeyOnlyThisMachineIsServed(t *testing.T) {
	n := newNode(t)
	n.call("POST /v1/resume", "", "Origin", n.address, "Sec-Fetch-Site", "same-origin").is(204)
	n.call("GET /v1/runs", "", "Host", "localhost:1").is(200)
	for _, header := range [][]string{
		{"Host", "rebound.example.com"},
		{"Origin", "https://example.com"},
		{"Origin", "null"},
		{"Sec-Fetch-Site", "cross-site"},
		{"X-Forwarded-For", "192.0.2.1"},
	} {
		n.call("POST /v1/pause", "", header...).is(403, "sverka key add")
		n.call("GET /v1/runs", "", header...).is(403)
	}

	// A test has no second machine, so this listener's peers are given another address.
	handler := server.New(t.Context(),
		server.Options{Pool: n.pool, Metrics: prometheus.NewRegistry(), HasStarted: func() bool { return true }})
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = "192.0.2.1:1234"
		handler.ServeHTTP(w, r)
	}))
	defer remote.Close()
	n.address = remote.URL
	for path, status := range map[string]int{
		"/healthz":      200,
		"/readyz":       200,
		"/metrics":      200,
		"/":             403,
		"/openapi.json": 403,
		"/v1/runs":      403,
	} {
		n.call("GET "+path, "").is(status)
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	pgtest.Must(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	pgtest.Must(t, os.WriteFile(file, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})), 0o600))

	n := newNode(t, "HTTP_TLS_CERT_FILE", file)
	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	n.client.Transport = &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots}}
	pgtest.Contains(t, n.address, "https://")
	n.call("GET /v1/runs", "").is(200)

	broken := n.env.With("HTTP_TLS_CERT_FILE", os.DevNull).Start(t, "", "serve")
	broken.Says(t, "http.tls_cert_file")
	broken.Exits(t, 2)
}
