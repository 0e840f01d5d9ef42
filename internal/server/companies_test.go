package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// A pair is two companies in one installation: the accounts default and dairy, each with a key of its own.
type pair struct {
	*company
	a, b, admin keyHolder
}

const innA, innB = clitest.DefaultINN, clitest.DairyINN

func ownedBy(owner string, contents ...string) goods {
	return goods{Status: "INTRODUCED", Owner: owner, Child: contents}
}

func shoes(from, to int) (codes []string) {
	for n := from; n < to; n++ {
		codes = append(codes, shoe(n))
	}
	return codes
}

func newPair(t *testing.T, settings ...string) pair {
	t.Helper()
	c := newStoppedCompany(t, settings...)
	c.env = c.env.WithDairy()
	c.start()
	return pair{
		company: c,
		a:       c.newKey("a", "--scope", "write", "--account", "default"),
		b:       c.newKey("b", "--scope", "write", "--account", "dairy"),
		admin:   c.newKey("admin", "--scope", "admin"),
	}
}

// settle waits until every code has its answer, and every answer its review.
func (g pair) settle() {
	g.Helper()
	const work = `SELECT (SELECT count(*) FROM sverka.current_versions WHERE record_status = 'NEW' AND NOT forgotten) +
		(SELECT count(*) FROM sverka.readings WHERE found IS NULL) + (SELECT count(*) FROM sverka.reviews)`
	pgtest.Await(g, "all work is done", func() bool {
		g.admin.call("GET /v1/discrepancies", "").is(200)
		return pgtest.Value[int](g, g.pool, work) == 0
	})
}

func (g pair) recheck(codes ...string) {
	g.Helper()
	g.admin.call("POST /v1/checks?wait=50s&max_age=0s", body(codes...)).is(202, `"state":"done"`)
	g.settle()
}

type discrepancy struct{ CIS, Place, Account, Reason string }

func (k keyHolder) discrepancies() []discrepancy {
	k.node.Helper()
	var page struct{ Items []discrepancy }
	k.call("GET /v1/discrepancies", "").is(200).decode(&page)
	return page.Items
}

// finds expects the counts of the key's discrepancies, each as "2 blocked in Shop".
func (g pair) finds(k keyHolder, want ...string) {
	g.Helper()
	g.settle()
	counts := map[string]int{}
	for _, d := range k.discrepancies() {
		counts[strings.TrimSuffix(d.Reason+" in "+d.Place, " in ")]++
	}
	var got []string
	for what, n := range counts {
		got = append(got, fmt.Sprint(n, " ", what))
	}
	slices.Sort(got)
	slices.Sort(want)
	pgtest.Equal(g, "discrepancies", fmt.Sprint(got), fmt.Sprint(want))
}

const (
	placeRows   = "SELECT concat_ws(' ', account, place, count(*)) FROM sverka.stock GROUP BY account, place"
	accountRows = "SELECT concat_ws(' ', account, count(*)) FROM sverka.code_history WHERE is_current AND NOT forgotten GROUP BY account"
)

func TestEachCompanyHasItsOwnPlaces(t *testing.T) {
	g := newPair(t)
	g.knows(ownedBy(innA), shoes(0, 5)...)
	g.knows(ownedBy(innB), shoes(5, 9)...)
	g.pipe(shoes(0, 5), 0, "stock", "load", "--place", "Склад", "--account", "default", "-")
	g.pipe(shoes(5, 8), 0, "stock", "load", "--place", "склад", "--account", "dairy", "-")
	g.awaitRows(placeRows, "default Склад 5", "dairy склад 3")
	g.finds(g.admin)

	pgtest.Contains(t, g.pipe(shoes(0, 1), 2, "stock", "add", "--place", "Склад", "-"), "--account must be named", "several accounts")
	pgtest.Contains(t, g.pipe(shoes(0, 1), 2, "stock", "add", "--place", "Shop", "-"), "--account must be named", "is new")
	g.admin.call("GET /v1/discrepancies?place=Склад", "").is(422, "place_shared")
	pgtest.Contains(t, g.sverka("reconcile"), "Склад (default)", "склад (dairy)")

	g.b.call("POST /v1/stock/add?place=Холодильник", body(shoe(8))).is(200, `"added":1`)
	g.b.call("POST /v1/stock/remove", body(shoe(8))).is(200, `"removed":1`)
	g.admin.call("POST /v1/stock/add?place=холодильник", body(shoe(8))).is(200) // An empty place keeps its company.
	g.awaitRows(placeRows, "default Склад 5", "dairy склад 3", "dairy Холодильник 1")

	pgtest.Exec(t, g.pool, `INSERT INTO sverka.inbox (code, place, account) VALUES
		($1, 'холодильник', NULL), ($2, 'Склад', NULL), ($2, 'Склад', 'dairy')`, shoe(0), shoe(1))
	g.awaitRows(placeRows, "default Склад 3", "dairy склад 4", "dairy Холодильник 2")
	g.awaitRows("SELECT cause FROM sverka.inbox_rejected", `account must be named, because several accounts have a place "Склад"`)
	g.finds(g.b, "1 other_company in склад", "1 other_company in Холодильник")
	g.awaitRows(accountRows, "default 3", "dairy 6")
}

