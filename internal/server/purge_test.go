package server_test

import (
	"testing"

	"sverka/internal/testkit/pgtest"
)

const documentRows = "SELECT number FROM sverka.documents"

// purge also makes sure that a dry run counts the same.
func (g pair) purge(before string) string {
	g.Helper()
	counted := g.sverka("purge", "--before", before, "--dry-run", "--json")
	pgtest.Equal(g, "what a purge deletes", g.sverka("purge", "--before", before, "--yes", "--json"), counted)
	return counted
}

func TestAPurgeLimitsTheJournalAndKeepsWhatTheStockRestsOn(t *testing.T) {
	g := newPair(t)
	unsigned, gone, underWay, moved := shoe(0), shoe(1), shoe(2), shoe(3)
	put := func(place string, codes ...string) {
		g.a.call("POST /v1/stock/add?place="+place, body(codes...)).is(200)
	}
	g.knows(ownedBy(them), unsigned, gone)
	g.knows(ownedBy(innA), underWay, moved)
	g.recheck(underWay, moved)
	g.receives(g.a, "Depot", numbered("1", them, innA, 1, unsigned))
	g.receives(g.a, "Depot", numbered("2", them, innA, 1, gone))
	g.a.checksDocument("", numbered("3", them, innA, 1, gone))
	g.knows(ownedBy(innA), gone)
	g.recheck(gone)
	put("Depot", underWay, moved)
	put("Hall", unsigned, moved)
	put("Shop", unsigned, underWay)
	g.ships(g.a, "Depot", numbered("4", innA, them, 1, gone))
	g.ships(g.a, "Shop", numbered("5", innA, them, 1, underWay))
	g.knows(ownedBy(them), gone)
	g.recheck(gone)
	before := g.now()
	put("Shop", moved)
	g.a.checksDocument("", numbered("6", them, innA, 1, gone))
	story := storyOf(t, g.a.shows(unsigned, "").body)

	pgtest.Contains(t, g.purge("2020-01-01"), `"stays":0,"documents":0,"discrepancies":0`)
	pgtest.Contains(t, g.sverka("purge", "--before", before, "--dry-run"), "8 rows of the journal")
	pgtest.Contains(t, g.purge(before), `"stays":3,"documents":3,"discrepancies":2`)
	g.awaitRows(stayRows, "Depot 1 - 1", "Hall - - 2", "Shop - 2", "Shop - 5 1")
	g.awaitRows(documentRows, "1", "5", "6")
	g.awaitRows("SELECT count(*)::text FROM sverka.stock_changes", "5")
	pgtest.Equal(t, "the story of goods that await a signature", storyOf(t, g.a.shows(unsigned, "").body), story)
	put("Hall", unsigned) // That has it reviewed.
	g.finds(g.a, "1 in_transit in Hall", "1 in_transit")

	g.knows(ownedBy(them), underWay)
	g.recheck(underWay)
	g.purge(g.now())
	g.awaitRows(documentRows, "1")
}

func TestAPurgeHidesNoUnfitSale(t *testing.T) {
	g := newPair(t)
	g.knows(blocked, shoe(0), shoe(1))
	g.a.call("PUT /v1/stock?place=Shop", body(shoe(0), shoe(1))).is(200)
	g.settle()
	g.sverka("pause")
	g.knows(soldBy(innA), shoe(0), shoe(1))
	g.a.call("POST /v1/stock/remove", body(shoe(0), shoe(1))).is(200)
	g.admin.call("GET /v1/discrepancies", "").is(200)
	pgtest.Contains(t, g.purge(g.now()), `"stays":0`)
	g.sverka("resume")
	g.finds(g.a, "2 sold_unfit in Shop")

	// A forgotten code goes with all its rows, once its case is closed.
	g.a.call("POST /v1/discrepancies/accept?note=fined", body(shoe(0))).is(200, `"accepted":1`)
	g.a.call("POST /v1/codes/forget", body(shoe(0), shoe(1))).is(200, `"forgotten":2`)
	g.settle()
	pgtest.Contains(t, g.purge(g.now()), `"codes":1`)
	for _, view := range []string{"code_history", "stock_history", "discrepancy_history"} {
		g.awaitRows("SELECT DISTINCT cis FROM sverka."+view, shoe(1))
	}
}

func TestAPurgeKeepsWhatExplainsATransfer(t *testing.T) {
	g := newPair(t)
	listed, onTheRoad := shoe(0), shoe(1)
	g.knows(ownedBy(innA), listed, onTheRoad)
	g.a.call("PUT /v1/stock?place=Depot", body(listed, onTheRoad)).is(200)
	g.ships(g.a, "Depot", numbered("40", innA, innB, 2, listed, onTheRoad))
	g.b.call("PUT /v1/stock?place=Fridge", body(listed)).is(200, `"added":1`)
	g.knows(ownedBy(innB), onTheRoad)
	g.recheck(onTheRoad)
	g.pipe([]string{onTheRoad}, 0, "balance", "load", "--account", "dairy", "-")
	g.finds(g.admin, "1 in_transit in Fridge")

	pgtest.Contains(t, g.purge(g.now()), `"stays":0,"documents":0`)
}
