package server_test

import (
	"fmt"
	"testing"
	"time"

	"sverka/internal/testkit/pgtest"
)

const otherSupplier = "7700000008"

// checksDocument returns the path of a finished check that rests on new answers.
func (k keyHolder) checksDocument(query, text string) string {
	k.node.Helper()
	reply := k.node.call("POST /v1/checks?wait=50s&max_age=0s&"+query, text, "Authorization", "Bearer "+k.key, "Content-Type", "application/octet-stream")
	return "/v1/checks/" + reply.is(202, `"state":"done"`).fields().ID
}

type documentList struct {
	Items     []struct{ Number, Verdict string }
	Next      string
	Suppliers []struct {
		Seller             string
		Documents, OK, Bad int
		Reasons            map[string]int
	}
}

func (k keyHolder) documents(query string) (page documentList) {
	k.node.Helper()
	k.call("GET /v1/documents?"+query, "").is(200).decode(&page)
	return page
}

func TestTheJournalOfDocuments(t *testing.T) {
	g := newPair(t, "RECHECK_TIMEZONE", "Asia/Kamchatka")
	g.admin.call("GET /v1/documents", "").is(200, `{"items":[],"next":null,"suppliers":[]}`)
	g.knows(ownedBy(them), shoes(0, 4)...)
	g.knows(goods{Status: "INTRODUCED", Owner: them, OGVs: []string{"RPN"}}, shoe(0))
	g.knows(ownedBy(otherSupplier), shoe(4))
	g.knows(ownedBy(innA), shoe(5))
	g.a.checksDocument("", numbered("1", them, innA, 3, shoes(0, 3)...))
	corrected := g.a.checksDocument("", numbered("1", them, innA, 2, shoes(1, 3)...))
	g.a.call("POST "+corrected+"/stock", `{"place": "Depot"}`).is(200)
	g.a.checksDocument("", numbered("2", them, innA, 1, shoe(3)))
	g.a.checksDocument("", numbered("3", innA, them, 1, shoe(5)))
	g.b.checksDocument("", numbered("4", otherSupplier, innB, 1, shoe(4)))
	pgtest.Exec(t, g.pool, "DELETE FROM sverka.checks") // The journal outlives them.
	pgtest.Exec(t, g.pool, "UPDATE sverka.checked_documents SET checked_at = '2020-03-01 12:30Z' WHERE number = '2'")

	for query, want := range map[string]string{
		"":                              "[{4 ok} {3 bad} {1 ok} {1 bad} {2 ok}]",
		"account=dairy":                 "[{4 ok}]",
		"direction=out":                 "[{3 bad}]",
		"party=" + them:                 "[{3 bad} {1 ok} {1 bad} {2 ok}]",
		"number=1&verdict=bad":          "[{1 bad}]",
		"from=2020-03-02&to=2020-03-02": "[{2 ok}]",
		"to=2020-03-01":                 "[]",
	} {
		pgtest.Equal(t, "documents with "+query, fmt.Sprint(g.admin.documents(query).Items), want)
	}
	pgtest.Equal(t, "suppliers", fmt.Sprint(g.admin.documents("limit=1").Suppliers),
		"[{"+them+" 2 3 1 map[blocked:1]} {"+otherSupplier+" 1 1 0 map[]}]")
	g.a.call("GET /v1/documents?number=1&verdict=ok", "").is(200, `"direction":"in"`, `"date":"2026-12-01"`, `"place":"Depot","moved_at":"`)

	pgtest.Exec(t, g.pool, "UPDATE sverka.checked_documents SET checked_at = now()")
	first := g.admin.documents("limit=3")
	second := g.admin.documents("limit=2&next=" + first.Next)
	pgtest.Equal(t, "pages", fmt.Sprint(append(first.Items, second.Items...)), fmt.Sprint(g.admin.documents("").Items))
	pgtest.Equal(t, "what follows the last page", fmt.Sprint(second.Next, second.Suppliers), "[]")

	pgtest.Lacks(t, g.b.call("GET /v1/documents", "").is(200, `"number":"4"`).body, them, innA, "Depot", "default")
	g.b.call("GET /v1/documents?account=default", "").is(403)
	for _, query := range []string{"next=x.y", "next=9223372036854775807.y", "number=%00", "party=us", "direction=up", "to=2026-02-30", "limit=0"} {
		g.admin.call("GET /v1/documents?"+query, "").is(422)
	}
}

