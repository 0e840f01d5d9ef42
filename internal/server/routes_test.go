package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestAddingAndShowingCodes(t *testing.T) {
	n := newNode(t)
	n.call("POST /v1/codes", codes(0, 3, `"ref": "order 7"`, `"priority": 9`)).
		is(200, `"read":3,"rejected":0`, `"added":3,"known":0`)
	text := simulator.Code(2) + "\x1d93Zz01\r\njunk\r\n" + simulator.Code(3)
	n.call("POST /v1/codes?scheduled_at=2999-01-01T00:00:00Z", text, "Content-Type", "text/plain; charset=utf-8").
		is(200, `"read":3,`, `"added":1,"known":1`, `"rejections":[{"line":2,"text":"junk"`)

	show := func(i int) response { return n.call("GET /v1/codes?cis="+url.QueryEscape(simulator.Code(i)), "") }
	pgtest.Await(t, "a code is checked", func() bool { return strings.Contains(show(1).body, "PROCESSED") })
	show(1).is(200, `"ref":"order 7"`, `"status":"`+simulator.Truth(simulator.Code(1), 0).Status, `"versions":[`)
	show(3).is(200, `"record_status":"NEW"`, "2999")
	show(4).is(404)
	n.call("GET /v1/codes?cis=junk", "").is(422, "a valid code looks like")
	n.call("GET /v1/codes", "").is(422)
}

func TestBadRequestsAreProblems(t *testing.T) {
	n := newNode(t)
	for _, path := range []string{"POST /v1/codes", "POST /v1/checks"} {
		n.call(path, `{"codes": [`).is(400, "not JSON")
		n.call(path, codes(0, 1)+"{}").is(400)
		n.call(path, `["a"]`).is(422, "must be an object")
		n.call(path, `{"codes": [1]}`).is(422, "array of strings")
		n.call(path, `{"codes": []}`).is(422, "no codes")
		n.call(path, codes(0, 1, `"onwer": "7700000001"`)).is(422, "onwer")
		n.call(path+"?onwer=7700000001", codes(0, 1)).is(422, "onwer")
		n.call(path, codes(0, 1, `"ref": "\u0000"`)).is(422, "ref")
		n.call(path, codes(0, 1), "Content-Type", "application/x-www-form-urlencoded").is(415, "Content-Type")
	}
	n.call("POST /v1/codes", codes(0, 1, `"priority": 256`)).is(422, "priority")
	n.call("POST /v1/checks", codes(0, 1, `"owner": "us"`)).is(422, "tax number")
	n.call("POST /v1/checks", codes(0, 1, `"max_age": "-1s"`)).is(422, "max_age")
	n.call("POST /v1/checks?wait=long", codes(0, 1)).is(422, "wait")
	n.call("POST /v1/discrepancies/accept", codes(0, 1)).is(422, "note must say why")
	n.call("GET /v1/discrepancies?older_than=long", "").is(422, "older_than")
	n.call("GET /v1/discrepancies", "").is(409, "needs_tax_number")
	n.call("GET /v1/find?index=parent&value=x&next=-1", "").is(422, "next must be")
	n.call("POST /v1/stock/add?place=Shop", `{"codes": []}`).is(422, "no codes")
	n.call("GET /v1/checks/%00", "").is(404)
	n.call("GET /v1/find?index=parent&value=%00", "").is(200, `"items":[]`)
	n.call("GET /v1/nothing", "").is(404, "/openapi.json")
	pgtest.Equal(t, "Allow", n.call("DELETE /v1/checks", "").is(405).header.Get("Allow"), "GET, HEAD, POST")
	pgtest.Equal(t, "what was stored",
		pgtest.Value[int](t, n.pool, "SELECT (SELECT count(*) FROM sverka.codes) + count(*) FROM sverka.checks"), 0)
}