func TestReportsFollowTheGoods(t *testing.T) {
	g := newPair(t)
	box := histest.SSCC(1)
	g.knows(ownedBy(innA), shoes(0, 120)...)
	g.knows(ownedBy(innA, shoe(119)), box)
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}}, shoe(0))
	list := append(shoes(0, 119), box)
	g.pipe(list, 0, "stock", "load", "--place", "Shop", "--account", "default", "-")
	g.finds(g.a, "1 blocked in Shop")

	again := []string{"stock", "load", "--place", "Shop", "--account", "dairy", "-"}
	pgtest.Contains(t, g.pipe(list, 1, again...), `over half of the codes of another place, "Shop (default)": 120 of 120`)
	g.pipe(list, 0, append(again, "--force")...)
	g.awaitRows(accountRows, "dairy 121")
	g.finds(g.a)
	g.finds(g.b, "1 blocked in Shop", "121 other_company in Shop")
	pgtest.Equal(t, "the dairy's events", g.b.events("consumer=erp"), 121)
	g.b.call("GET /v1/discrepancies/report?format=csv", "").is(200, "Shop (dairy)")

	// No other way in moves a code that is in a place.
	pgtest.Contains(t, g.pipe(list[:3], 0, "add", "--account", "default", "-"), "3 codes stayed with another account")
	g.pipe(list[:3], 0, "balance", "load", "--account", "default", "-")
	g.awaitRows(accountRows, "dairy 121")

	pgtest.Contains(t, g.pipe(nil, 0, "doctor"), "sverka stock assign --place 'Shop' --account dairy --to default")
	g.sverka("stock", "assign", "--place", "Shop", "--account", "dairy", "--to", "default")
	g.awaitRows(placeRows, "default Shop 121")
	g.awaitRows(accountRows, "default 121")
	g.finds(g.a, "1 blocked in Shop")
	g.finds(g.b)
	pgtest.Lacks(t, g.pipe(nil, 0, "doctor"), "stock assign")
}

func TestAnAgentMayHoldTheGoodsOfThoseItSellsFor(t *testing.T) {
	g := newPair(t, "ACCOUNTS_DAIRY_SELLS_FOR", innA+" "+them)
	g.knows(ownedBy(innA), shoe(1))
	g.knows(ownedBy(them), shoe(2), shoe(3))
	g.b.call("PUT /v1/stock?place=Shop", body(shoe(1), shoe(2))).is(200)
	g.a.call("PUT /v1/stock?place=Shop", body(shoe(3))).is(200)
	g.finds(g.b)
	g.finds(g.a, "1 wrong_owner in Shop")
}

func TestACheckDoesNotKeepACodeFromItsOwner(t *testing.T) {
	g := newPair(t)
	g.knows(ownedBy(innB), shoes(0, 2)...)
	g.knows(ownedBy(them), shoe(2))
	g.a.call("POST /v1/checks?wait=50s&no_track=true", body(shoes(0, 3)...)).is(202)
	g.b.call("POST /v1/checks?wait=50s", body(shoes(0, 3)...)).is(202)
	g.awaitRows("SELECT DISTINCT account FROM sverka.code_history", "default")

	g.b.call("POST /v1/codes", body(shoe(0))).is(200, `"restored":1`, `"moved":1`)
	g.b.call("PUT /v1/stock?place=Shop", body(shoes(1, 3)...)).is(200, `"rejected":0`, `"added":2`, `"restored":2`)
	g.b.call("POST /v1/codes/lookup", body(shoe(1))).is(200, `"place":"Shop"`)
	g.awaitRows(accountRows, "dairy 3")
	g.finds(g.a)
	g.finds(g.b, "1 wrong_owner in Shop")
}

func TestGoodsThatWereSoldToTheOtherCompanyGoInItsPlace(t *testing.T) {
	g := newPair(t)
	g.knows(ownedBy(innA), shoes(0, 3)...)
	g.a.call("PUT /v1/stock?place=Secret", body(shoes(0, 3)...)).is(200)
	g.settle()
	g.knows(ownedBy(innB), shoes(0, 2)...)
	document := "/v1/checks/" + g.b.call("POST /v1/checks?wait=50s&max_age=0s", body(shoes(0, 3)...)).is(202).fields().ID
	g.b.call("POST "+document+"/scans", body(shoes(0, 3)...)).is(200)
	reply := g.b.call("POST "+document+"/stock", `{"place": "Shop"}`).is(200, `"added":2,"moved":0`, `"text":"`+shoe(2), "other_account")
	pgtest.Lacks(t, reply.body, "Secret", "default")
	g.awaitRows(placeRows, "default Secret 1", "dairy Shop 2")
	g.finds(g.admin)
}

