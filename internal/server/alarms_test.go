package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"sverka/internal/testkit/pgtest"
)

// readBook returns the sheets of a workbook by their names. Each is a line for each row, with | between the cells.
func readBook(t *testing.T, name string) map[string]string {
	t.Helper()
	book, err := excelize.OpenFile(name)
	pgtest.Must(t, err)
	defer book.Close()
	sheets := map[string]string{}
	for _, sheet := range book.GetSheetList() {
		rows, err := book.GetRows(sheet)
		pgtest.Must(t, err)
		for _, row := range rows {
			sheets[sheet] += strings.Join(row, "|") + "\n"
		}
	}
	return sheets
}

// cellsOf returns some columns of a table, by their titles, with a text for each row.
func cellsOf(table, separator string, titles ...string) (rows []string) {
	lines := strings.Split(strings.TrimSpace(strings.TrimPrefix(table, "\ufeff")), "\n")
	header := strings.Split(lines[0], separator)
	for _, line := range lines[1:] {
		cells := append(strings.Split(line, separator), make([]string, len(header))...)
		var chosen []string
		for _, title := range titles {
			chosen = append(chosen, cells[slices.Index(header, title)])
		}
		rows = append(rows, strings.Join(chosen, "|"))
	}
	return rows
}

func rowsAre(t *testing.T, got []string, want ...string) {
	t.Helper()
	pgtest.Equal(t, "rows", "\n"+strings.Join(got, "\n"), "\n"+strings.Join(want, "\n"))
}

func TestAlarmsStandApartFromNotices(t *testing.T) {
	g := newTrader(t, shoes(0, 5)...)
	g.move(0, numbered("39", innA, them, 1, shoe(0)), "ship", "--from", "Warehouse")
	g.letPass(121*time.Hour, shoes(0, 5)...)
	g.move(0, numbered("40", innA, them, 1, shoe(1)), "ship", "--from", "Warehouse")
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}}, shoe(2))
	g.knows(goods{Status: "INTRODUCED", Owner: innA, OGVs: []string{"RPN"}, Expires: "2020-01-01T09:00:00Z"}, shoe(3))
	g.recheck(shoes(0, 5)...)
	g.knows(goods{Status: "RETIRED", Owner: innA, Withdrawal: "RETAIL", Expires: "2020-01-01T09:00:00Z"}, shoe(3))
	g.knows(goods{Status: "RETIRED", Owner: innA, Withdrawal: "RETAIL"}, shoe(4))
	g.recheck(shoes(3, 5)...)

	name := filepath.Join(t.TempDir(), "morning.xlsx")
	alarms, notices, _ := strings.Cut(g.pipe(nil, 3, "reconcile", "-o", name), "\nNOTICE ")
	pgtest.Contains(t, alarms, "Open discrepancies: 3.", "2 notices", "\nsold_unfit ", "\nblocked ", "\noverdue_transfer ")
	pgtest.Contains(t, notices, "\nin_transit ", "\nsold_since_load ", "1 sold_unfit, 1 blocked  1 sold_since_load\n")
	shipment := pgtest.Value[string](t, g.pool, "SELECT id FROM sverka.documents WHERE number = '40'")
	pgtest.Contains(t, g.pipe(nil, 3, "reconcile", "--json", "--reason", "in_transit"),
		`"alarm":false`, `"expires_at":null,"was":[],"document":"`+shipment+`"`)
	pgtest.Contains(t, g.pipe(nil, 3, "reconcile", "--json", "--reason", "sold_unfit"),
		`"alarm":true`, `"expires_at":"2020-01-01T`, `"was":["expired","blocked"]`)

	book := readBook(t, name)
	alarms, notices, _ = strings.Cut(book["Summary"], "\nNotices|2|")
	pgtest.Contains(t, alarms, "need action|3\nSold though it was unfit|1|", "On its way for too long|1|")
	pgtest.Contains(t, notices, "On its way between companies|1|")
	rowsAre(t, cellsOf(book["Codes"], "|", "Code", "Why it was unfit", "Document"),
		shoe(3)+"|Past its expiration date; Blocked by an authority|", shoe(0)+"||39 (2026-12-01)", shoe(2)+"||")
	pgtest.Contains(t, cellsOf(book["Codes"], "|", "Expires")[0], "01.01.2020")
	rowsAre(t, cellsOf(book["Notices"], "|", "Code", "Document"), shoe(1)+"|40 (2026-12-01)", shoe(4)+"|")
	table := g.a.call("GET /v1/discrepancies/report?format=csv&reason=in_transit,blocked", "").is(200).body
	rowsAre(t, cellsOf(table, ";", "Code", "Kind"), shoe(2)+"|Alarm", shoe(1)+"|Notice")

	pgtest.Contains(t, g.sverka("status"), "3 alarms, 2 notices", "1 unfit sale among the alarms")
	g.a.call("GET /v1/status", "").is(200, `"discrepancies":{"alarms":3,"sold_unfit":1,"notices":2}`)
	g.b.call("GET /v1/status", "").is(200, `"discrepancies":{"alarms":0,"sold_unfit":0,"notices":0}`)
	metrics := g.call("GET /metrics", "").is(200,
		`sverka_alarms{account="default",reason="sold_unfit"} 1`, `sverka_alarms{account="default",reason="overdue_transfer"} 1`,
		`sverka_notices{account="default",reason="in_transit"} 1`, `sverka_discrepancies{account="default",reason="in_transit"} 1`)
	pgtest.Lacks(t, metrics.body, `sverka_alarms{account="default",reason="in_transit"}`)

	g.pipe(shoes(0, 4), 0, "reconcile", "accept", "--reason", "sold_unfit,blocked,overdue_transfer", "--note", "known", "-")
	pgtest.Lacks(t, g.pipe(nil, 0, "reconcile"), "sold_unfit")
}

