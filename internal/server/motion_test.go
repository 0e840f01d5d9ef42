package server_test

import (
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/internal/retention"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

const (
	stayRows = `SELECT concat_ws(' ', place, coalesce(came.number, '-'), CASE WHEN until IS NOT NULL THEN coalesce(gone.number, '-') END, count(*))
		FROM (SELECT place, until, came_by, left_by FROM sverka.stock_history) h
		LEFT JOIN (SELECT id, number FROM sverka.documents) came ON came.id = came_by
		LEFT JOIN (SELECT id, number FROM sverka.documents) gone ON gone.id = left_by
		GROUP BY place, came.number, gone.number, until IS NOT NULL`
	movedRows = "SELECT concat_ws(' ', number, direction, account, place) FROM sverka.documents WHERE moved_at IS NOT NULL"
)

// numbered returns a delivery document of one line. pairs is the number of items, with those inside its boxes.
func numbered(number, seller, buyer string, pairs int, codes ...string) string {
	return strings.Replace(upd(seller, buyer, goodsLine(pairs, "", codes...)), `НомерДок="7"`, `НомерДок="`+number+`"`, 1)
}

// newTrader returns a pair whose first company has a balance, and these codes of its own in its warehouse.
func newTrader(t *testing.T, codes ...string) pair {
	t.Helper()
	g := newPair(t)
	g.knows(ownedBy(innA), codes...)
	g.pipe(codes, 0, "stock", "load", "--place", "Warehouse", "--account", "default", "-")
	g.pipe(codes, 0, "balance", "load", "--account", "default", "-")
	g.finds(g.admin)
	return g
}

func (g pair) move(exit int, document string, args ...string) string {
	g.Helper()
	return g.pipe([]string{document}, exit, append(args, "-")...)
}

// letPass moves all stored times into the past, and has the registry asked about the codes again.
func (g pair) letPass(length time.Duration, codes ...string) {
	g.Helper()
	g.stop()
	pgtest.SetClockBack(g, g.pool, -length)
	g.start()
	g.recheck(codes...)
}

func TestReceivedGoodsAreInTransitUntilTheDocumentIsSigned(t *testing.T) {
	g := newTrader(t, shoe(0))
	g.knows(ownedBy(them), shoes(1, 5)...)
	g.knows(goods{Status: "INTRODUCED", Owner: them, OGVs: []string{"RPN"}}, shoe(5))
	document := numbered("12", them, innA, 5, shoes(1, 6)...)

	for range 2 { // The second time changes nothing, and finds no code "already in stock".
		pgtest.Contains(t, g.move(3, document, "receive", "--place", "Warehouse"), "4 ok", "1 bad")
		g.awaitRows(stayRows, "Warehouse - 1", "Warehouse 12 4")
		g.awaitRows(movedRows, "12 in default Warehouse")
	}
	g.finds(g.admin, "4 in_transit in Warehouse")
	g.pipe(nil, 0, "reconcile")
	g.pipe(nil, 3, "reconcile", "--reason", "in_transit")
	pgtest.Contains(t, g.move(0, numbered("13", them, innA, 1, shoe(1)), "check"), "already_in_stock", `it is in "Warehouse"`)

	g.knows(ownedBy(innA), shoe(1), shoe(2))
	g.knows(ownedBy("7700000008"), shoe(3))
	g.recheck(shoes(1, 5)...)
	g.finds(g.admin, "1 wrong_owner in Warehouse", "1 in_transit in Warehouse")

	g.letPass(121*time.Hour, shoes(0, 5)...)
	g.finds(g.admin, "1 wrong_owner in Warehouse", "1 overdue_transfer in Warehouse")
	g.knows(ownedBy(innA), shoes(1, 5)...)
	g.recheck(shoes(1, 5)...)
	g.finds(g.admin)
	// Nothing was asked in those five days, so the daemon may have found not_checked before the new answers came.
	g.awaitRows(`SELECT concat_ws(' ', reason, alarm, count(closed_at)) FROM sverka.discrepancy_history
		WHERE reason <> 'not_checked' GROUP BY reason, alarm`, "in_transit f 4", "overdue_transfer t 1", "wrong_owner t 1")
}

func TestABoxWithABadItemIsLeftOutUnlessItsItemsAreScanned(t *testing.T) {
	g := newTrader(t, shoe(0))
	box := histest.SSCC(1)
	g.knows(ownedBy(them), shoes(1, 4)...)
	g.knows(goods{Status: "INTRODUCED", Owner: them, OGVs: []string{"RPN"}}, shoe(4))
	g.knows(ownedBy(them, shoes(2, 5)...), box)
	document := numbered("12", them, innA, 4, shoe(1), box)

	g.move(3, document, "receive", "--place", "Warehouse", "--scanned", g.file(shoe(1)+"\n"+box))
	g.awaitRows(placeRows, "default Warehouse 2")
	g.move(3, document, "receive", "--place", "Warehouse", "--scanned", g.file(strings.Join(shoes(1, 5), "\n")))
	g.awaitRows("SELECT cis FROM sverka.stock", shoes(0, 4)...)
}

func TestPuttingAgainFollowsTheScans(t *testing.T) {
	g := newTrader(t, shoe(0))
	g.knows(ownedBy(them), shoes(1, 4)...)
	reply := g.a.call("POST /v1/checks?wait=50s", numbered("12", them, innA, 3, shoes(1, 4)...), "Content-Type", "application/xml")
	document := "/v1/checks/" + reply.is(202).fields().ID

	g.a.call("POST "+document+"/scans", body(shoe(1), shoe(2))).is(200)
	g.a.call("POST "+document+"/stock", `{"place": "Warehouse"}`).is(200, `"added":2`)
	g.a.call("POST "+document+"/scans/undo", body(shoe(2))).is(200)
	g.a.call("POST "+document+"/scans", body(shoe(3))).is(200)
	g.a.call("POST "+document+"/stock", `{"place": "Warehouse"}`).is(200, `"added":1`, `"removed":1`)
	g.awaitRows("SELECT cis FROM sverka.stock_history", shoe(0), shoe(1), shoe(3))
	g.finds(g.admin, "2 in_transit in Warehouse")
}

func TestShippedGoodsAreNotLost(t *testing.T) {
	g := newTrader(t, shoes(0, 10)...)
	document := numbered("40", innA, them, 3, shoes(0, 3)...)
	pgtest.Contains(t, g.move(0, document, "ship", "--from", "Warehouse"), "Shipped 3 codes")
	pgtest.Contains(t, g.move(0, document, "ship", "--from", "Warehouse"), "3 ok", "Shipped 0 codes")
	g.pipe(shoes(3, 5), 0, "ship", "--from", "Warehouse", "--to", them, "--ref", "parcels", "-")
	g.awaitRows(stayRows, "Warehouse - 5", "Warehouse - 40 3", "Warehouse - parcels 2")
	g.awaitRows(movedRows, "40 out default Warehouse", "parcels out default Warehouse")
	g.recheck(shoes(0, 10)...)
	g.finds(g.admin, "5 in_transit")
	g.pipe(nil, 0, "reconcile")

	g.knows(ownedBy(them), shoes(0, 2)...)
	g.knows(goods{Status: "RETIRED", Owner: innA, Withdrawal: "DISTANCE"}, shoe(3))
	g.pipe(shoes(4, 5), 0, "receive", "--place", "Warehouse", "--ref", "return", "-")
	g.letPass(121*time.Hour, shoes(0, 10)...)
	g.finds(g.admin, "1 overdue_transfer")
	g.awaitRows("SELECT d.number FROM sverka.documents d WHERE id IN (SELECT document FROM sverka.discrepancies)", "40")
}

func TestShippedGoodsAreNotForgottenWhileUnderWay(t *testing.T) {
	g := newTrader(t, shoes(0, 2)...)
	g.pipe(shoes(0, 2), 0, "ship", "--from", "Warehouse", "--to", them, "-")
	g.knows(ownedBy(them), shoe(1))
	g.recheck(shoes(0, 2)...)
	forgetter := retention.Forgetter{Pool: g.pool, After: map[string]time.Duration{"INTRODUCED": 0}, Log: slog.New(slog.DiscardHandler)}
	g.stop() // A review would bring a forgotten shipment back, and hide the fault.
	pgtest.Must(t, forgetter.ForgetOld(t.Context()))
	g.awaitRows("SELECT cis FROM sverka.current_codes WHERE forgotten", shoe(1))
}

func TestAnOutgoingCodeMustBeInItsPlace(t *testing.T) {
	g := newTrader(t, shoes(0, 6)...)
	g.move(0, numbered("40", innA, them, 1, shoe(0)), "ship", "--from", "Warehouse")
	g.pipe(shoes(1, 2), 0, "stock", "remove", "-")
	g.pipe(shoes(2, 3), 0, "stock", "add", "--place", "Shop", "--account", "default", "-")
	document := numbered("41", innA, them, 5, shoes(0, 5)...)

	pgtest.Contains(t, g.move(3, document, "check"), "3 ok", "2 bad", "it has left by the document 40 (2026-12-01)", "it is in no place")
	pgtest.Contains(t, g.move(3, document, "ship", "--from", "Warehouse"), "2 ok", "3 bad", `it is in "Shop"`, "Nothing was shipped")
	g.awaitRows(placeRows, "default Warehouse 3", "default Shop 1")
	g.move(2, document, "ship", "--from", "Warehose")

	reply := g.a.call("POST /v1/checks?wait=50s&from=Warehouse", numbered("42", innA, them, 2, shoes(3, 5)...), "Content-Type", "application/xml")
	picked := "/v1/checks/" + reply.is(202, `"verdict":"ok"`, `"outgoing":true`).fields().ID
	g.move(0, numbered("43", innA, them, 1, shoe(3)), "ship", "--from", "Warehouse")
	g.a.call("POST "+picked+"/ship", "{}").is(409, "not_shippable")
	g.b.call("POST "+picked+"/ship", "{}").is(404)
	g.awaitRows(placeRows, "default Warehouse 2", "default Shop 1")
	g.a.call("POST "+picked+"/ship", `{"force": true}`).is(200, `"shipped":2`)
	g.awaitRows(placeRows, "default Warehouse 1", "default Shop 1")
}

func TestTakingItemsOutOfABoxOpensIt(t *testing.T) {
	g := newTrader(t, shoe(0))
	pallet, box, other := histest.SSCC(1), histest.SSCC(2), histest.SSCC(3)
	g.knows(ownedBy(innA), shoes(1, 8)...)
	g.knows(ownedBy(innA, shoes(1, 6)...), box)
	g.knows(ownedBy(innA, shoes(6, 8)...), other)
	g.knows(ownedBy(innA, box, other), pallet)
	g.pipe([]string{pallet}, 0, "receive", "--place", "Warehouse", "--ref", "in", "-")

	g.pipe(shoes(1, 3), 0, "ship", "--from", "Warehouse", "--ref", "out", "-")
	g.pipe(shoes(6, 7), 0, "stock", "remove", "-")
	g.awaitRows("SELECT cis FROM sverka.stock", slices.Concat(shoes(0, 1), shoes(3, 6), shoes(7, 8))...)
	g.awaitRows(stayRows, "Warehouse - 1", "Warehouse in 4", "Warehouse in out 2", "Warehouse in - 4")

	g.knows(goods{Status: "DISAGGREGATION", Owner: innA}, pallet, box, other)
	g.recheck(pallet, box, other)
	g.finds(g.admin, "2 in_transit", "1 not_in_stock")
}

func TestATransferBetweenOurCompanies(t *testing.T) {
	g := newTrader(t, shoes(0, 4)...)
	document := numbered("50", innA, innB, 2, shoes(0, 2)...)
	g.move(0, document, "ship", "--from", "Warehouse")
	g.finds(g.a, "2 in_transit")
	g.finds(g.b)

	reply := g.b.call("POST /v1/checks?wait=50s", document, "Content-Type", "application/xml").is(202, `"verdict":"ok"`)
	g.b.call("POST /v1/checks/"+reply.fields().ID+"/stock", `{"place": "Shop"}`).is(200, `"added":2`)
	g.finds(g.a)
	g.finds(g.b, "2 in_transit in Shop")
	pgtest.Lacks(t, g.pipe(nil, 0, "doctor"), "stock assign") // All the shop's goods are still the seller's, and rightly so.
	g.knows(ownedBy(innB), shoes(0, 2)...)
	g.recheck(shoes(0, 2)...)
	g.finds(g.admin)
	g.awaitRows(movedRows, "50 transfer default Warehouse", "50 transfer dairy Shop")
	g.awaitRows(stayRows, "Warehouse - 2", "Warehouse - 50 2", "Shop 50 2")
}

func TestAnUnfitSaleNeverPassesAsADaysSale(t *testing.T) {
	g := newTrader(t, shoes(0, 6)...)
	g.knows(goods{Status: "INTRODUCED", Owner: innA, Expires: "2020-01-01"}, shoe(0))
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}}, shoe(1), shoe(2))
	g.recheck(shoes(0, 6)...)
	g.finds(g.admin, "1 expired in Warehouse", "2 blocked in Warehouse")

	// The list of the evening lacks two of the sold items before sverka has seen any sale.
	g.knows(goods{Status: "RETIRED", Owner: innA, Withdrawal: "RETAIL"}, shoes(0, 5)...)
	g.pipe(slices.Concat(shoes(0, 2), shoes(4, 6)), 0, "stock", "load", "--place", "Warehouse", "-")
	g.finds(g.admin, "1 expired in Warehouse", "1 blocked in Warehouse", "1 sold_unfit in Warehouse")
	g.recheck(shoes(0, 6)...)
	g.finds(g.admin, "3 sold_unfit in Warehouse", "1 sold_since_load in Warehouse")

	g.pipe(shoes(5, 6), 0, "stock", "load", "--place", "Warehouse", "-")
	g.finds(g.admin, "3 sold_unfit in Warehouse")
	g.awaitRows("SELECT concat_ws(' ', was, alarm) FROM sverka.discrepancies", "{expired} t", "{blocked} t", "{blocked} t")
	g.pipe(shoes(0, 3), 0, "reconcile", "accept", "--note", "told the manager", "-")
	g.knows(goods{Status: "RETIRED", Owner: them, Withdrawal: "RETAIL"}, shoes(0, 3)...)
	g.recheck(shoes(0, 3)...)
	g.finds(g.admin)

	// One is returned, and sold again. The acceptance was of its first sale.
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}}, shoe(1))
	g.recheck(shoe(1))
	g.pipe(shoes(1, 2), 0, "stock", "add", "--place", "Warehouse", "-")
	g.knows(goods{Status: "RETIRED", Owner: innA, Withdrawal: "RETAIL"}, shoe(1))
	g.recheck(shoe(1))
	g.finds(g.admin, "1 sold_unfit in Warehouse")
	g.awaitRows("SELECT note FROM sverka.discrepancy_history WHERE reason = 'sold_unfit' AND closed_at IS NOT NULL", "told the manager")
}

