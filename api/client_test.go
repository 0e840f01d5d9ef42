package api_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sverka/api"
)

func TestLookupRequest(t *testing.T) {
	for group, query := range map[string]string{"": "", "milk": "?pg=milk"} {
		url := serve(t, inTurn(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got := []string{
				r.Method, r.RequestURI, string(body),
				r.Header.Get("Authorization"), r.Header.Get("Accept"), r.Header.Get("Content-Type"), r.Header.Get("X-Key"),
			}
			want := []string{
				"POST", "/true-api/cises/info" + query, `["` + codeA + `","0104609990000012215\"<&"]`,
				"Bearer " + secret + "0", "*/*", "application/json", "k",
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			_, _ = io.WriteString(w, "[]")
		}))
		client := newClient(t, &tokens{}, api.Options{URL: url + "/true-api/", ProductGroup: group, Headers: map[string]string{"x-key": "k"}})
		if _, err := client.Lookup(t.Context(), codesOf(codeA, `0104609990000012215"<&`)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLookupSendsNothingHopeless(t *testing.T) {
	opts := api.Options{URL: serve(t, inTurn(t))}
	for _, n := range []int{0, api.MaxCodes + 1} {
		if _, err := newClient(t, &tokens{}, opts).Lookup(t.Context(), make([]api.Code, n)); err == nil {
			t.Errorf("%d codes were accepted", n)
		}
	}
	for _, token := range []staticToken{"", secret + "\n"} {
		_, err := newClient(t, token, opts).Lookup(t.Context(), codesOf(codeA))
		wantError(t, err, api.Misconfigured, "token settings")
	}
}

var refusals = map[string]http.HandlerFunc{
	"array":   reply(401, array(failed(codeA, "401"), failed(codeB, "401"))),
	"object":  reply(401, `{"error_message": "Токен TOKEN не действителен"}`),
	"XML":     reply(401, `<InvalidTokenException><error_description>TOKEN</error_description></InvalidTokenException>`),
	"cut off": withHeader("Content-Length", "999", reply(401, `{"error_mess`)),
	"items":   reply(200, array(failed(codeA, "401"), failed(codeB, "401"))),
	"bare":    reply(200, `[{"errorCode": 401}]`),
}

func TestRefusedTokenIsReplaced(t *testing.T) {
	for name, refuse := range refusals {
		t.Run(name, func(t *testing.T) {
			source, turns := &tokens{}, 0
			url := serve(t, inTurn(t, refuse, refuse, reply(200, array(found(codeA), found(codeB)))))
			gate := gateFunc(func() error { turns++; return nil })
			client := newClient(t, source, api.Options{URL: url}).With(api.Limits{Gate: gate})
			answers, err := client.Lookup(t.Context(), codesOf(codeA, codeB))
			if err != nil || summary(answers) != "INTRODUCED INTRODUCED" {
				t.Errorf("got %s, %v", summary(answers), err)
			}
			if want := []string{secret + "0", secret + "1"}; !slices.Equal(source.rejected, want) || turns != 3 {
				t.Errorf("rejected %q in %d turns, want %q in 3", source.rejected, turns, want)
			}
		})
	}
}

func TestThirdRefusalIsFinal(t *testing.T) {
	for name, refuse := range refusals {
		t.Run(name, func(t *testing.T) {
			client := newClient(t, &tokens{}, api.Options{URL: serve(t, inTurn(t, refuse, refuse, refuse))})
			_, err := client.Lookup(t.Context(), codesOf(codeA, codeB))
			wantError(t, err, api.Misconfigured, "fresh token")
		})
	}
}

func TestThirdPartialRefusalKeepsTheAnswers(t *testing.T) {
	partial := reply(200, array(found(codeA), failed(codeB, "401")))
	answers := lookup(t, inTurn(t, partial, partial, partial), codesOf(codeA, codeB))
	if got := summary(answers); got != "INTRODUCED registry_error" || strings.Contains(answers[1].Failure.Detail, secret) {
		t.Errorf("got %s with %+v", got, answers[1].Failure)
	}
}

func TestCallersErrorsPassThrough(t *testing.T) {
	cause := errors.New("the caller's own")
	check := func(source *tokens, gate api.Gate, handlers ...http.HandlerFunc) {
		t.Helper()
		client := newClient(t, source, api.Options{URL: serve(t, inTurn(t, handlers...))}).With(api.Limits{Gate: gate})
		_, err := client.Lookup(t.Context(), codesOf(codeA))
		wantPassedThrough(t, err, cause)
	}
	check(&tokens{tokenErr: cause}, gateFunc(func() error { return errors.New("a turn taken before the token") }))
	check(&tokens{rejectErr: cause}, open, refusals["XML"])
	check(&tokens{}, gateFunc(func() error { return cause }))
}

func TestCancelledLookup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	url := serve(t, inTurn(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		hang(w, r)
	}))
	_, err := newClient(t, &tokens{}, api.Options{URL: url}).Lookup(ctx, codesOf(codeA))
	wantPassedThrough(t, err, context.Canceled)
}