func TestChanges(t *testing.T) {
	n := newNode(t)
	n.call("GET /v1/changes?consumer=tills", "").is(200, `"events":[]`)
	n.call("POST /v1/codes", codes(0, 5)).is(200)
	first := n.call("GET /v1/changes?consumer=tills&wait=50s&limit=3", "").is(200, `"kind":"first_seen"`).fields()
	pgtest.Equal(t, "events", len(first.Events), 3)
	pgtest.Equal(t, "events that come again", len(n.call("GET /v1/changes?consumer=tills", "").is(200).fields().Events), 5)

	ack := func(consumer, cursor string) response {
		return n.call("POST /v1/changes/ack", fmt.Sprintf(`{"consumer": %q, "cursor": %q}`, consumer, cursor))
	}
	ack("tills", first.Cursor).is(204)
	ack("tills", first.Cursor).is(204)
	ack("other", first.Cursor).is(409)
	ack("tills", "junk").is(422)
	pgtest.Equal(t, "events left", len(n.call("GET /v1/changes?consumer=tills", "").is(200).fields().Events), 2)

	one := n.call("GET /v1/changes?consumer=split&part=1/2", "").is(200)
	two := n.call("GET /v1/changes?consumer=split&part=2/2", "").is(200)
	pgtest.Equal(t, "events of both parts", len(one.fields().Events)+len(two.fields().Events), 5)
	n.call("GET /v1/changes?consumer=split&part=3/2", "").is(422)
	n.call("GET /v1/changes", "").is(422)
}

func TestFindingInPages(t *testing.T) {
	n := newNode(t)
	find := "GET /v1/find?index=owner_inn&value=" + simulator.Owner
	n.call(find, "").is(404, "index add")
	n.call("POST /v1/checks?wait=50s", codes(0, 250)).is(202, `"state":"done"`)
	n.sverka("index", "add", "owner_inn")
	n.sverka("index", "build", "owner_inn")

	found := map[string]bool{}
	for page := (fields{Next: "0"}); page.Next != ""; {
		page = n.call(find+"&next="+page.Next, "").is(200).fields()
		pgtest.Equal(t, "a page is within its limit", len(page.Items) <= 100, true)
		for _, hit := range page.Items {
			found[hit.CIS] = true
		}
	}
	for _, code := range apitest.Codes(0, 250) {
		pgtest.Equal(t, code+" is found", found[code], simulator.Truth(code, 0).OwnerINN == simulator.Owner)
	}
}

func TestOperating(t *testing.T) {
	n := newNode(t)
	n.registry.Refuse(http.StatusForbidden, func(code string) bool { return code == simulator.Code(1) })
	n.call("POST /v1/checks?wait=50s", codes(0, 2)).is(202, `"unknown":1`)
	n.call("GET /v1/errors", "").is(200, `"cause":"forbidden"`)

	n.call("POST /v1/pause", `{"lane": "new", "reason": "stocktaking", "for": "1h"}`).is(204)
	n.call("GET /v1/status", "").is(200, "stocktaking", "localhost over HTTP", `"error":1`)
	n.call("POST /v1/pause", `{"lane": "old"}`).is(422)
	n.call("POST /v1/pause", `{"for": "0s"}`).is(422, "for must be longer than 0s")
	n.refusesCommand("--for must be longer than 0s", "pause", "--for", "0s")
	pgtest.Equal(t, "pauses", pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.pauses"), 1)
	n.registry.Intercept(nil)
	n.call("POST /v1/errors/retry", `{"cause": "timeout"}`).is(200, `"retried":0`)
	n.call("POST /v1/errors/retry", "").is(200, `"retried":1`)
	n.call("POST /v1/resume", "").is(204)
	pgtest.Await(t, "the code is checked",
		func() bool { return strings.Contains(n.call("GET /v1/status", "").body, `"processed":2`) })

	n.call("GET /v1/runs", "").is(200, `"items":[]`)
	n.call("GET /metrics", "").is(200, `sverka_http_requests_total{`, `sverka_check_`)
}

func TestTheProbes(t *testing.T) {
	n := newNode(t, "RETRY_BACKOFF", "1h")
	n.registry.SetFault(simulator.Outage)
	n.call("POST /v1/checks?wait=50s", codes(0, 1)).is(202, `"unknown":1`)
	n.call("GET /healthz", "").is(200)
	n.call("GET /readyz", "").is(200)

	name := n.pool.Config().ConnConfig.Database
	other := pgtest.New(t)
	pgtest.Exec(t, other, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS false")
	pgtest.Exec(t, other, "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1", name)
	n.call("GET /healthz", "").is(200)
	n.call("GET /readyz", "").is(503)
	n.call("GET /v1/status", "").is(503, "database")
	pgtest.Exec(t, other, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS true")
	pgtest.Await(t, "it is ready again", func() bool { return n.call("GET /readyz", "").status == 200 })
}