func TestAReportNamesNoDocumentOfAnotherCompany(t *testing.T) {
	g := newTrader(t, shoe(0))
	g.knows(ownedBy(them), shoe(1))
	g.move(0, numbered("secret", them, innA, 1, shoe(1)), "receive", "--place", "Warehouse")
	g.a.call("GET /v1/discrepancies/report?format=csv", "").is(200, shoe(1), "secret")
	g.pipe(shoes(1, 2), 0, "stock", "add", "--place", "Shop", "--account", "dairy", "-")
	pgtest.Lacks(t, g.b.call("GET /v1/discrepancies/report?format=csv", "").is(200, shoe(1)).body, "secret")
}

func TestTheDailyReportSetsUnfitSalesApart(t *testing.T) {
	// In this zone it is about noon, so that midnight cannot come during the test.
	g := newPair(t, "RECHECK_TIMEZONE", fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12))
	sold := goods{Status: "RETIRED", Owner: innA, Withdrawal: "RETAIL"}
	g.knows(ownedBy(innA), shoe(0))
	g.knows(blocked, shoe(1))
	g.pipe(shoes(0, 2), 0, "stock", "load", "--place", "Shop", "--account", "default", "-")
	g.settle()
	g.knows(sold, shoes(0, 2)...)
	g.recheck(shoes(0, 2)...)
	g.pipe(shoes(1, 2), 0, "reconcile", "accept", "--note", "told the manager", "-")
	for _, later := range []goods{ownedBy(innA), sold} { // It is returned, and then sold rightly.
		g.knows(later, shoe(1))
		g.recheck(shoe(1))
	}

	name := filepath.Join(t.TempDir(), "changes.xlsx")
	pgtest.Contains(t, g.pipe(nil, 0, "report", "-o", name), "1 sold though unfit, 0 blocked, 2 retired, 0 changed hands, 1 other")
	book := readBook(t, name)
	pgtest.Contains(t, book["Summary"], "Sold though unfit|1\n", "In all|4\n")
	pgtest.Contains(t, cellsOf(book["Changes"], "|", "What happened", "Code", "Details")[0],
		"Sold though unfit|"+shoe(1)+"|Shop (default): Blocked by an authority. Status: In circulation → Retired")
	g.a.call("GET /v1/report?format=csv&lang=ru", "").is(200, "Продан с нарушением;"+shoe(1))
	pgtest.Lacks(t, g.b.call("GET /v1/report?format=csv", "").is(200).body, shoe(1))
}

// filesIn describes each file of a folder by its name and its words.
func filesIn(t *testing.T, folder string) (files []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	pgtest.Must(t, err)
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(folder, entry.Name())) // A folder has none.
		files = append(files, strings.Join(strings.Fields(entry.Name()+" "+string(text)), " "))
	}
	return files
}

