package token_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sverka/token"
)

func TestAGatewayThatEchoesTheRequestShowsNoSecret(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprintf(conn, "%s,%s,%s\r\n\r\n", r.URL.Query().Get("key"), r.Header.Get("X-Key"), strings.Fields(r.Header.Get("Authorization"))[1])
			conn.Close()
		}
	}))
	defer server.Close()
	source, err := token.Gateway(token.GatewayOptions{
		URL: server.URL + "?key=in-the-url", Username: "ann", Password: "pa55word", Headers: map[string]string{"X-Key": "in-a-header"},
	})
	if err != nil {
		t.Fatal(err)
	}
	_, err = source(t.Context(), open)
	if err == nil || !strings.HasSuffix(err.Error(), "malformed HTTP response): check token.url") {
		t.Error(err)
	}
}

func TestASignCommandThatEchoesItsPINShowsNoSecret(t *testing.T) {
	t.Parallel()
	opts := token.SignInOptions{Command: []string{"sh", "-c", `echo "wrong $*" >&2; exit 1`, "sign", "-pin", "12345678", "--pin=87654321"}}
	_, err := opts.Sign(t.Context(), "challenge")
	if err == nil || !strings.Contains(err.Error(), "wrong -pin [hidden] --pin=[hidden]") {
		t.Error(err)
	}
}
