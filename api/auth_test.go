package api_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"sverka/api"
)

var challenge = reply(200, `{"uuid": "u-1", "data": "QWKZ"}`)

func sign(_ context.Context, challenge string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(challenge)) + "\r\n", nil
}

func newAuth(t *testing.T, opts api.Options) *api.Auth {
	t.Helper()
	auth, err := api.NewAuth(opts)
	if err != nil {
		t.Fatal(err)
	}
	return auth
}

func TestSignInSteps(t *testing.T) {
	for inn, field := range map[string]string{"": "", "7700000001": `"inn":"7700000001",`} {
		steps := make(chan string, 10)
		record := func(next http.HandlerFunc) http.HandlerFunc {
			return func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				steps <- r.Method + " " + r.RequestURI + string(body)
				next(w, r)
			}
		}
		auth := newAuth(t, api.Options{
			URL:          serve(t, inTurn(t, record(challenge), record(reply(200, `{"uuidToken": "u"}`)))),
			ProductGroup: "lp",
		})
		gate := gateFunc(func() error { steps <- "turn"; return nil })
		_, err := auth.SignIn(t.Context(), gate, inn, func(ctx context.Context, challenge string) (string, error) {
			steps <- "sign"
			return sign(ctx, challenge)
		})
		if err != nil {
			t.Fatal(err)
		}
		post := `POST /auth/simpleSignIn{"uuid":"u-1","data":"UVdLWg==",` + field + `"unitedToken":true}`
		close(steps)
		for _, want := range []string{"turn", "GET /auth/key", "sign", "turn", post} {
			if got := <-steps; got != want {
				t.Errorf("got the step %s, want %s", got, want)
			}
		}
	}
}

func TestSignInReplies(t *testing.T) {
	expires := time.Date(2026, 12, 26, 3, 10, 0, 0, time.UTC)
	jwt := "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp": %d}`, expires.Unix())) + ".c2ln"
	for body, want := range map[string]api.Token{
		`{"uuidToken": "u", "token": "t", "expireDate": "2026-12-26T03:10:00.000Z"}`: {Value: "u", Expires: expires},

		`{"token": "` + jwt + `"}`:             {Value: jwt, Expires: expires},
		`{"token": "a.b.c"}`:                   {Value: "a.b.c"},
		`{"uuidToken": "u", "expireDate": 12}`: {Value: "u"},
	} {
		got, err := newAuth(t, api.Options{URL: serve(t, inTurn(t, challenge, reply(200, body)))}).SignIn(t.Context(), open, "", sign)
		if err != nil || got.Value != want.Value || !got.Expires.Equal(want.Expires) {
			t.Errorf("%s: got %q until %s, %v", body, got.Value, got.Expires, err)
		}
	}
}

func TestSignInErrors(t *testing.T) {
	const refusal = `{"error_message": "Подпись UVdLWg== невалидна"}`
	tests := []struct {
		name     string
		handlers []http.HandlerFunc
		kind     api.Kind
		words    string
	}{
		{"wrong URL", []http.HandlerFunc{reply(404, "{}")}, api.Misconfigured, "api.url"},
		{"page", []http.HandlerFunc{reply(200, page)}, api.Unavailable, "api.url"},
		{"no challenge", []http.HandlerFunc{reply(200, "{}")}, api.Unavailable, "api.url"},
		{"outage", []http.HandlerFunc{reply(503, page)}, api.Unavailable, "503"},
		{"400", []http.HandlerFunc{challenge, reply(400, refusal)}, api.Misconfigured, "Подпись [hidden] невалидна"},
		{"403", []http.HandlerFunc{challenge, reply(403, refusal)}, api.Misconfigured, "token.sign_command"},
		{"429", []http.HandlerFunc{challenge, reply(429, page)}, api.Throttled, "429"},
		{"no token", []http.HandlerFunc{challenge, reply(200, "{}")}, api.Unavailable, "cut off"},
		{"cut off", []http.HandlerFunc{challenge, reply(200, `{"uuidToken": "`+secret)}, api.Unavailable, "cut off"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := newAuth(t, api.Options{URL: serve(t, inTurn(t, tt.handlers...))}).SignIn(t.Context(), open, "", sign)
			wantError(t, err, tt.kind, tt.words)
		})
	}
}

func TestSignersErrorPassesThrough(t *testing.T) {
	cause := errors.New("no certificate")
	auth := newAuth(t, api.Options{URL: serve(t, inTurn(t, challenge))})
	_, err := auth.SignIn(t.Context(), open, "", func(context.Context, string) (string, error) { return "", cause })
	wantPassedThrough(t, err, cause)
}

func TestTokenHidesItsValue(t *testing.T) {
	token := api.Token{Value: secret}
	var out strings.Builder
	fmt.Fprintf(&out, "%v %+[1]v %#[1]v %[1]s %[1]d %v\n", token, &token)
	for _, handler := range []slog.Handler{slog.NewTextHandler(&out, nil), slog.NewJSONHandler(&out, nil)} {
		slog.New(handler).Info("signed in", "token", token, "nested", []api.Token{token})
	}
	if strings.Contains(out.String(), secret) {
		t.Errorf("the value shows in %s", &out)
	}
}
