package server_test

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func soldBy(owner string) goods { return goods{Status: "RETIRED", Owner: owner, Withdrawal: "RETAIL"} }

func (g pair) now() string {
	return pgtest.Value[time.Time](g, g.pool, "SELECT now()").UTC().Format(time.RFC3339Nano)
}

func (k keyHolder) shows(code, query string) response {
	k.node.Helper()
	return k.call("GET /v1/codes?cis="+url.QueryEscape(code)+"&"+query, "").is(200)
}

// storyOf returns the steps of a code's JSON, with semicolons between them.
func storyOf(t *testing.T, text string) string {
	t.Helper()
	var code struct {
		Story []struct {
			Kind, Place, Reason, By, Note string
			Document                      struct{ Number string }
		}
	}
	pgtest.Must(t, json.Unmarshal([]byte(text), &code))
	var steps []string
	for _, s := range code.Story {
		key := strings.TrimSuffix(s.By, " over HTTP")
		words := strings.Fields(strings.Join([]string{s.Kind, s.Reason, s.Place, s.Document.Number, key, s.Note}, " "))
		steps = append(steps, strings.Join(words, " "))
	}
	return strings.Join(steps, "; ")
}

// receives and ships move the goods of a document, and wait for their reviews.
func (g pair) receives(k keyHolder, place, document string) {
	g.Helper()
	k.call("POST "+k.checksDocument("receiving=true", document)+"/stock", `{"place": "`+place+`"}`).is(200)
	g.settle()
}

func (g pair) ships(k keyHolder, place, document string) {
	g.Helper()
	k.call("POST "+k.checksDocument("from="+place, document)+"/ship", "{}").is(200)
	g.settle()
}

func TestShowTellsTheWholeStory(t *testing.T) {
	g := newPair(t)
	item, box := shoe(1), histest.SSCC(1)
	g.knows(ownedBy(them), item)
	g.knows(ownedBy(them, item), box)
	g.receives(g.a, "Depot", numbered("12", them, innA, 1, box))
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}}, item)
	g.recheck(item)
	inDepot := g.now()
	g.admin.call("POST /v1/discrepancies/accept?note=quarantine", body(item)).is(200)
	g.knows(ownedBy(innA), item)
	g.recheck(item)
	g.admin.call("POST /v1/stock/add?place=Shop&account=default", body(item)).is(200)
	g.admin.shows(item, "at="+inDepot).is(200, `"place":"Depot","place_since"`)
	g.ships(g.a, "Shop", numbered("40", innA, them, 1, item))

	const untilTheBlock = "state; came Depot 12 a; opened in_transit; state; closed in_transit; opened blocked"
	const whole = untilTheBlock + "; accepted blocked admin quarantine; state; closed blocked; " +
		"left Depot admin; came Shop admin; shipped Shop 40 a; opened in_transit"
	pgtest.Equal(t, "over HTTP", storyOf(t, g.a.shows(item, "").body), whole)
	pgtest.Equal(t, "of the command", storyOf(t, g.sverka("show", item, "--json")), whole)
	text := g.sverka("show", item)
	inOrder := regexp.MustCompile(`(?s)\n1 .*first answer\n.*came to Depot \(default\), document 12 \(2026-12-01\) from ` + them + ` to ` + innA +
		`, by a over HTTP\n.*\n2 .*discrepancy accepted: blocked, by admin over HTTP: quarantine\n3 .*left Depot.*shipped from Shop \(default\), document 40`)
	if !inOrder.MatchString(text) {
		t.Errorf("the story is not in order:\n%s", text)
	}

	then := g.a.shows(item, "at="+inDepot).is(200, `"place":"Depot"`, `"discrepancies":[{"reason":"blocked"`).body
	pgtest.Equal(t, "at a past time", storyOf(t, then), untilTheBlock)
	pgtest.Lacks(t, then, "accepted", "Shop")
	pgtest.Contains(t, g.sverka("show", item, "--at", inDepot), "Depot, since")
	pgtest.Lacks(t, g.a.shows(item, "at="+g.now()).body, "place_since")
	pgtest.Lacks(t, g.a.shows(item, "at=2020-01-01T00:00:00Z").is(200, `"story":[]`).body, "Depot")
}

