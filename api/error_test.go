package api_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"sverka/api"
)

func TestLookupErrors(t *testing.T) {
	const object = `{"error_message": "Отказ\nдля TOKEN\u0000"}`
	whole := array(failed(codeA, "404"))
	tests := []struct {
		name    string
		handler http.HandlerFunc
		kind    api.Kind
		words   string
	}{
		{"400", reply(400, object), api.Refused, "(HTTP 400: Отказ для [hidden]\uFFFD)"},
		{"403", reply(403, object), api.Refused, "contract"},
		{"422", reply(422, object), api.Refused, "Отказ"},
		{"413", reply(413, page), api.TooLarge, "(HTTP 413)"},
		{"414", reply(414, object), api.TooLarge, "fewer codes"},
		{"404 object", reply(404, object), api.Misconfigured, "api.url"},
		{"404 page", reply(404, page), api.Misconfigured, "api.url"},
		{"405", reply(405, ""), api.Misconfigured, "api.url"},
		{"redirect", withHeader("Location", "/elsewhere", reply(307, "")), api.Misconfigured, "redirect"},
		{"408", reply(408, ""), api.TimedOut, "408"},
		{"429 object", reply(429, object), api.Throttled, "api.requests_per_second"},
		{"429 page", reply(429, page), api.Throttled, "429"},
		{"500 object", reply(500, object), api.Unavailable, "Отказ"},
		{"500 XML", reply(500, "<error>TOKEN</error>"), api.Unavailable, "(HTTP 500)"},
		{"502", reply(502, page), api.Unavailable, "502"},
		{"503", reply(503, page), api.Unavailable, "503"},
		{"504 page", reply(504, page), api.Unavailable, "504"},
		{"long words", reply(500, `{"message": "`+strings.Repeat("я", 197)+`TOKEN and more"}`), api.Unavailable, "я[hidde…)"},
		{"200 page", reply(200, page), api.Unavailable, "not the True API's"},
		{"200 object", reply(200, object), api.Unavailable, "not the True API's"},
		{"200 empty", reply(200, ""), api.Unavailable, "cut off"},
		{"200 half an array", reply(200, whole[:len(whole)-1]), api.Unavailable, "cut off"},
		{"404 half an array", reply(404, whole[:len(whole)-1]), api.Unavailable, "cut off"},
		{"text after the array", reply(200, whole+page), api.Unavailable, "cut off"},
		{"dropped connection", withHeader("Content-Length", "999", reply(404, whole)), api.Unavailable, "cut off"},
		{"not HTTP", echoToken, api.Unavailable, "malformed HTTP status code)"},
		{"declared too large", withHeader("Content-Length", "99999999", reply(200, "[")), api.TooLarge, "64 MB"},
		{"unpacks too large", withHeader("Content-Encoding", "gzip", endlessSpace), api.TooLarge, "64 MB"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			client := newClient(t, &tokens{}, api.Options{URL: serve(t, inTurn(t, tt.handler))})
			_, err := client.Lookup(t.Context(), codesOf(codeA))
			wantError(t, err, tt.kind, tt.words)
		})
	}
}

func echoToken(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	conn, _, err := http.NewResponseController(w).Hijack()
	if err == nil {
		fmt.Fprintf(conn, "%s\r\n\r\n", r.Header.Get("Authorization"))
		conn.Close()
	}
}

func endlessSpace(w http.ResponseWriter, _ *http.Request) {
	packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	defer packer.Close()
	megabyte := bytes.Repeat([]byte(" "), 1<<20)
	for range 65 {
		_, _ = packer.Write(megabyte)
	}
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"7":                             7 * time.Second,
		"Thu, 01 Oct 2026 10:01:30 GMT": 90 * time.Second,
		"Thu, 01 Oct 2026 09:00:00 GMT": 0,
		"":                              0,
		"-1":                            0,
		"soon":                          0,
	} {
		for status, kind := range map[int]api.Kind{429: api.Throttled, 503: api.Unavailable} {
			handler := withHeader("Date", "Thu, 01 Oct 2026 10:00:00 GMT", withHeader("Retry-After", value, reply(status, page)))
			_, err := newClient(t, &tokens{}, api.Options{URL: serve(t, handler)}).Lookup(t.Context(), codesOf(codeA))
			if got := wantError(t, err, kind, ""); got.RetryAfter != want || got.Status != status {
				t.Errorf("%d with Retry-After %q: got %#v, want %s", status, value, got, want)
			}
		}
	}
}

func TestTimeout(t *testing.T) {
	midBody := func(w http.ResponseWriter, r *http.Request) {
		http.NewResponseController(w).Flush()
		hang(w, r)
	}
	for _, handler := range []http.HandlerFunc{hang, midBody} {
		client := newClient(t, &tokens{}, api.Options{URL: serve(t, handler), Timeout: 20 * time.Millisecond})
		_, err := client.Lookup(t.Context(), codesOf(codeA))
		wantError(t, err, api.TimedOut, "api.timeout")
	}
}

func TestNoReply(t *testing.T) {
	url := serve(t, inTurn(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	_, err := newClient(t, &tokens{}, api.Options{URL: url}).Lookup(t.Context(), codesOf(codeA))
	wantError(t, err, api.Unavailable, "cannot be reached")
}

func TestTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(reply(200, array(found(codeA))))
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	server.StartTLS()
	defer server.Close()
	try := func(opts api.Options) error {
		_, err := newClient(t, &tokens{}, opts).Lookup(t.Context(), codesOf(codeA))
		return err
	}

	wantError(t, try(api.Options{URL: server.URL}), api.Misconfigured, "api.ca_file")

	plain := strings.Replace(serve(t, inTurn(t)), "http:", "https:", 1)
	wantError(t, try(api.Options{URL: plain}), api.Misconfigured, "TLS")

	if err := try(api.Options{URL: server.URL, CAFile: caFile(t, server)}); err != nil {
		t.Errorf("with the certificate trusted: %v", err)
	}
}

func TestBadOptions(t *testing.T) {
	const url = "https://registry.example"
	for _, tt := range []struct {
		opts  api.Options
		words string
	}{
		{api.Options{}, "api.url"},
		{api.Options{URL: "registry.example/true-api"}, "api.url"},
		{api.Options{URL: "ftp://registry.example"}, "api.url"},
		{api.Options{URL: url + "?pg=lp"}, "api.url"},
		{api.Options{URL: url, CAFile: "absent.pem"}, "api.ca_file"},
		{api.Options{URL: url, CAFile: "error_test.go"}, "PEM"},
		{api.Options{URL: url, Headers: map[string]string{"X Key": "k"}}, "api.headers"},
		{api.Options{URL: url, Headers: map[string]string{"X-Key": "k\n"}}, "api.headers"},
	} {
		if _, err := api.New(&tokens{}, tt.opts); err == nil || !strings.Contains(err.Error(), tt.words) {
			t.Errorf("%+v: got %v, want a mention of %s", tt.opts, err, tt.words)
		}
	}
}
