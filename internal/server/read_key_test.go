package server_test

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

// A keyHolder calls a node with one key.
type keyHolder struct {
	node *node
	key  string
}

// newKey makes a key. The flags are those of `key add`.
func (n *node) newKey(name string, flags ...string) keyHolder {
	n.Helper()
	return keyHolder{n, n.sverka(append([]string{"key", "add", name}, flags...)...)}
}

func (k keyHolder) call(what, body string, headers ...string) response {
	k.node.Helper()
	return k.node.call(what, body, append(headers, "Authorization", "Bearer "+k.key)...)
}

// events returns the number of events that a read of the feed gives.
func (k keyHolder) events(query string) int {
	k.node.Helper()
	return len(k.call("GET /v1/changes?"+query, "").is(200).fields().Events)
}

// ack acknowledges a page of the consumer erp.
func (k keyHolder) ack(cursor string) response {
	k.node.Helper()
	return k.call("POST /v1/changes/ack", fmt.Sprintf(`{"consumer": "erp", "cursor": %q}`, cursor))
}

func (n *node) readerAndWriter() (reader, writer keyHolder) {
	n.Helper()
	return n.newKey("reader", "--scope", "read"), n.newKey("writer", "--scope", "write")
}

// rowVersions returns a text that changes with each write to the tables, even one that stores the same values.
func (n *node) rowVersions(tables ...string) string {
	n.Helper()
	var all []string
	for _, table := range tables {
		query := "SELECT coalesce(string_agg(xmin::text, ' ' ORDER BY xmin::text), '') FROM sverka." + table
		all = append(all, table+": "+pgtest.Value[string](n, n.pool, query))
	}
	return strings.Join(all, "\n")
}

func TestAReadKeyCreatesNoConsumer(t *testing.T) {
	n := newNode(t)
	reader, writer := n.readerAndWriter()
	writer.call("POST /v1/checks?wait=60s", codes(0, 50)).is(202)

	reader.call("GET /v1/changes?consumer=erp&from=end", "").is(404, "sverka feed seek")
	page := reader.call("GET /v1/changes?consumer=erp", "").is(200).fields()
	pgtest.Equal(t, "events that the read key sees", len(page.Events), 50)
	pgtest.Equal(t, "events of two parts", reader.events("consumer=erp&part=1/2")+reader.events("consumer=erp&part=2/2"), 50)
	writer.ack(page.Cursor).is(409, "scope write")
	pgtest.Equal(t, "consumers", pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.consumers"), 0)
	pgtest.Equal(t, "events of the real consumer", writer.events("consumer=erp"), 50)

	n.sverka("feed", "seek", "--consumer", "watcher", "end")
	writer.call("POST /v1/checks?wait=60s", codes(50, 53)).is(202)
	pgtest.Equal(t, "events since the seek", reader.events("consumer=watcher&from=end"), 3)
}

func TestAReadKeySplitsNoConsumer(t *testing.T) {
	n := newNode(t)
	reader, writer := n.readerAndWriter()
	writer.call("POST /v1/checks?wait=60s", codes(0, 50)).is(202)
	first := writer.call("GET /v1/changes?consumer=erp&part=1/2", "").is(200).fields()
	left := 50 - len(first.Events)
	before := n.rowVersions("consumers")

	pgtest.Equal(t, "events of the whole", reader.events("consumer=erp"), 50)
	pgtest.Equal(t, "events of the other part", reader.events("consumer=erp&part=2/2"), left)
	reader.call("GET /v1/changes?consumer=erp&part=7/256&part_by=owner_inn&from=end", "").is(200)
	pgtest.Equal(t, "the consumer", n.rowVersions("consumers"), before)

	writer.ack(first.Cursor).is(204)
	whole := reader.call("GET /v1/changes?consumer=erp", "").is(200).fields()
	pgtest.Equal(t, "events that are not acknowledged", len(whole.Events), left)
	writer.ack(whole.Cursor).is(409, "scope write")

	// A program may read with one key, and acknowledge with another.
	writer.ack(reader.call("GET /v1/changes?consumer=erp&part=2/2", "").is(200).fields().Cursor).is(204)
	pgtest.Equal(t, "events at the end", writer.events("consumer=erp"), 0)
}

func TestAWaitingReadKeyKeepsNoReaderOut(t *testing.T) {
	n := newNode(t)
	reader, writer := n.readerAndWriter()
	pgtest.Equal(t, "events at first", writer.events("consumer=erp"), 0)

	var waiter sync.WaitGroup
	defer waiter.Wait()
	waiter.Go(func() { reader.call("GET /v1/changes?consumer=erp&wait=60s", "").is(200, "first_seen") })
	pgtest.Await(t, "the read key waits", func() bool {
		return strings.Contains(n.call("GET /metrics", "").body, "sverka_http_waiting_requests 1\n")
	})
	pgtest.Equal(t, "events of the real consumer", writer.events("consumer=erp&wait=1s"), 0)
	writer.call("POST /v1/checks", codes(0, 1)).is(202)
}

func TestNoRouteLetsAReadKeyWrite(t *testing.T) {
	c := newCompany(t)
	reader, writer := c.readerAndWriter()
	c.knows(sound, shoe(1), shoe(2), shoe(3))
	id := writer.call("POST /v1/checks?wait=60s", body(shoe(1), shoe(2))).is(202).fields().ID
	document := "/v1/checks/" + id
	writer.call("POST "+document+"/scans", body(shoe(1), shoe(2), shoe(3))).is(200)
	reader.call("GET "+document+"?wait=60s", "").is(200, `"state":"done"`, `"extra":1`)
	writer.events("consumer=erp")

	written := func() string {
		return c.rowVersions("consumers", "parked_events", "events", "checks", "check_pages", "scans", "codes", "current_versions", "journal")
	}
	before := written()
	requests := len(c.registry.Lookups())

	queries := map[string]string{
		"GET /v1/codes":   "?cis=" + url.QueryEscape(shoe(1)),
		"GET /v1/find":    "?index=parent&value=" + url.QueryEscape(simulator.Code(1)),
		"GET /v1/changes": "?consumer=erp&kinds=forgotten",
	}
	for route, scope := range scopeOf {
		if scope != "read" {
			continue
		}
		request := ""
		if strings.HasPrefix(route, "POST") {
			request = body(shoe(1), shoe(4))
		}
		reader.call(strings.Replace(route, "{id}", id, 1)+queries[route], request).is(200)
		pgtest.Equal(t, "rows after "+route, written(), before)
	}
	pgtest.Equal(t, "requests to the registry", len(c.registry.Lookups()), requests)

	// Sverka still keeps the verdicts fresh for such a key, or it would read an old ok.
	c.knows(blocked, shoe(1))
	pgtest.Exec(t, c.pool, "UPDATE sverka.current_versions SET updated_at = now() - interval '16 minutes'")
	reader.call("GET "+document+"?wait=60s", "").is(200, `"state":"done"`)
	pgtest.Equal(t, "blocked lines", len(reader.call("GET "+document+"/items?reason=blocked", "").is(200).fields().Items), 1)
}
