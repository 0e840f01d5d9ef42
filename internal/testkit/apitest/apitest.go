// Package apitest serves the simulator to a test, which can watch its look-ups and step in.
package apitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"sverka/internal/simulator"
)

// An Interceptor sees a look-up first. If it returns true, it has answered.
type Interceptor func(w http.ResponseWriter, r *http.Request, codes []string) bool

// Registry is the simulator on a loopback port.
type Registry struct {
	*simulator.Simulator
	// URL is the value for api.url.
	URL string

	mu        sync.Mutex
	lookups   [][]string
	intercept Interceptor
}

// New starts a registry that stops with the test.
func New(t interface{ Cleanup(func()) }, opts simulator.Options) *Registry {
	opts.ArrivedAt = arrivedAt
	r := &Registry{Simulator: simulator.New(opts)}
	server := httptest.NewUnstartedServer(r)
	server.Listener = withStamps(server.Listener)
	server.Config.ConnContext = withConn
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL + simulator.BasePath
	return r
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	req = withArrival(req)
	if strings.HasSuffix(req.URL.Path, "/cises/info") {
		var codes []string
		body, _ := io.ReadAll(req.Body)
		_ = json.Unmarshal(body, &codes) // The simulator answers a bad body.
		req.Body = io.NopCloser(bytes.NewReader(body))

		r.mu.Lock()
		r.lookups = append(r.lookups, codes)
		intercept := r.intercept
		r.mu.Unlock()
		if intercept != nil && intercept(w, req, codes) {
			return
		}
	}
	r.Simulator.ServeHTTP(w, req)
}

// Intercept sets the function that sees each look-up before the simulator does. With nil, there is none.
func (r *Registry) Intercept(intercept Interceptor) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.intercept = intercept
}

// Refuse answers with the status to every look-up that holds a code for which bad is true.
func (r *Registry) Refuse(status int, bad func(code string) bool) {
	r.Intercept(func(w http.ResponseWriter, _ *http.Request, codes []string) bool {
		refused := slices.ContainsFunc(codes, bad)
		if refused {
			http.Error(w, `{"error_message": "refused by the test"}`, status)
		}
		return refused
	})
}

// FailItems gives the codes for which bad is true an item with the error code, and the rest their answers.
func (r *Registry) FailItems(errorCode string, bad func(code string) bool) {
	r.Rewrite(func(code string, item json.RawMessage) json.RawMessage {
		if !bad(code) {
			return item
		}
		quoted, _ := json.Marshal(code)
		return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %s}, "errorCode": %q, "errorMessage": "failed by the test"}`,
			quoted, errorCode)
	})
}

// Rewrite passes each item of the simulator's replies through change.
func (r *Registry) Rewrite(change func(code string, item json.RawMessage) json.RawMessage) {
	r.Intercept(func(w http.ResponseWriter, req *http.Request, _ []string) bool {
		reply := httptest.NewRecorder()
		r.Simulator.ServeHTTP(reply, req)
		var items []json.RawMessage
		if reply.Code == http.StatusUnauthorized || json.Unmarshal(reply.Body.Bytes(), &items) != nil {
			http.Error(w, reply.Body.String(), reply.Code)
			return true
		}
		for i, item := range items {
			var named struct{ CisInfo struct{ RequestedCis string } }
			_ = json.Unmarshal(item, &named)
			items[i] = change(named.CisInfo.RequestedCis, item)
		}
		_ = json.NewEncoder(w).Encode(items)
		return true
	})
}

// Lookups returns the codes of each look-up so far, in the order of their arrival.
func (r *Registry) Lookups() [][]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.lookups)
}

// Codes returns the made-up codes from one number up to another.
func Codes(from, to int) []string {
	codes := make([]string, to-from)
	for i := range codes {
		codes[i] = simulator.Code(from + i)
	}
	return codes
}
