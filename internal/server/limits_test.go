package server_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestUploadsAtOnceAreLimited(t *testing.T) {
	const atOnce, queued = 4, 32
	n := newNode(t)
	code := simulator.Code(0)
	// Each upload is told to continue once it has a slot, and holds that until it sends its body.
	statuses := make(chan int, 100)
	sendBodies := make(chan struct{})
	for range atOnce + queued + 1 {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(n.address, "http://"))
		pgtest.Must(t, err)
		defer conn.Close()
		fmt.Fprintf(conn, "POST /v1/codes HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
			len(code))
		go func() {
			for replies := bufio.NewReader(conn); ; {
				resp, err := http.ReadResponse(replies, nil)
				if err != nil {
					statuses <- 0
					return
				}
				resp.Body.Close()
				statuses <- resp.StatusCode
				if resp.StatusCode != http.StatusContinue {
					return
				}
				<-sendBodies
				fmt.Fprint(conn, code)
			}
		}()
	}
	next := func(count int) string {
		seen := map[int]int{}
		for range count {
			seen[<-statuses]++
		}
		return fmt.Sprint(seen)
	}
	pgtest.Equal(t, "the first replies", next(atOnce+1), "map[100:4 429:1]")
	refused := n.call("POST /v1/checks", code, "Content-Type", "text/plain").is(429, "other uploads")
	pgtest.Equal(t, "Retry-After", refused.header.Get("Retry-After"), "5")
	n.call("POST /v1/checks", codes(0, 1)).is(202)

	close(sendBodies)
	pgtest.Equal(t, "the later replies", next(atOnce+2*queued), "map[100:32 200:36]")
}

func TestReportsAtOnceAreLimited(t *testing.T) {
	const atOnce, queued = 2, 32
	n := newNode(t, "DATABASE_POOL_SIZE", "16") // The lock below also holds up the background loops.
	n.call("GET /v1/report?format=csv", "").is(200)
	lock, err := n.pool.Begin(t.Context())
	pgtest.Must(t, err)
	_, err = lock.Exec(t.Context(), "LOCK sverka.states")
	pgtest.Must(t, err)
	replies := make(chan response)
	for range atOnce + queued + 1 {
		go func() { replies <- n.call("GET /v1/report?format=csv", "") }()
	}
	(<-replies).is(429, "other reports")
	pgtest.Must(t, lock.Rollback(t.Context()))
	for range atOnce + queued {
		(<-replies).is(200, "What happened")
	}
}

func TestTimesAtTheEndsOfTheCalendar(t *testing.T) {
	const tooLate = "9999-12-31T23:59:59-23:00"
	// The zone of the process moves the last hours of the year 9999 into the next.
	n := newNode(t, "TZ", "Europe/Moscow")
	n.call("POST /v1/pause", "").is(204)
	n.call("POST /v1/codes", codes(0, 1, `"scheduled_at": "`+tooLate+`"`)).is(422, "scheduled_at must be before")
	n.call("POST /v1/codes?scheduled_at="+tooLate, simulator.Code(0), "Content-Type", "text/plain").
		is(422, "scheduled_at must be before")
	add := n.env.Start(t, simulator.Code(0), "add", "--at", tooLate, "-")
	add.Says(t, "--at must be before")
	add.Exits(t, 2)
	pgtest.Exec(t, n.pool, "INSERT INTO sverka.inbox (code, scheduled_at) VALUES ($1, '10000-01-01 00:00:00+00')",
		simulator.Code(0))
	pgtest.Await(t, "the inbox rejects it",
		func() bool { return pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.inbox_rejected") == 1 })

	show := "GET /v1/codes?cis=" + url.QueryEscape(simulator.Code(0))
	n.call("POST /v1/codes", codes(0, 1, `"scheduled_at": "9999-12-31T23:59:59Z"`)).is(200, `"added":1`)
	n.call(show, "").is(200, `"scheduled_at":"9999-12-31T23:59:59Z"`)
	n.call("POST /v1/codes", codes(0, 1, `"scheduled_at": "0000-01-01T00:00:00+23:00"`)).is(200, `"known":1`)
	n.call(show, "").is(200, `"scheduled_at":"2`)

	// Earlier versions stored such times.
	for stored, shown := range map[string]string{
		"10000-01-01 22:59:59+00":   "9999-12-31T23:59:59Z",
		"0002-12-31 01:00:00+00 BC": "0000-01-01T00:00:00Z",
	} {
		pgtest.Exec(t, n.pool, "UPDATE sverka.current_versions SET scheduled_at = '"+stored+"'")
		n.call(show, "").is(200, shown)
		n.call("GET /v1/status", "").is(200)
		pgtest.Contains(t, n.sverka("show", "--json", simulator.Code(0)), shown)
	}
}
