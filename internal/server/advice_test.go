package server_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sverka/internal/testkit/pgtest"
)

func TestAdviceSpeaksToOurSide(t *testing.T) {
	g := newTrader(t, shoes(0, 4)...)
	g.knows(goods{Status: "RETIRED", Owner: innA}, shoe(0))
	g.recheck(shoe(0))
	sale, transfer := numbered("40", innA, them, 3, shoes(0, 3)...), numbered("50", innA, innB, 3, shoes(0, 3)...)
	const toSeller, toBuyer = "Pick another item", "ask the supplier to return"
	forBuyers := []string{"efuse", "ccept", "supplier", "ринима", "поставщик"}

	scans := g.file(shoe(0) + "\n" + shoe(1) + "\n" + shoe(3))
	for _, out := range []string{
		g.move(3, sale, "check"),
		g.move(3, sale, "ship", "--from", "Warehouse", "--scanned", scans),
		g.move(3, shoe(0), "ship", "--from", "Warehouse"),
		g.move(3, transfer, "check", "--account", "default"),
	} {
		pgtest.Contains(t, out, toSeller)
		pgtest.Lacks(t, out, forBuyers...)
	}
	pgtest.Contains(t, g.move(3, numbered("12", them, innA, 1, shoe(0)), "check"), toBuyer)
	pgtest.Contains(t, g.move(3, transfer, "check", "--account", "dairy"), toBuyer)
	pgtest.Contains(t, g.move(3, shoe(0), "check"), toBuyer)

	name := filepath.Join(t.TempDir(), "report.xlsx")
	g.move(3, sale, "check", "--scanned", scans, "--lang", "ru", "-o", name)
	book := readBook(t, name)
	pgtest.Contains(t, book["Итог"], "Нельзя отгружать: 3 из 4", "Не отгружать|3")
	pgtest.Contains(t, book["Коды"], "Подберите другую единицу", "добавьте его к отгрузке", "Верните товар на место")
	pgtest.Lacks(t, book["Итог"]+book["Товары"]+book["Коды"], forBuyers...)

	// In one check of a sale and a purchase, each line is spoken of for its own side.
	g.knows(goods{Status: "RETIRED", Owner: them}, shoe(9))
	purchase := g.file(numbered("13", them, innA, 1, shoe(9)))
	pgtest.Contains(t, g.move(3, sale, "check", purchase), toSeller, toBuyer)
	g.move(3, sale, "check", purchase, "-o", name)
	book = readBook(t, name)
	pgtest.Contains(t, book["Summary"], toSeller, toBuyer)
	for code, want := range map[string][]string{shoe(0): {"Do not ship|", toSeller}, shoe(9): {"Refuse|", toBuyer}} {
		rows := strings.Split(book["Codes"], "\n")
		pgtest.Contains(t, rows[slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, code) })], want...)
	}

	start := func(k keyHolder, query, document string) response {
		return k.call("POST /v1/checks?wait=50s&"+query, document, "Content-Type", "application/xml").is(202, `"state":"done"`)
	}
	picking := "/v1/checks/" + start(g.a, "", transfer).is(202, `"outgoing":true`).fields().ID
	g.a.call("POST "+picking+"/scans", body(shoe(0), shoe(1), shoe(3))).is(200, `"outgoing":true`)
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}}, shoe(1))
	g.recheck(shoe(1)) // The check is then judged again.
	g.a.call("GET "+picking+"/scans?wait=50s", "").is(200, `"outgoing":true`, `"bad":4`)
	table := g.a.call("GET "+picking+"/report?format=csv&differences=true", "").is(200, "\nDo not ship;", toSeller, "Put it back")
	pgtest.Lacks(t, table.body, forBuyers...)
	pgtest.Lacks(t, start(g.b, "", transfer).body+start(g.a, "receiving=true", sale).body, "outgoing")

	pgtest.Lacks(t, g.a.call("GET /v1/reasons?outgoing=true", "").is(200, toSeller).body, forBuyers...)
	g.a.call("GET /v1/reasons", "").is(200, toBuyer)
}