func TestALimitedKeyReadsOnlyItsPartOfAStory(t *testing.T) {
	g := newPair(t)
	item := shoe(1)
	g.knows(ownedBy(them), item)
	g.receives(g.a, "Secret", numbered("12", them, innA, 1, item))
	withA := g.now()
	g.knows(ownedBy(innB), item)
	g.recheck(item)
	g.finds(g.a, "1 other_company in Secret")
	g.receives(g.b, "Fridge", numbered("77", otherSupplier, innB, 1, item))

	pgtest.Equal(t, "the dairy's part", storyOf(t, g.b.shows(item, "").body), "state; state; came Fridge 77 b")
	pgtest.Lacks(t, g.b.shows(item, "").body+g.b.shows(item, "at="+withA).body, "Secret", "default", innA)
	g.admin.shows(item, "at="+withA).is(200, `"place":"Secret"`, `"place_account":"default"`)
	g.a.call("GET /v1/codes?cis="+url.QueryEscape(item), "").is(404)

	g.knows(ownedBy(innA), item)
	g.recheck(item)
	g.finds(g.b, "1 other_company in Fridge")
	g.a.call("POST /v1/stock/add?place=Secret", body(item)).is(200, `"rejected":0`)
	g.settle()
	back := g.a.shows(item, "").body
	pgtest.Contains(t, storyOf(t, back), "came Secret 12 a", "left Secret; ", "came Secret a")
	pgtest.Lacks(t, back, "Fridge", "dairy", otherSupplier, "b over HTTP")
	pgtest.Equal(t, "its own alarms, without the dairy's", strings.Count(storyOf(t, back), "opened other_company"), 1)
}

func TestAShipmentFromNoPlaceIsInTheStory(t *testing.T) {
	g := newPair(t)
	g.knows(ownedBy(innA), shoe(1))
	g.ships(g.a, "Depot", numbered("40", innA, them, 1, shoe(1)))
	pgtest.Contains(t, storyOf(t, g.a.shows(shoe(1), "").body), "state; shipped 40 a")
	g.knows(ownedBy(them), shoe(1))
	g.recheck(shoe(1))
	pgtest.Contains(t, storyOf(t, g.a.shows(shoe(1), "").body), "opened in_transit; state; closed in_transit")
}

func TestAPlaceIsAssignedWithItsJournal(t *testing.T) {
	g := newPair(t)
	g.knows(ownedBy(innB), shoes(0, 5)...)
	g.knows(ownedBy(innA), shoe(5))
	g.admin.call("POST "+g.admin.checksDocument("", numbered("12", them, innB, 5, shoes(0, 5)...))+"/stock",
		`{"place": "Shop", "account": "default"}`).is(200, `"added":5`)
	g.a.call("POST /v1/stock/add?place=Shop", body(shoe(5))).is(200)
	g.ships(g.a, "Shop", numbered("40", innA, them, 1, shoe(5)))
	g.move(0, numbered("41", innB, them, 1, shoe(4)), "ship", "--from", "Shop")
	g.a.call("POST /v1/stock/remove", body(shoe(0))).is(200)
	g.b.call("POST /v1/stock/add?place=shop", body(shoe(6))).is(200)
	g.b.call("POST /v1/stock/remove", body(shoe(6))).is(200)
	g.knows(goods{Status: "INTRODUCED", Owner: innB, OGVs: []string{"RPN"}}, shoe(1))
	g.recheck(shoe(1))
	g.knows(soldBy(innB), shoe(1))
	g.recheck(shoe(1))

	g.sverka("stock", "assign", "--place", "Shop", "--account", "default", "--to", "dairy")
	g.knows(soldBy(innB), shoe(0)) // It left the place before, and the dairy has rightly sold it.
	g.recheck(shoe(0))
	g.finds(g.b, "1 sold_unfit in shop", "1 in_transit")
	g.finds(g.a, "1 in_transit")
	g.awaitRows("SELECT concat_ws(' ', account, place, count(*), count(until)) FROM sverka.stock_history GROUP BY account, place", "dairy shop 7 5")
	g.awaitRows("SELECT DISTINCT account || ' ' || place FROM sverka.discrepancy_history WHERE place IS NOT NULL", "dairy shop")
	g.awaitRows(movedRows, "12 in dairy shop", "40 out default Shop", "41 out dairy shop")
}
