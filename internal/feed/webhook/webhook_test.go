package webhook_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/feed"
	"sverka/internal/feed/webhook"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const secret = "whsec_c3ZlcmthIHRlc3RzIHNpZ24gd2l0aCB0aGlzIGtleQ=="

// receiver verifies each request with the standard's own library.
type receiver struct {
	*testing.T
	pool *pgxpool.Pool
	opts webhook.Options

	mu     sync.Mutex
	status func([]feed.Event) int
	ids    []string
	taken  []feed.Event
}

func newReceiver(t *testing.T) *receiver {
	t.Helper()
	t.Parallel()
	r := &receiver{T: t, pool: pgtest.New(t)}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.opts = webhook.Options{
		Name:      "hook",
		URL:       server.URL,
		Secret:    secret,
		BatchSize: 16,
		Timeout:   time.Minute,
		Log:       slog.New(slog.DiscardHandler),
	}
	return r
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	var payload struct{ Data []feed.Event }
	body, _ := io.ReadAll(req.Body)
	verifier, _ := standard.NewWebhook(secret)
	if err := verifier.Verify(body, req.Header); err != nil || json.Unmarshal(body,
		&payload) != nil || req.URL.Path != "/" || len(payload.Data) > r.opts.BatchSize {
		r.Errorf("%s got %s: %v", req.URL, body, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ids = append(r.ids, req.Header.Get("Webhook-Id"))
	if r.status != nil && r.status(payload.Data) != http.StatusOK {
		w.Header().Set("Location", "/elsewhere")
		http.Error(w, "not this one", r.status(payload.Data))
		return
	}
	r.taken = append(r.taken, payload.Data...)
}

func (r *receiver) answer(status func([]feed.Event) int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}

func (r *receiver) seen() (ids []string, taken []feed.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.ids), slices.Clone(r.taken)
}

// deliver starts a node.
func (r *receiver) deliver() {
	hook, err := webhook.New(r.opts)
	pgtest.Must(r, err)
	var (
		hub  postgres.Hub
		node sync.WaitGroup
	)
	node.Go(func() { hub.Listen(r.Context(), r.pool) })
	node.Go(func() { hook.Run(r.Context(), r.pool, &hub) })
	r.Cleanup(node.Wait)
}

func (r *receiver) check(status, owner string) {
	pgtest.Must(r, histest.Check(r.Context(), r.pool, apitest.Codes(0, 40),
		histest.All(histest.Info{Status: status, OwnerINN: owner})))
}

func (r *receiver) awaitLag(want int64) {
	r.Helper()
	pgtest.Await(r, fmt.Sprint("the lag is ", want), func() bool {
		list, err := feed.List(r.Context(), r.pool)
		pgtest.Must(r, err)
		return len(list) == 1 && list[0].Events == want
	})
}

func (r *receiver) awaitParked(n int) (parked []feed.Parked) {
	r.Helper()
	pgtest.Await(r, fmt.Sprint(n, " events are parked"), func() bool {
		parked = nil
		pgtest.Must(r, feed.EachParked(r.Context(), r.pool, "hook", func(p feed.Parked) error {
			parked = append(parked, p)
			return nil
		}))
		return len(parked) == n && !slices.ContainsFunc(parked, func(p feed.Parked) bool { return p.Replay })
	})
	return parked
}

// versions returns those that were taken of one code, in their order.
func (r *receiver) versions(code string) (numbers string) {
	_, taken := r.seen()
	for _, e := range taken {
		if e.CIS == code {
			numbers += fmt.Sprint(e.LifecycleNum)
		}
	}
	return numbers
}

func TestTwoNodesDeliverOnceWhatPassesTheFilter(t *testing.T) {
	r := newReceiver(t)
	r.opts.Filter, _ = feed.Conditions{Kinds: []string{"changed", "forgotten"}, Fields: []string{"owner_inn"}}.Parse(rules.Policy{},
		nil)
	r.deliver()
	r.deliver()
	r.check("A", "1")
	r.check("B", "1")
	r.check("B", "2")
	_, err := queue.Forget(t.Context(), r.pool, apitest.Codes(0, 1))
	pgtest.Must(t, err)
	r.awaitLag(0)

	_, taken := r.seen()
	pgtest.Equal(t, "events", len(taken), 41)
	pgtest.Equal(t, "versions", r.versions(simulator.Code(0)), "33")
}

func TestATransientFailureKeepsTheOffset(t *testing.T) {
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusUnauthorized, http.StatusTemporaryRedirect} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			r := newReceiver(t)
			r.answer(func([]feed.Event) int { return status })
			r.check("A", "1")
			r.deliver()
			pgtest.Await(t, "it is tried again", func() bool { ids, _ := r.seen(); return len(ids) >= 2 })
			r.awaitLag(40)
			r.answer(nil)
			r.awaitLag(0)

			ids, taken := r.seen()
			pgtest.Equal(t, "the id of a repeat", ids[1], ids[0])
			pgtest.Equal(t, "events", len(taken), 40)
			r.awaitParked(0)
		})
	}
}

func refuse(code string, version int32) func([]feed.Event) int {
	return func(events []feed.Event) int {
		if slices.ContainsFunc(events, func(e feed.Event) bool { return e.CIS == code && e.LifecycleNum == version }) {
			return http.StatusUnprocessableEntity
		}
		return http.StatusOK
	}
}

func TestARefusedEventIsParkedAndReplayed(t *testing.T) {
	r := newReceiver(t)
	code := simulator.Code(7)
	r.answer(refuse(code, 2))
	for _, status := range []string{"A", "B", "C"} {
		r.check(status, "1")
	}
	r.deliver()
	r.awaitLag(0)
	pgtest.Equal(t, "cause", r.awaitParked(1)[0].Cause, `HTTP 422: "not this one"`)

	_, err := feed.Retention{}.Trim(t.Context(), r.pool)
	pgtest.Must(t, err)
	for _, parked := range []int{1, 0} {
		_, err := feed.ReplayParked(t.Context(), r.pool, "hook")
		pgtest.Must(t, err)
		r.awaitParked(parked)
		r.answer(nil)
	}
	_, taken := r.seen()
	pgtest.Equal(t, "events", len(taken), 120)
	pgtest.Equal(t, "versions", r.versions(code), "132")
}

func TestARefusalStopsItsBucketToKeepTheOrder(t *testing.T) {
	for want, release := range map[string]func(context.Context, *pgxpool.Pool, string) (int,
		error){"1234": feed.ReplayParked, "134": feed.DiscardParked} {
		t.Run(want, func(t *testing.T) {
			r := newReceiver(t)
			code := simulator.Code(7)
			r.opts.Stop = true
			r.answer(refuse(code, 2))
			for _, status := range []string{"A", "B", "C"} {
				r.check(status, "1")
			}
			r.deliver()
			parked := r.awaitParked(1)[0].Event
			r.check("D", "1")
			r.awaitLag(pgtest.Value[int64](t, r.pool,
				"SELECT last_seq FROM sverka.buckets WHERE bucket = $1", cis.Bucket(code)) - parked.Seq)
			pgtest.Equal(t, "while stopped", r.versions(code), "1")

			r.answer(nil)
			_, err := release(t.Context(), r.pool, "hook")
			pgtest.Must(t, err)
			r.awaitLag(0)
			pgtest.Equal(t, "afterwards", r.versions(code), want)
		})
	}
}