func TestASoldItemLeavesAPlaceThatIsNeverLoaded(t *testing.T) {
	g := newTrader(t, shoe(0))
	g.knows(ownedBy(innA), shoes(1, 3)...)
	g.pipe(shoes(1, 3), 0, "stock", "add", "--place", "Kiosk", "--account", "default", "-")
	g.settle()
	g.knows(goods{Status: "RETIRED", Owner: innA, Withdrawal: "VENDING"}, shoe(1))
	g.recheck(shoe(1))
	g.finds(g.admin)
	g.awaitRows(stayRows, "Warehouse - 1", "Kiosk - 1", "Kiosk - - 1")
}

func TestHowAnAcceptanceEnds(t *testing.T) {
	g := newTrader(t, shoes(0, 4)...)
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}}, shoes(0, 4)...)
	g.pipe(shoes(0, 4), 0, "stock", "add", "--place", "Quarantine", "--account", "default", "-")
	g.recheck(shoes(0, 4)...)
	tomorrow := time.Now().Add(24 * time.Hour).Format(time.RFC3339)
	g.pipe(shoes(0, 3), 0, "reconcile", "accept", "--note", "first", "-")
	out := g.pipe(shoes(2, 4), 0, "reconcile", "accept", "--note", "second", "--until", tomorrow, "-")
	pgtest.Contains(t, out, "1 accepted", "Accepted before, and left as they were: 1")
	g.awaitRows("SELECT note FROM sverka.discrepancies", "first", "first", "first", "second")
	g.pipe(shoes(0, 1), 2, "reconcile", "accept", "--note", "late", "--until", "2020-01-01", "-")
	g.finds(g.admin)

	g.pipe(shoes(0, 1), 0, "stock", "add", "--place", "Warehouse", "-")
	g.finds(g.admin, "1 blocked in Warehouse")
	g.b.call("POST /v1/discrepancies/reopen", body(shoe(1))).is(200, `"reopened":0`)
	g.a.call("POST /v1/discrepancies/reopen", body(shoe(1))).is(200, `"reopened":1`)
	g.finds(g.admin, "1 blocked in Warehouse", "1 blocked in Quarantine")
	g.letPass(25*time.Hour, shoes(0, 4)...)
	g.finds(g.admin, "1 blocked in Warehouse", "2 blocked in Quarantine")
	pgtest.Contains(t, g.pipe(shoes(1, 3), 0, "reconcile", "reopen", "-"), "1 reopened")
}
