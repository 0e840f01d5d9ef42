package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"sverka/api"
	"sverka/internal/code/field"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
)

func madeUp(first int) []api.Code {
	codes := make([]api.Code, api.MaxCodes)
	for i := range codes {
		codes[i].CIS = simulator.Code(first + i)
	}
	return codes
}

// trueState is the simulator's truth. The main fields are set without decoding any JSON.
func trueState(code string, day int) *field.State {
	truth := simulator.Truth(code, day)
	state, err := field.Parse(truth.Status, apitest.Info(truth))
	if err != nil {
		panic(err)
	}
	state.SetText(field.Status, truth.Status)
	state.SetText(field.StatusEx, truth.StatusEx)
	state.SetText(field.OwnerINN, truth.OwnerINN)
	state.SetList(field.OGVs, truth.OGVs)
	state.SetText(field.Parent, truth.Parent)
	state.SetList(field.Child, slices.Sorted(slices.Values(truth.Child)))
	state.SetText(field.ExpirationDate, truth.ExpirationDate)
	state.SetText(field.WithdrawReason, truth.WithdrawReason)
	state.SetFlag(field.MarkWithdraw, truth.MarkWithdraw)
	return state
}

func simulated(tb testing.TB) (*simulator.Simulator, *api.Client) {
	tb.Helper()
	sim := simulator.New(simulator.Options{})
	return sim, newClient(tb, staticToken(simulator.StaticToken), api.Options{URL: serve(tb, sim) + simulator.BasePath})
}

func TestAnswersFollowTheSimulator(t *testing.T) {
	const workers = 5
	sim, client := simulated(t)
	var codes [workers][]api.Code
	for w := range codes {
		codes[w] = madeUp(w * api.MaxCodes)
		for i := range 50 {
			codes[w][i].CIS = simulator.Box(w*50 + i)
		}
	}
	for _, day := range []int{0, 0, 1, 40} {
		sim.SetDay(day)
		var answers [workers][]api.Answer
		var group errgroup.Group
		for w := range workers {
			group.Go(func() (err error) {
				answers[w], err = client.Lookup(t.Context(), codes[w])
				return err
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
		for w := range workers {
			for i, got := range answers[w] {
				code := &codes[w][i]
				want := trueState(code.CIS, day)
				if got.Hash != want.Hash() || got.Status != want.Status() || (got.Info == nil) != (got.Hash == code.Hash) {
					t.Fatalf("day %d, %+v: got %q with %s, want %+v", day, code, got.Status, got.Info.JSON(""), want)
				}
				code.Hash = got.Hash
			}
		}
	}
}

func TestSimulatedFaults(t *testing.T) {
	sim, client := simulated(t)
	for fault, kind := range map[simulator.Fault]api.Kind{
		simulator.Outage: api.Unavailable, simulator.Throttle: api.Throttled, simulator.CutOff: api.Unavailable,
		simulator.HTMLPage: api.Unavailable, simulator.Forbidden: api.Refused,
	} {
		sim.SetFault(fault)
		_, err := client.Lookup(t.Context(), madeUp(0))
		wantError(t, err, kind, "")
	}
	for _, tt := range []struct {
		fault simulator.Fault
		word  string
		count int
	}{
		{simulator.AllTimeOut, api.CauseTimeout, 1000},
		{simulator.SomeTimeOut, api.CauseTimeout, 100},
		{simulator.SomeMissing, api.CauseMissing, 100},
		{simulator.AllUnknown, api.StatusNotFound, 1000},
	} {
		sim.SetFault(tt.fault)
		answers, err := client.Lookup(t.Context(), madeUp(0))
		if got := strings.Count(summary(answers), tt.word); err != nil || got != tt.count {
			t.Errorf("fault %d: got %d × %s, %v; want %d", tt.fault, got, tt.word, err, tt.count)
		}
	}
}

type signedIn struct {
	auth  *api.Auth
	token api.Token
}

func (s *signedIn) Token(context.Context, api.Gate) (string, error) { return s.token.Value, nil }

func (s *signedIn) Reject(ctx context.Context, _ string) (err error) {
	s.token, err = s.auth.SignIn(ctx, open, "", sign)
	return err
}

func TestSignInAfterRevocation(t *testing.T) {
	sim := simulator.New(simulator.Options{})
	opts := api.Options{URL: serve(t, sim) + simulator.BasePath}
	client := newClient(t, &signedIn{auth: newAuth(t, opts), token: api.Token{Value: "stale"}}, opts)
	for range 2 {
		if _, err := client.Lookup(t.Context(), codesOf(codeA)); err != nil {
			t.Fatal(err)
		}
		sim.RevokeTokens()
	}
	if got := sim.Stats(); got.SignIns != 2 || got.Lookups != 4 {
		t.Errorf("got %+v, want 2 sign-ins and 4 look-ups", got)
	}
}

// BenchmarkLookup includes HTTP on both sides, with a server that only repeats one reply.
func BenchmarkLookup(b *testing.B) {
	fresh, known := madeUp(0), madeUp(0)
	cises := make([]string, len(known))
	for i, code := range known {
		cises[i] = code.CIS
		if i%100 != 0 {
			known[i].Hash = trueState(code.CIS, 0).Hash()
		}
	}
	request, _ := json.Marshal(cises)
	req := httptest.NewRequestWithContext(b.Context(), http.MethodPost, simulator.BasePath+"/cises/info", bytes.NewReader(request))
	req.Header.Set("Authorization", "Bearer "+simulator.StaticToken)
	saved := httptest.NewRecorder()
	simulator.New(simulator.Options{}).ServeHTTP(saved, req)

	url := serve(b, withHeader("Content-Length", strconv.Itoa(saved.Body.Len()), func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(saved.Body.Bytes())
	}))
	client := newClient(b, staticToken(secret), api.Options{URL: url})
	for name, codes := range map[string][]api.Code{"recheck": known, "first": fresh} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(saved.Body.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := client.Lookup(b.Context(), codes); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