func expired(owner, group string) goods {
	return goods{Status: "INTRODUCED", Owner: owner, Group: group, Expires: "2020-01-01"}
}

func TestCodesForTheCabinetComeByCompanyAndProductGroup(t *testing.T) {
	g := newPair(t)
	for n, group := range []string{"milk", "MILK", "", `../a:b`, `..\a?b`} {
		g.knows(expired(innA, group), shoe(n))
	}
	g.knows(expired(innB, "milk"), shoe(5))
	g.pipe(shoes(0, 5), 0, "stock", "load", "--place", "Warehouse", "--account", "default", "-")
	g.pipe(shoes(5, 6), 0, "stock", "load", "--place", "Shop", "--account", "dairy", "-")
	g.settle()
	folder := t.TempDir()
	inFolder := func(name string) string { return filepath.Join(folder, name) }
	write := func(exit int, more ...string) string {
		return g.pipe(nil, exit, append([]string{"reconcile", "--reason", "expired", "--codes", inFolder("list.csv")}, more...)...)
	}
	pgtest.Must(t, os.WriteFile(inFolder("list.for-dairy-milk (sent).csv"), nil, 0o600))
	const usersOwn = "list.for-dairy-milk (sent).csv"

	pgtest.Contains(t, write(3, "--account", "dairy"), "Wrote "+inFolder("list.csv")+": 1 code.")
	rowsAre(t, filesIn(t, folder), "list.csv "+shoe(5), usersOwn)

	pgtest.Must(t, os.Mkdir(inFolder("list.for-default-milk.csv"), 0o700))
	pgtest.Contains(t, write(1), "cannot write")
	pgtest.Must(t, os.Remove(inFolder("list.for-default-milk.csv")))
	rowsAre(t, filesIn(t, folder), "list.csv "+shoe(5), usersOwn)

	pgtest.Contains(t, write(3), "Wrote "+inFolder("list.for-default-milk.csv")+": 2 codes.", "Removed "+inFolder("list.csv"))
	rowsAre(t, filesIn(t, folder), usersOwn,
		"list.for-dairy-milk.csv "+shoe(5),
		"list.for-default-___a_b-2.csv "+shoe(4),
		"list.for-default-___a_b.csv "+shoe(3),
		"list.for-default-milk.csv "+shoe(0)+" "+shoe(1),
		"list.for-default-unknown.csv "+shoe(2))

	write(0, "--older-than", "1d")
	rowsAre(t, filesIn(t, folder), "list.csv", usersOwn)
	pgtest.Contains(t, write(2, "-o", inFolder("list.csv")), "different files")
	pgtest.Contains(t, g.pipe(nil, 3, "reconcile", "--reason", "expired", "--codes", os.DevNull), "several companies", ": 6 codes.")
}

func TestCodesForTheCabinetLeaveOutGoodsUnderWay(t *testing.T) {
	g := newTrader(t, shoes(0, 3)...)
	g.knows(ownedBy(them), shoe(3))
	g.move(0, numbered("12", them, innA, 1, shoe(3)), "receive", "--place", "Warehouse")
	g.move(0, numbered("40", innA, them, 1, shoe(2)), "ship", "--from", "Warehouse")
	offered := expired(innA, "")
	offered.Special = "WAIT_SHIPMENT"
	g.knows(expired(innA, ""), shoe(0), shoe(2))
	g.knows(offered, shoe(1))
	g.knows(expired(them, ""), shoe(3))
	g.recheck(shoes(0, 4)...)
	g.pipe(shoes(3, 4), 0, "reconcile", "accept", "--reason", "in_transit", "--note", "known", "-")
	g.finds(g.admin, "3 expired in Warehouse", "1 in_transit")

	folder := t.TempDir()
	name := filepath.Join(folder, "list.csv")
	pgtest.Contains(t, g.pipe(nil, 3, "reconcile", "--reason", "expired", "--codes", name), "Left out 2 codes")
	rowsAre(t, filesIn(t, folder), "list.csv "+shoe(0))
	pgtest.Contains(t, g.pipe(nil, 3, "reconcile", "--reason", "in_transit", "--codes", name), "Left out 1 code:")
	rowsAre(t, filesIn(t, folder), "list.csv")
}
