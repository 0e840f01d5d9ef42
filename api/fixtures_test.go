package api_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"sverka/api"
)

const (
	codeA = "0104609990000012215Ab3dE7gH9jKm"
	codeB = "0104609990000029215Qx7Lp"

	secret = "secret-token"
	page   = "<html><body>Ведутся технические работы</body></html>"
)

// tokens gives a new token after each rejection.
type tokens struct {
	rejected            []string
	tokenErr, rejectErr error
}

func (s *tokens) Token(context.Context, api.Gate) (string, error) {
	return fmt.Sprint(secret, len(s.rejected)), s.tokenErr
}

func (s *tokens) Reject(_ context.Context, token string) error {
	s.rejected = append(s.rejected, token)
	return s.rejectErr
}

type staticToken string

func (s staticToken) Token(context.Context, api.Gate) (string, error) { return string(s), nil }
func (staticToken) Reject(context.Context, string) error              { return errors.New("static token") }

type gateFunc func() error

func (f gateFunc) Wait(context.Context) (time.Time, error) { return time.Time{}, f() }

// open is a gate that lets every request through at once.
var open = gateFunc(func() error { return nil })

func serve(tb testing.TB, handler http.Handler) string {
	tb.Helper()
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}

// reply puts the request's token wherever the body says TOKEN.
func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "TOKEN", strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")))
	}
}

func withHeader(name, value string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		next(w, r)
	}
}

// inTurn gives one request to each handler, and fails the test on any other count.
func inTurn(t *testing.T, handlers ...http.HandlerFunc) http.HandlerFunc {
	t.Helper()
	queue := make(chan http.HandlerFunc, len(handlers))
	for _, h := range handlers {
		queue <- h
	}
	t.Cleanup(func() {
		if len(queue) > 0 {
			t.Errorf("%d requests too few", len(queue))
		}
	})
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case h := <-queue:
			h(w, r)
		default:
			t.Errorf("a request too many: %s", r.URL)
		}
	}
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func newClient(tb testing.TB, source api.TokenSource, opts api.Options) *api.Client {
	tb.Helper()
	client, err := api.New(source, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return client.With(api.Limits{Gate: open})
}

func codesOf(cises ...string) []api.Code {
	codes := make([]api.Code, len(cises))
	for i, cis := range cises {
		codes[i].CIS = cis
	}
	return codes
}

func lookup(t *testing.T, handler http.HandlerFunc, codes []api.Code) []api.Answer {
	t.Helper()
	answers, err := newClient(t, &tokens{}, api.Options{URL: serve(t, handler)}).Lookup(t.Context(), codes)
	if err != nil {
		t.Fatal(err)
	}
	return answers
}

func array(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

func itemWith(code, fields string) string {
	return fmt.Sprintf(`{"cisInfo": {"requestedCis": %q, %s}}`, code, fields)
}

func found(code string) string {
	return itemWith(code, fmt.Sprintf(`"cis": %q, "status": "INTRODUCED"`, code))
}

func failed(code, errorCode string) string {
	return fmt.Sprintf(`{"cisInfo": {"requestedCis": %[1]q, "cis": %[1]q}, "errorMessage": "Ошибка TOKEN", "errorCode": %q}`, code, errorCode)
}

// summary lists each answer's status, or its failure's cause.
func summary(answers []api.Answer) string {
	words := make([]string, len(answers))
	for i, a := range answers {
		words[i] = a.Status
		if a.Failure != nil {
			words[i] += a.Failure.Cause
		}
	}
	return strings.Join(words, " ")
}

func wantError(t *testing.T, err error, kind api.Kind, words string) api.Error {
	t.Helper()
	got, ok := errors.AsType[*api.Error](err)
	if !ok || got.Kind != kind || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %#v, want kind %d with %q", err, kind, words)
	}
	if strings.Contains(fmt.Sprintf("%#v", got), secret) {
		t.Errorf("the error shows the token: %v", err)
	}
	return *got
}

func wantPassedThrough(t *testing.T, err, cause error) {
	t.Helper()
	if _, classified := errors.AsType[*api.Error](err); classified || !errors.Is(err, cause) {
		t.Errorf("got %#v, want it to wrap %v only", err, cause)
	}
}
