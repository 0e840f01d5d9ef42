package api_test

import (
	"context"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"sverka/api"
)

// lateGate gives slots that have already passed, as if the process had stalled, and then one that lasts.
type lateGate struct {
	late  int32
	err   error // comes in place of the slot that lasts
	waits atomic.Int32
}

func (g *lateGate) Wait(context.Context) (time.Time, error) {
	if g.waits.Add(1) <= g.late {
		return time.Now().Add(-time.Millisecond), nil
	}
	return time.Now().Add(time.Hour), g.err
}

// serveTLS returns the options for a server that speaks TLS, as the registry does.
func serveTLS(t *testing.T, handler http.Handler) api.Options {
	t.Helper()
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	return api.Options{URL: server.URL, CAFile: caFile(t, server)}
}

// caFile returns a file with the server's certificate.
func caFile(t *testing.T, server *httptest.Server) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(file, certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestARequestThatMissesItsSlotWaitsForAnother(t *testing.T) {
	var gate *lateGate
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if waits := gate.waits.Load(); waits != 3 {
			t.Errorf("the request left in slot %d, and the first two had passed", waits)
		}
		reply(200, array(found(codeA)))(w, r)
	})
	for _, opts := range []api.Options{{URL: serve(t, handler)}, serveTLS(t, handler)} {
		client := newClient(t, &tokens{}, opts)
		for range 2 { // On a new connection, and on one that is kept.
			gate = &lateGate{late: 2}
			if _, err := client.With(api.Limits{Gate: gate}).Lookup(t.Context(), codesOf(codeA)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestARequestThatGetsNoOtherSlotIsNotSent(t *testing.T) {
	gate := &lateGate{late: 1, err: errors.New("the gate's own")}
	client := newClient(t, &tokens{}, serveTLS(t, inTurn(t))).With(api.Limits{Gate: gate})
	_, err := client.Lookup(t.Context(), codesOf(codeA))
	wantPassedThrough(t, err, gate.err)
}
