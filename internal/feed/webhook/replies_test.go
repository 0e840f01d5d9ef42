package webhook_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sverka/internal/feed"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// watchLog returns what nodes that start later will log.
func (r *receiver) watchLog() *clitest.Buffer {
	var log clitest.Buffer
	r.opts.Log = slog.New(slog.NewTextHandler(&log, nil))
	return &log
}

func (r *receiver) awaitLog(log *clitest.Buffer, text string) {
	r.Helper()
	pgtest.Await(r, "the log says "+text, func() bool { return strings.Contains(log.String(), text) })
}

// replace points the hook at another handler.
func (r *receiver) replace(handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	r.Cleanup(server.Close)
	r.opts.URL = server.URL
}

func TestAGoneReceiverIsDisabledUntilItIsEnabled(t *testing.T) {
	r := newReceiver(t)
	r.answer(func([]feed.Event) int { return http.StatusGone })
	r.check("A", "1")
	t.Run("the first node", func(t *testing.T) {
		first := &receiver{T: t, pool: r.pool, opts: r.opts}
		log := first.watchLog()
		first.deliver()
		first.awaitLog(log, "sverka feed enable --consumer hook")
	})

	r.answer(nil)
	r.check("B", "1")
	log := r.watchLog()
	r.deliver()
	r.awaitLog(log, "the webhook is disabled")
	list, err := feed.List(t.Context(), r.pool)
	pgtest.Must(t, err)
	pgtest.Equal(t, "it is listed as disabled", list[0].DisabledAt != nil, true)
	ids, _ := r.seen()
	pgtest.Equal(t, "requests", len(ids), 1)

	pgtest.Equal(t, "a wrong name is refused", errors.Is(feed.Enable(t.Context(), r.pool, "other"), feed.ErrNoConsumer), true)
	pgtest.Must(t, feed.Enable(t.Context(), r.pool, "hook"))
	r.awaitLag(0)
	_, taken := r.seen()
	pgtest.Equal(t, "events", len(taken), 80)
}

func TestRetryAfterSetsThePause(t *testing.T) {
	sent := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC) // The receiver's clock is wrong.
	for header, pause := range map[string]string{
		"90": "1m30s", "100000": "1h0m0s", sent.Add(10 * time.Minute).Format(http.TimeFormat): "10m0s",
	} {
		t.Run(pause, func(t *testing.T) {
			r := newReceiver(t)
			r.replace(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Date", sent.Format(http.TimeFormat))
				w.Header().Set("Retry-After", header)
				w.WriteHeader(http.StatusTooManyRequests)
			})
			log := r.watchLog()
			r.check("A", "1")
			r.deliver()
			r.awaitLog(log, "in="+pause)
		})
	}
}

func TestEchoedSecretsAreNotKeptOrLogged(t *testing.T) {
	r := newReceiver(t)
	var requests atomic.Int32
	r.replace(func(w http.ResponseWriter, req *http.Request) {
		if requests.Add(1) == 1 {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprintf(conn, "%s\r\n\r\n", req.URL)
			conn.Close()
			return
		}
		// The header's value lies across the 200th byte.
		http.Error(w, fmt.Sprintf("%-183s%s", req.URL, req.Header.Get("Authorization")), http.StatusBadRequest)
	})
	r.opts.URL += "/in?key=S3CRET-of-the-url"
	r.opts.Headers = map[string]string{"Authorization": "Bearer S3CRET-of-the-header-which-is-long"}
	log := r.watchLog()
	pgtest.Must(t, histest.Check(t.Context(), r.pool, apitest.Codes(0, 1), histest.All(histest.Info{Status: "A"})))
	r.deliver()

	cause := r.awaitParked(1)[0].Cause
	r.awaitLog(log, "malformed HTTP")
	if strings.Contains(cause+log.String(), "S3CRET") || strings.Count(cause, "[hidden]") != 2 {
		t.Errorf("the cause is %s, and the log:\n%s", cause, log)
	}
}
