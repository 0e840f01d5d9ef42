package token_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sverka/api"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
	"sverka/token"
)

func signIn(t *testing.T, registry *apitest.Registry, opts token.SignInOptions) (api.Token, error) {
	t.Helper()
	auth, err := api.NewAuth(api.Options{URL: registry.URL})
	pgtest.Must(t, err)
	return token.SignIn(auth, opts)(t.Context(), open)
}

func wantFault(t *testing.T, err error, kind api.Kind, words string) {
	t.Helper()
	if fault, ok := errors.AsType[*api.Error](err); !ok || fault.Kind != kind || !strings.Contains(fault.Message, words) {
		t.Errorf("got %v, want kind %d with %q", err, kind, words)
	}
}

// gostKey makes a key and its certificate, and returns the command that signs with them.
func gostKey(t *testing.T) (certificate string, command []string) {
	t.Helper()
	key, certificate := filepath.Join(t.TempDir(), "key.pem"), filepath.Join(t.TempDir(), "certificate.pem")
	out, err := exec.CommandContext(t.Context(), "openssl", "req", "-engine", "gost", "-x509", "-nodes", "-subj", "/CN=test",
		"-newkey", "gost2012_256", "-pkeyopt", "paramset:A", "-keyout", key, "-out", certificate).CombinedOutput()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("needs OpenSSL with libengine-gost-openssl: %v: %s", err, out)
	}
	pgtest.Must(t, err)
	return certificate, []string{"openssl", "cms", "-sign", "-engine", "gost", "-binary", "-nodetach", "-outform", "PEM", "-signer", certificate, "-inkey", key}
}

// trusting returns a registry that verifies signatures with one certificate.
func trusting(t *testing.T, trusted string) *apitest.Registry {
	t.Helper()
	return apitest.New(t, simulator.Options{Verify: func(challenge, signature string) error {
		der, err := base64.StdEncoding.DecodeString(signature)
		if err != nil {
			return err
		}
		verify := exec.CommandContext(t.Context(), "openssl", "cms", "-verify", "-engine", "gost", "-binary", "-inform", "DER", "-CAfile", trusted)
		verify.Stdin = bytes.NewReader(der)
		if signed, err := verify.Output(); err != nil || string(signed) != challenge {
			return fmt.Errorf("signed %q: %w", signed, err)
		}
		return nil
	}})
}

func TestSignInWithAGOSTSignature(t *testing.T) {
	t.Parallel()
	certificate, command := gostKey(t)
	registry := trusting(t, certificate)
	got, err := signIn(t, registry, token.SignInOptions{Command: command})
	pgtest.Must(t, err)
	client, err := api.New(token.Static(got.Value), api.Options{URL: registry.URL})
	pgtest.Must(t, err)
	_, err = client.Lookup(t.Context(), []api.Code{{CIS: simulator.Code(1)}})
	pgtest.Must(t, err)

	_, stranger := gostKey(t)
	_, err = signIn(t, registry, token.SignInOptions{Command: stranger})
	wantFault(t, err, api.Misconfigured, "refused the sign-in")
}

func TestAFailingSignCommandSaysHow(t *testing.T) {
	t.Parallel()
	registry := apitest.New(t, simulator.Options{})
	for words, opts := range map[string]token.SignInOptions{
		`exit status 7: "no key"`: {Command: []string{"sh", "-c", "echo looking >&2; echo no key >&2; exit 7"}},
		"could not be run":        {Command: []string{"no-such-program"}},
		"printed no base64":       {Command: []string{"echo", "Enter PIN:"}},
		"did not end":             {Command: []string{"tail", "-f", os.DevNull}, Timeout: time.Millisecond},
	} {
		_, err := signIn(t, registry, opts)
		wantFault(t, err, api.Misconfigured, words)
	}
}

func TestARefusedStaticTokenCannotBeMended(t *testing.T) {
	t.Parallel()
	registry := apitest.New(t, simulator.Options{})
	client, err := api.New(token.Static("expired"), api.Options{URL: registry.URL})
	pgtest.Must(t, err)
	_, err = client.Lookup(t.Context(), []api.Code{{CIS: simulator.Code(1)}})
	wantFault(t, err, api.Misconfigured, "token.value")
	pgtest.Equal(t, "requests", len(registry.Lookups()), 1)
}

func askGateway(t *testing.T, opts token.GatewayOptions, handler http.HandlerFunc) (api.Token, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	opts.URL = server.URL + "/getToken?key=hush"
	source, err := token.Gateway(opts)
	pgtest.Must(t, err)
	return source(t.Context(), open)
}

func TestGatewayFollowsItsSettings(t *testing.T) {
	t.Parallel()
	opts := token.GatewayOptions{
		Method: "post", Username: "u", Password: "p", Headers: map[string]string{"X-Key": "k"}, Body: `{"inn": 1}`,
		TokenField: "access", ExpiryField: "until",
	}
	got, err := askGateway(t, opts, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"access": %q, "until": "2030-01-02T03:04:05+03:00"}`, r.Method+user+password+r.Header.Get("X-Key")+string(body))
	})
	pgtest.Must(t, err)
	pgtest.Equal(t, "what the gateway saw", got.Value, `POSTupk{"inn": 1}`)
	pgtest.Equal(t, "expiry", got.Expires.UTC(), time.Date(2030, 1, 2, 0, 4, 5, 0, time.UTC))
}

func TestGatewayFaults(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		status int
		body   string
		kind   api.Kind
		words  string
	}{
		{503, "hush", api.Unavailable, "HTTP 503"},
		{401, "hush", api.Misconfigured, "credentials"},
		{302, "", api.Misconfigured, "HTTP 302"},
		{200, "<html>hush", api.Unavailable, "no whole JSON"},
		{200, `{"access": "hush"}`, api.Misconfigured, "token.token_field"},
		{0, "", api.Unavailable, "cannot be reached"},
	} {
		_, err := askGateway(t, token.GatewayOptions{}, func(w http.ResponseWriter, _ *http.Request) {
			if test.status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, test.body, test.status)
		})
		wantFault(t, err, test.kind, test.words)
		pgtest.Equal(t, "a secret in "+err.Error(), strings.Contains(err.Error(), "hush"), false)
	}
}