func TestAlarmsByDay(t *testing.T) {
	// It is about noon in this zone, so no day ends during the test.
	zoneName := fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)
	zone, err := time.LoadLocation(zoneName)
	pgtest.Must(t, err)
	g := newPair(t, "RECHECK_TIMEZONE", zoneName)
	days := func(k keyHolder, query string) string {
		var reply struct {
			Items []struct {
				Open, Opened, Closed int
				Reasons              map[string]int
			}
		}
		k.call("GET /v1/discrepancies/days?"+query, "").is(200).decode(&reply)
		return fmt.Sprint(reply.Items)
	}
	passDay := func() {
		g.settle()
		pgtest.Backdate(t, g.pool, 1, "open_discrepancies", "since", "accepted_at")
		pgtest.Backdate(t, g.pool, 1, "closed_discrepancies", "since", "accepted_at", "closed_at")
	}
	g.knows(blocked, shoes(0, 4)...)
	g.knows(goods{Status: "INTRODUCED", Owner: innA, Expires: time.Now().AddDate(0, 0, 3).Format(time.DateOnly)}, shoe(4))
	g.knows(ownedBy(them), shoe(5))
	g.recheck(shoes(0, 6)...)
	g.a.call("POST /v1/stock/add?place=Shop", body(shoe(0), shoe(1), shoe(2), shoe(4))).is(200)
	passDay()
	g.a.call("POST /v1/stock/remove", body(shoe(0))).is(200)
	g.a.call("POST /v1/discrepancies/accept?note=known", body(shoe(1))).is(200, `"accepted":1`)
	g.b.call("POST /v1/stock/add?place=Fridge", body(shoe(5))).is(200)
	passDay()
	g.a.call("POST /v1/stock/add?place=Depot", body(shoe(3))).is(200)
	g.settle()

	pgtest.Equal(t, "all", days(g.admin, "days=4"),
		"[{0 0 0 map[]} {3 3 0 map[blocked:3]} {2 1 2 map[blocked:1 wrong_owner:1]} {3 1 0 map[blocked:2 wrong_owner:1]}]")
	pgtest.Equal(t, "a place", days(g.admin, "days=2&place=shop"), "[{1 0 2 map[blocked:1]} {1 0 0 map[blocked:1]}]")
	pgtest.Equal(t, "a notice", days(g.admin, "days=1&reason=expiring"), "[{1 0 0 map[expiring:1]}]")
	const dairy = "[{0 0 0 map[]} {1 1 0 map[wrong_owner:1]} {1 0 0 map[wrong_owner:1]}]"
	pgtest.Equal(t, "an account", days(g.admin, "days=3&account=dairy"), dairy)
	pgtest.Equal(t, "a limited key", days(g.b, "days=3"), dairy)
	g.b.call("GET /v1/discrepancies/days?place=Shop", "").is(404)
	g.b.call("GET /v1/discrepancies/days?account=default", "").is(403)

	// A day begins at the zone's midnight.
	year, month, day := time.Now().In(zone).Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, zone)
	g.admin.call("GET /v1/discrepancies/days?days=1", "").is(200, `"day":"`+midnight.Format(time.DateOnly))
	pgtest.Exec(t, g.pool, "UPDATE sverka.open_discrepancies SET since = $1 WHERE cis = $2", midnight, shoe(2))
	pgtest.Exec(t, g.pool, "UPDATE sverka.open_discrepancies SET since = $1 WHERE cis = $2", midnight.Add(-time.Second), shoe(3))
	pgtest.Equal(t, "around midnight", days(g.a, "days=2"), "[{1 1 2 map[blocked:1]} {2 1 0 map[blocked:2]}]")
}
