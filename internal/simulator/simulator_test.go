package simulator

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func request(ctx context.Context, method, path, token string, body []byte) *http.Request {
	r := httptest.NewRequestWithContext(ctx, method, path, bytes.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	return r
}

func call(ctx context.Context, s *Simulator, method, path, token string, body []byte) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, request(ctx, method, path, token, body))
	return w
}

func ask(ctx context.Context, s *Simulator, token string) *httptest.ResponseRecorder {
	return call(ctx, s, "POST", lookupPath, token, encode(firstCodes(10)))
}

func firstCodes(count int) []string {
	codes := make([]string, count)
	for n := range codes {
		codes[n] = Code(n)
	}
	return codes
}

func encode[T any](value T) []byte {
	body, _ := json.Marshal(value)
	return body
}

func decode[T any](t *testing.T, w *httptest.ResponseRecorder) (value T) {
	t.Helper()
	if err := json.Unmarshal(w.Body.Bytes(), &value); err != nil {
		t.Fatalf("HTTP %d, %s: %v", w.Code, w.Body, err)
	}
	return value
}

// pass moves the clock of a synctest bubble.
func pass(d time.Duration) { <-time.After(d) }

func TestLookupStatuses(t *testing.T) {
	one := encode(firstCodes(1))
	tests := []struct {
		name, path, token string
		body              []byte
		status            int
		starts            string
	}{
		{"full", lookupPath, StaticToken, encode(firstCodes(1000)), 200, "["},
		{"right group", lookupPath + "?pg=milk", StaticToken, one, 200, "["},
		{"wrong group", lookupPath + "?pg=shoes", StaticToken, one, 404, "["},
		{"all unknown", lookupPath, StaticToken, encode([]string{Code(0) + "\x1d93abcd"}), 404, "["},
		{"wrong path", "/cises/info", StaticToken, one, 404, "{"},
		{"no token", lookupPath, "", one, 401, "{"},
		{"wrong token", lookupPath, "guess", one, 401, "<"},
		{"no codes", lookupPath, StaticToken, []byte("[]"), 400, "{"},
		{"too many", lookupPath, StaticToken, encode(firstCodes(1001)), 400, "{"},
		{"short code", lookupPath, StaticToken, encode([]string{strings.Repeat("1", 17)}), 400, "{"},
		{"long code", lookupPath, StaticToken, encode([]string{strings.Repeat("1", 75)}), 400, "{"},
		{"no array", lookupPath, StaticToken, []byte(`{"codes": []}`), 400, "{"},
		{"oversized", lookupPath, StaticToken, make([]byte, 2<<20), 414, "{"},
	}
	for _, tt := range tests {
		w := call(t.Context(), New(Options{}), "POST", tt.path, tt.token, tt.body)
		if w.Code != tt.status || !strings.HasPrefix(w.Body.String(), tt.starts) {
			t.Errorf("%s: got %d %.80s, want %d %s…", tt.name, w.Code, w.Body, tt.status, tt.starts)
		}
	}
}

func TestItemsAreLargeShuffledAndNoisy(t *testing.T) {
	codes := firstCodes(1000)
	w := call(t.Context(), New(Options{}), "POST", lookupPath, StaticToken, encode(codes))
	if size := w.Body.Len() / len(codes); size < 900 || size > 1100 {
		t.Errorf("an item takes %d bytes, want about 1000", size)
	}
	var order []string
	spellings := map[string]bool{}
	for _, item := range decode[[]struct {
		CisInfo struct {
			RequestedCis string
			StatusEx     json.RawMessage
		}
	}](t, w) {
		order = append(order, item.CisInfo.RequestedCis)
		spellings[string(item.CisInfo.StatusEx)] = true
	}
	if slices.Equal(order, codes) || !slices.Equal(slices.Sorted(slices.Values(order)), slices.Sorted(slices.Values(codes))) {
		t.Error("want the same codes in another order")
	}
	if !spellings[""] || !spellings["null"] || !spellings[`"EMPTY"`] {
		t.Errorf("statusEx is only spelled %v", spellings)
	}
}

func TestSignIn(t *testing.T) {
	s := New(Options{Verify: func(challenge, signature string) error {
		if signature != base64.StdEncoding.EncodeToString([]byte(challenge)) {
			return errors.New("forged")
		}
		return nil
	}})
	key := decode[challengeReply](t, call(t.Context(), s, "GET", BasePath+"/auth/key", "", nil))
	signature := base64.StdEncoding.EncodeToString([]byte(key.Data))
	for req, status := range map[signInRequest]int{
		{UUID: key.UUID, Signature: signature, UnitedToken: true}: 200,
		{UUID: key.UUID, Signature: signature}:                    200,
		{UUID: key.UUID, Signature: "AAAA"}:                       403,
		{UUID: key.UUID, Signature: "not base64"}:                 400,
		{UUID: key.UUID, Signature: signature + "\n"}:             400,
		{UUID: "0-0", Signature: signature}:                       400,
	} {
		w := call(t.Context(), s, "POST", BasePath+"/auth/simpleSignIn", "", encode(req))
		reply := decode[signInReply](t, w)
		works := ask(t.Context(), s, reply.UUIDToken+reply.JWT).Code == http.StatusOK
		if w.Code != status || works != (status == 200) || (reply.UUIDToken != "") != req.UnitedToken {
			t.Errorf("%+v: got %d %s that works: %t; want %d", req, w.Code, w.Body, works, status)
		}
	}
}

func TestTokensEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{})
		want := func(token string, status int) {
			t.Helper()
			if got := ask(t.Context(), s, token).Code; got != status {
				t.Errorf("%s: got %d, want %d", token, got, status)
			}
		}
		first := decode[gatewayReply](t, call(t.Context(), s, "GET", GatewayPath, "", nil))
		if validTo, err := time.Parse(time.RFC3339, first.ValidTo); err != nil || time.Until(validTo) != 10*time.Hour {
			t.Errorf("valid to %s, %v", validTo, err)
		}
		pass(10*time.Hour - time.Second)
		second := decode[gatewayReply](t, call(t.Context(), s, "POST", GatewayPath, "", nil))
		want(first.Token, 200)
		pass(time.Second)
		want(first.Token, 401)
		want(second.Token, 200)
		s.RevokeTokens()
		want(second.Token, 401)
		want(StaticToken, 200)
	})
}

func TestRateIsOverASlidingSecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{RequestsPerSecond: 2})
		pass(900 * time.Millisecond)
		call(t.Context(), s, "GET", BasePath+"/auth/key", "", nil)
		call(t.Context(), s, "GET", GatewayPath, "", nil)
		ask(t.Context(), s, StaticToken)
		pass(200 * time.Millisecond)
		if w := ask(t.Context(), s, StaticToken); w.Code != http.StatusTooManyRequests || w.Header().Get("Retry-After") != "1" {
			t.Errorf("got %d with %v", w.Code, w.Header())
		}
		pass(800 * time.Millisecond)
		ask(t.Context(), s, StaticToken)
		if got, want := s.Stats(), (Stats{Lookups: 3, Codes: 20, SignIns: 1, Throttled: 1, PeakPerSecond: 3}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestRateGoesByArrivalInAnyOrder(t *testing.T) {
	for _, test := range []struct {
		milliseconds []int
		peak         int
	}{
		{[]int{0, 1000, 2000, 3000}, 1},
		{[]int{3000, 0, 2000, 1000}, 1},
		{[]int{999, 500, 0, 5000}, 3},
		{[]int{0, 900, 5000, 500, 500}, 4},
	} {
		start, arrived := time.Now(), time.Time{}
		s := New(Options{ArrivedAt: func(*http.Request) time.Time { return arrived }})
		for _, n := range test.milliseconds {
			arrived = start.Add(time.Duration(n) * time.Millisecond)
			ask(t.Context(), s, StaticToken)
		}
		if got := s.Stats().PeakPerSecond; got != test.peak {
			t.Errorf("arrivals at %d ms have a peak of %d, want %d", test.milliseconds, got, test.peak)
		}
	}
}

func TestLatencyAndPassingDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{Day: 5, DayLength: time.Minute, Latency: 90 * time.Second})
		ask(t.Context(), s, StaticToken)
		if got := s.today(); got != 6 {
			t.Errorf("got day %d, want 6", got)
		}
		s.SetDay(20)
		s.SetLatency(150 * time.Second)
		ask(t.Context(), s, StaticToken)
		if got := s.today(); got != 22 {
			t.Errorf("got day %d, want 22", got)
		}
	})
}

func TestHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{})
		s.SetFault(Hang)
		impatient, leave := context.WithCancel(t.Context())
		done := make(chan *httptest.ResponseRecorder, 2)
		go func() { done <- ask(impatient, s, StaticToken) }()
		go func() { done <- ask(t.Context(), s, StaticToken) }()
		synctest.Wait()
		if len(done) > 0 {
			t.Error("a look-up did not hang")
		}
		leave()
		if w := <-done; w.Body.Len() > 0 {
			t.Errorf("a client that left got %s", w.Body)
		}
		s.SetFault(NoFault)
		if w := <-done; !json.Valid(w.Body.Bytes()) {
			t.Errorf("a client that stayed got %s", w.Body)
		}
	})
}

func TestOnlyOutageStopsSignIn(t *testing.T) {
	s := New(Options{})
	for fault, status := range map[Fault]int{Outage: 503, Throttle: 200, Forbidden: 200} {
		s.SetFault(fault)
		if got := call(t.Context(), s, "GET", BasePath+"/auth/key", "", nil).Code; got != status {
			t.Errorf("fault %d: got %d, want %d", fault, got, status)
		}
	}
}

func TestRandomFaults(t *testing.T) {
	s := New(Options{FaultRate: 0.2})
	met := map[Fault]int{}
	for range 5000 {
		met[s.admit(lookupPath, time.Now()).fault]++
	}
	if met[NoFault] < 3900 || met[NoFault] > 4100 || met[AllUnknown] > 0 || len(met) != int(AllUnknown) {
		t.Errorf("got %v, want a fifth spread over every fault but AllUnknown", met)
	}
}

func BenchmarkLookup(b *testing.B) {
	codes := make([]string, 1000)
	for i := range codes {
		codes[i] = Code(i * 1009) // of every kind
	}
	s, body := New(Options{}), encode(codes)
	b.ReportAllocs()
	for b.Loop() {
		s.ServeHTTP(&httptest.ResponseRecorder{}, request(b.Context(), "POST", lookupPath, StaticToken, body))
	}
}

func BenchmarkDelivery(b *testing.B) {
	for b.Loop() {
		Delivery()
	}
}