func TestAKeyLeavesTheOtherCompanysGoodsAndPlacesAlone(t *testing.T) {
	g := newPair(t)
	boxOfA, boxOfB := histest.SSCC(1), histest.SSCC(2)
	listed, boxed, loose, own := shoe(0), shoe(1), shoe(2), shoe(3)
	g.knows(ownedBy(innA), listed, boxed, loose)
	g.knows(ownedBy(innB), own, shoe(4))
	g.knows(ownedBy(innA, boxed), boxOfA)
	g.knows(ownedBy(innB, listed, boxed, loose, shoe(4)), boxOfB)
	g.a.call("PUT /v1/stock?place=Depot", body(listed, boxOfA)).is(200)
	g.a.call("POST /v1/codes", body(loose)).is(200)
	g.settle()

	g.b.call("GET /v1/discrepancies?place=Depot", "").is(404)
	g.b.call("POST /v1/stock/add?place=Depot", body(own)).is(200, `"added":1`)
	g.b.call("GET /v1/stock", "").is(200, `{"items":[{"place":"Depot","account":"dairy","listed":1,`)
	for _, route := range []string{"PUT /v1/stock?place=Depot", "POST /v1/stock/add?place=Depot", "POST /v1/codes"} {
		g.b.call(route, body(own, listed, boxed, loose, "00"+boxOfA)).is(200, `"rejected":`, `"line":2,"text":"`+listed, `"line":4,"text":"`+loose)
	}
	g.b.call("POST /v1/stock/remove", body(listed, boxOfA)).is(200, `"rejected":2`, `"removed":0`)
	g.b.call("POST /v1/stock/add?place=Depot", body(boxOfB)).is(200, `"rejected":0`)
	g.settle()
	g.awaitRows("SELECT account || ' ' || cis FROM sverka.stock",
		"default "+listed, "default "+boxOfA, "default "+boxed, "dairy "+own, "dairy "+boxOfB, "dairy "+shoe(4))
	g.a.call("PUT /v1/stock?place=Depot", body(listed, boxOfA)).is(200, `"kept":2,"removed":0`)

	// The item comes with its box once the registry names the box's company as its owner.
	g.knows(goods{Status: "INTRODUCED", Owner: innB, Parent: boxOfB}, loose)
	g.recheck(loose)
	g.awaitRows(placeRows, "default Depot 3", "dairy Depot 4")
}

func TestAccessIsDecidedUnderTheLock(t *testing.T) {
	g := newPair(t)
	g.knows(ownedBy(them), shoes(0, 6)...)
	g.a.call("PUT /v1/stock?place=Depot", body(shoe(0))).is(200)
	g.settle()

	// B's add takes the lock first. A's load has by then found the codes in no place.
	lock, err := g.pool.Begin(t.Context())
	pgtest.Must(t, err)
	defer func() { _ = lock.Rollback(t.Context()) }()
	_, err = lock.Exec(t.Context(), "SELECT pg_advisory_xact_lock(495873192811)")
	pgtest.Must(t, err)
	replies := make(chan response)
	send := func(k keyHolder, what string, codes []string, waiting int) {
		go func() { replies <- k.call(what, body(codes...)) }()
		g.awaitRows(`SELECT count(*)::text FROM pg_locks WHERE locktype = 'advisory' AND NOT granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, fmt.Sprint(waiting))
	}
	send(g.b, "POST /v1/stock/add?place=Depot", shoes(1, 6), 1)
	send(g.a, "PUT /v1/stock?place=Depot", shoes(0, 2), 2)
	pgtest.Must(t, lock.Rollback(t.Context()))
	pgtest.Contains(t, (<-replies).is(200).body+(<-replies).is(200).body, `"added":5`, `"rejected":1`)
	g.settle()
	g.awaitRows(placeRows, "default Depot 1", "dairy Depot 5")
	g.awaitRows(accountRows, "default 1", "dairy 5")
}

func TestOnlyACompanyThatKeepsStockCanMissGoods(t *testing.T) {
	g := newPair(t)
	g.knows(ownedBy(innB), shoes(0, 5)...)
	g.knows(ownedBy(innA), shoe(5), shoe(6))
	g.b.call("POST /v1/checks?wait=50s&no_track=true", body(shoe(6))).is(202)
	g.pipe(shoes(0, 5), 0, "balance", "load", "--account", "dairy", "-")
	g.admin.call("PUT /v1/stock?place=Depot&account=default", body(shoe(0), shoe(5))).is(200)
	g.finds(g.b)
	g.finds(g.a, "1 other_company in Depot")

	// The balance brings back the code that was only checked, and takes it over.
	g.pipe(shoes(5, 7), 0, "balance", "load", "--account", "default", "-")
	g.finds(g.a, "1 other_company in Depot", "1 not_in_stock")
}

func TestReadingTheDiscrepanciesSwitchesNothingOn(t *testing.T) {
	c := newCompany(t)
	c.call("GET /v1/discrepancies", "").is(200, `"open":0`)
	c.sverka("reconcile")
	pgtest.Equal(t, "reviews are on", pgtest.Value[bool](t, c.pool, "SELECT enabled FROM sverka.reviewer"), false)
}
