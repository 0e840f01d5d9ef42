package server_test

import (
	"net/url"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestStockAndDiscrepanciesOverHTTP(t *testing.T) {
	n := newNode(t, "ACCOUNTS_DEFAULT_INN", simulator.Owner)
	n.sverka("pause")
	n.call("PUT /v1/stock?place=Shop", codes(0, 1200)).is(200, `"read":1200`, `"added":1200`)
	n.call("PUT /v1/stock?place=Shop", codes(0, 10)).is(409, "1190 of 1200", "force=true")
	n.call("PUT /v1/stock?place=Shop&dry_run=true", codes(0, 10)).is(200, `"removed":1190`, `"refusal":"the load`)
	n.call("PUT /v1/stock", codes(0, 10)).is(422, "either place")
	n.call("GET /v1/discrepancies?place=Shpo", "").is(404)
	n.call("GET /v1/discrepancies?reason=odd", "").is(422, "not_in_stock")
	n.call("GET /v1/discrepancies?next=odd", "").is(422)
	first := n.call("GET /v1/discrepancies?place=shop&reason=not_checked", "").is(200, `"open":1200`).fields()
	second := n.call("GET /v1/discrepancies?next="+first.Next, "").is(200, `"next":null`).fields()
	pgtest.Equal(t, "pages", [2]int{len(first.Items), len(second.Items)}, [2]int{1000, 200})

	blocked := simulator.FindItem(0, simulator.Blocked)
	n.call("POST /v1/stock/remove", codes(0, 1200)).is(200, `"removed":1200`)
	n.call("POST /v1/stock/add?place_column=2", blocked+"\t=Shelf\n", "Content-Type", "text/plain").is(200, `"added":1`)
	n.call("GET /v1/stock", "").is(200, `{"items":[{"place":"=Shelf","listed":1,"loaded_at":null}]}`)
	n.call("GET /v1/codes?cis="+url.QueryEscape(blocked), "").is(200, `"place":"=Shelf","place_since":"`)
	n.sverka("resume")
	pgtest.Await(t, "the block is found",
		func() bool { return len(n.call("GET /v1/discrepancies?reason=blocked", "").fields().Items) == 1 })
	n.call("GET /metrics", "").is(200, `sverka_discrepancies{reason="blocked"} 1`, `sverka_discrepancies{reason="expired"} 0`)
	n.call("GET /v1/discrepancies/report?format=csv&lang=ru&reason=blocked", "").is(200, "'=Shelf;Заблокирован", ";Особое состояние\r\n")
	n.call("POST /v1/discrepancies/accept", blocked, "Content-Type", "text/plain").is(422, "note must say why")
	n.call("POST /v1/discrepancies/accept?note=known", blocked, "Content-Type", "text/plain").is(200, `"accepted":1`)
	n.call("GET /v1/discrepancies?accepted=true&reason=blocked", "").is(200, `"accepted_by":"localhost over HTTP"`, `"open":0`)
	n.call("GET /metrics", "").is(200, `sverka_discrepancies{reason="blocked"} 0`)
}

func TestTheCommandAndTheRouteChangeTheStockAlike(t *testing.T) {
	n := newNode(t)
	n.sverka("pause")
	twoPlaces := simulator.Code(0) + "\tShop\n" + simulator.Code(0) + "\tShelf\n"
	n.call("POST /v1/stock/add?place_column=2", twoPlaces, "Content-Type", "text/plain").is(409, "in only one place")
	n.call("POST /v1/stock/add?place_column=2&dry_run=true", twoPlaces, "Content-Type", "text/plain").
		is(200, `"refusal":"a code can be in only one place`, `"refusal_message":{"code":"two_places"`)

	dryRun := n.env.Start(t, twoPlaces, "stock", "add", "--place-column", "2", "--dry-run", "-")
	dryRun.Exits(t, 0)
	pgtest.Contains(t, dryRun.Err.String(), "would be refused, because a code can be in only one place")
	pgtest.Lacks(t, dryRun.Err.String(), "--force") // `stock add` has no such flag.

	n.call("POST /v1/stock/add?place=+", codes(0, 1)).is(422, "place is wrong: the place has no name")
	n.refusesCommand("--place is wrong: the place has no name", "stock", "add", "--place", " ", "-")
	n.call("POST /v1/stock/add?place=Shop&account=diary", codes(0, 1)).is(422, "there is no account")
	n.refusesCommand("there is no account", "stock", "add", "--place", "Shop", "--account", "diary", "-")
	pgtest.Equal(t, "stored codes", pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.codes"), 0)
}
