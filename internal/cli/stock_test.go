package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"

	"sverka/internal/simulator"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func newShop(t *testing.T) *site {
	t.Helper()
	return newSite(t).with("ACCOUNTS_DEFAULT_INN", simulator.Owner)
}

func lines(codes ...string) string { return strings.Join(codes, "\n") + "\n" }

func TestFromAStockListToTheMorningsDiscrepancies(t *testing.T) {
	s := newShop(t)
	pallet := simulator.Find(0, func(s simulator.State) bool {
		return s.Sound() && len(s.Child) > 0 && len(simulator.Truth(s.Child[0], 0).Child) == 20 && s.PackageType == "BOX"
	})
	inside := simulator.Truth(pallet.Child[0], 0).Child[0]
	blocked := simulator.FindItem(0, simulator.Blocked)
	s.pipe(lines(pallet.Code, blocked), 0, "stock", "load", "--place", "Склад", "--json", "-").
		prints(`"read":2,"added":2,"moved":0,"kept":0,"removed":0,"queued":2,"rejected":0`)
	s.sverka(3, "reconcile").prints("2 not_checked", "has not been asked yet")
	s.sverka(0, "run").prints(fmt.Sprint(2+21*len(pallet.Child), " first seen"))
	s.sverka(0, "show", inside).prints("Склад, since", "in the box "+pallet.Child[0])
	s.sverka(0, "stock", "list").prints("Склад  2")
	s.sverka(3, "reconcile", "--place", "склад").
		prints("Open discrepancies: 1.", "Take it off sale now", "1 blocked", "The oldest answer")
	s.sverka(3, "reconcile", "--json").prints(`{"cis":`, `"place":"Склад","reason":"blocked","alarm":true,"since":"`,
		`"status":"INTRODUCED","owner_inn":"7700000001","gtin":"046`)
	s.sverka(0, "reconcile", "--older-than", "1d")
	s.sverka(0, "reconcile", "--reason", "expired")

	dir := t.TempDir()
	workbook := filepath.Join(dir, "r.xlsx")
	table := filepath.Join(dir, "r.csv")
	codes := filepath.Join(dir, "codes.xlsx")
	s.sverka(3, "reconcile", "--reason", "blocked", "--lang", "ru", "-o", workbook, "--codes", codes).prints("Сразу снимите с продажи")
	_, sheet := openBook(t, workbook)
	pgtest.Contains(t, sheet("Итог"), "Открытые расхождения", "Сразу снимите с продажи")
	pgtest.Contains(t, sheet("Места")+sheet("Товары")+sheet("Коды"), "Склад", simulator.Truth(blocked, 0).ProductName, blocked)
	_, sheet = openBook(t, codes)
	pgtest.Equal(t, "the list to upload", strings.Trim(sheet("Sheet1"), "[]\n"), blocked)

	s.sverka(3, "reconcile", "-o", table)
	s.sverka(0, "reconcile", "accept", "--note", "to be returned", table).prints("1 accepted")
	s.sverka(0, "reconcile").prints("1 accepted")
	s.sverka(0, "reconcile", "--accepted", "--json").prints(`"note":"to be returned"`, `"accepted_by":"`)
	s.pipe(lines(pallet.Code, inside), 0, "stock", "remove", "-").prints("1 removed, 1 on no place's list")
	pgtest.Equal(t, "codes in stock", s.count("stock"), 1)
	pgtest.AuditStock(t, s.pool, map[string]string{"default": simulator.Owner})
}

func TestABadFileDoesNotEmptyAPlace(t *testing.T) {
	s := newShop(t)
	s.pipe(list(0, 200), 0, "stock", "load", "--place", "Shop", "-")
	s.pipe(list(0, 50), 1, "stock", "load", "--place", "Shop", "-").warns("150 of 200", "--force")
	s.pipe(list(0, 199)+"01046099\n", 1, "stock", "load", "--place", "Shop", "-").warns("not every line could be read")
	workbook := filepath.Join(t.TempDir(), "stocktaking.xlsx")
	s.pipe(list(150, 201), 0, "stock", "load", "--place", "Shop", "--dry-run", "-o", workbook, "-").
		prints("1 added, 0 moved, 50 kept, 150 removed", "and 131 more").warns("would be refused")
	_, sheet := openBook(t, workbook)
	pgtest.Contains(t, sheet("Codes"), "Removed: was in stock", simulator.Code(0), "Added", simulator.Code(200))
	pgtest.Equal(t, "codes in stock, and known", [2]int{s.count("stock"), s.count("codes")}, [2]int{200, 200})
	s.pipe(list(0, 50), 0, "stock", "load", "--place", "Shop", "--force", "-").prints("50 kept, 150 removed")
}

func TestPlacesComeFromATableAsExcelSavesIt(t *testing.T) {
	s := newShop(t)
	code := func(n int) string { return `"` + strings.ReplaceAll(simulator.Code(n), `"`, `""`) + `"` }
	table := lines("Остатки на 25.12.2026;", "Место;Код маркировки", "Склад;"+code(0), "", "склад ;"+code(1), "Магазин №2;"+code(2))
	russian, _ := charmap.Windows1251.NewEncoder().String(table)
	s.pipe(russian, 0, "stock", "load", "--place-column", "1", "-").prints("3 added")
	s.pipe(table, 0, "stock", "load", "--place-column", "1", "-").prints("0 added, 0 moved, 3 kept")
	s.pipe(lines("Место;Код маркировки", ";"+code(3)), 3, "stock", "add", "--place-column", "1", "-").warns("line 2: the place has no name")
	s.pipe(table, 3, "stock", "load", "--place-column", "2", "-").warns("the place's name is a marking code")
	s.sverka(0, "stock", "list", "--json").prints(`"place":"Склад","listed":2`, `"place":"Магазин №2","listed":1`)
}

func TestMistakesAboutStockExitWithTwo(t *testing.T) {
	s := newShop(t)
	for want, args := range map[string][]string{
		"either --place":     {"stock", "load", "-"},
		"no such place":      {"reconcile", "--place", "Shpo"},
		"must be one of":     {"reconcile", "--reason", "bad_contents"},
		"needs one --reason": {"reconcile", "--codes", "codes.csv"},
		"--note must say":    {"reconcile", "accept", "-"},
		"accounts.default.product_groups is not set": {"balance", "pull"},
	} {
		s.sverka(2, args...).warns(want)
	}
	s.with("ACCOUNTS_DEFAULT_PRODUCT_GROUPS", "mlik").sverka(2, "balance", "pull").warns(`"mlik"`, "give the group's number")
	for _, args := range [][]string{{"reconcile"}, {"balance", "pull"}, {"balance", "load", "-"}} {
		s.without("ACCOUNTS").sverka(2, args...).warns("accounts.default.inn")
	}
}

func TestTheInboxMovesCodesAndADaemonFollowsWithinSeconds(t *testing.T) {
	s := newShop(t).with("ACCOUNTS_DEFAULT_PRODUCT_GROUPS", "furs", "BALANCE_SCHEDULE", "0 0 * * *")
	daemon := s.env.Start(t, "", "serve")
	blocked := simulator.FindItem(0, simulator.Blocked)
	pgtest.Exec(t, s.pool, `INSERT INTO sverka.inbox (code, place) VALUES ($1, 'A'), ($1, 'B'), ($1, NULL), ($2, 'A'), ($2, ''), ($2, $3)`,
		blocked, simulator.Code(0), "010460999000001221Ab3dE893TAIL")
	s.awaitCount("discrepancies WHERE place = 'B' AND reason = 'blocked'", 1)
	pgtest.Equal(t, "codes in stock", s.count("stock"), 1)
	pgtest.Equal(t, "rejected rows with no tail",
		s.count("inbox_rejected WHERE place NOT LIKE '%TAIL%' AND cause LIKE '%marking code'"), 1)
	daemon.Says(t, "pulled the balance")
	pgtest.Await(t, "the furs are missed", func() bool { return s.count("discrepancies WHERE reason = 'not_in_stock'") > 100 })
	pgtest.Exec(t, s.pool, `INSERT INTO sverka.inbox (code, place) VALUES ($1, '')`, blocked)
	s.awaitCount("discrepancies WHERE reason IN ('blocked', 'not_in_stock')", 0)
	daemon.Signal(syscall.SIGTERM)
	daemon.Exits(t, 0)
	pgtest.Equal(t, "exports", s.registry.Stats().Exports, 1)
}

func TestAPullAsksForFewerPackageTypesAfterAFailedTask(t *testing.T) {
	exports := simulator.Exports{Items: 500, OnlyLevels: true, RefusesLate: true}
	s := newSiteWith(t, simulator.Options{Exports: exports}).
		with("ACCOUNTS_DEFAULT_INN", simulator.Owner, "ACCOUNTS_DEFAULT_PRODUCT_GROUPS", "lp")
	s.sverka(0, "balance", "pull").warns("asking again without the package types GROUP, SET and BUNDLE")
	pgtest.Equal(t, "exports", s.registry.Stats().Exports, 2)
	pgtest.Equal(t, "balances taken in", s.count("balances WHERE taken_at IS NOT NULL"), 1)
}

func TestOneGroupsFailureStopsNoOther(t *testing.T) {
	s := newGroup(t, simulator.Options{Participants: []simulator.Participant{
		{INN: clitest.DefaultINN, ProductGroups: []string{"furs"}}, {INN: clitest.DairyINN},
	}}).with("ACCOUNTS_DEFAULT_PRODUCT_GROUPS", "14, shoes", "ACCOUNTS_DAIRY_PRODUCT_GROUPS", "milk")
	const furs = 14
	s.registry.SetExportFault(furs, simulator.ExportStalls)
	killed := s.with("ACCOUNTS_DEFAULT_PRODUCT_GROUPS", "14").env.Spawn(t, "", "balance", "pull", "--account", "default")
	killed.Says(t, "ordered an export")
	killed.Signal(syscall.SIGKILL)
	s.registry.SetExportFault(furs, simulator.NoExportFault)
	s.sverka(1, "balance", "pull", "--json").
		prints(`"known":0`, `{"account":"dairy","product_group":"milk","read":0,"added":0,"known":0,"rejected":0}`).
		warns("default, shoes:", "contract")
	pgtest.Equal(t, "exports", s.registry.Stats().Exports, 2)
	if n := s.count("current_codes WHERE account = 'default' AND cis LIKE 'RU-%'"); n <= 100 {
		t.Errorf("only %d furs were taken in", n)
	}
	s.sverka(0, "status").prints("default shoes: the last pull FAILED")
}

func TestABalanceIsLoadedFromASavedExport(t *testing.T) {
	s := newShop(t)
	export := func(inn string, rows ...string) string {
		return lines(append([]string{`"Filter(participantInn=` + inn + `, productGroup=LP)"`, `"requestedCis","gtin","parent"`}, rows...)...)
	}
	const code = "0104609990000012215Ab3dE7gH9jKm"
	s.pipe(export("7700000002", code+",04609990000012,"), 1, "balance", "load", "-").warns("the export of the tax number 7700000002")
	s.pipe(export(simulator.Owner, "errors", `"7: Нет доступа"`), 1, "balance", "load", "-").warns("7: Нет доступа")
	s.pipe(export(simulator.Owner, code+",04609990000012,", "errors", `"7: Нет доступа"`), 1, "balance", "load", "-").
		warns("7: Нет доступа")
	s.pipe("", 1, "balance", "load", "-").warns("do not say that the balance is empty")
	s.pipe(export(simulator.Owner)+code[:24], 1, "balance", "load", "-").warns("not whole", "cut short").prints("0 added")
	s.pipe(export(simulator.Owner, code+",,", "x,,", "y,,"), 1, "balance", "load", "-").warns("2 of the file's 3 rows cannot be read")
	pgtest.Equal(t, "balances", s.count("balances"), 0)
	s.pipe(export(simulator.Owner, "errors", `"5: Коды маркировки не найдены"`), 0, "balance", "load", "--json", "-").
		prints(`"read":0,"added":0,"known":0`)
	s.pipe(code, 0, "forget", "-")
	s.pipe(export(simulator.Owner, code+",04609990000012,", simulator.Box(0)+",,"), 0, "balance", "load", "-").
		prints("1 added, 1 known")
	pgtest.Equal(t, "forgotten codes", s.count("current_codes WHERE forgotten"), 0)
	inPack := lines("parent,cis,status", simulator.Code(0)+","+simulator.Box(0)+",INTRODUCED")
	s.pipe(inPack, 0, "balance", "load", "-").prints("0 added, 1 known")
}

func TestRetentionPassesOverCodesInAPlace(t *testing.T) {
	s := newShop(t).with("RETENTION_FORGET_AFTER", "{WRITTEN_OFF: 1h}")
	box := simulator.Truth(simulator.Box(0), 0)
	s.pipe(lines(box.Code), 0, "stock", "load", "--place", "Shop", "-")
	s.pipe(list(160, 162), 0, "add", "-")
	s.sverka(0, "run")
	s.registry.SetFault(simulator.AllWrittenOff)
	s.sverka(0, "run", "--all")
	pgtest.PassDays(t, s.pool, 2)
	s.sverka(0, "run")
	pgtest.Equal(t, "forgotten codes", s.count("current_codes WHERE forgotten"), 2)
	s.pipe(lines(box.Code, box.Child[0]), 0, "forget", "--json", "-").prints(`"forgotten":0`, `"in_stock":2`)
	s.sverka(0, "purge", "--yes", "--before", time.Now().Format(time.RFC3339Nano))
	pgtest.Equal(t, "versions", s.count("code_history"), 2*(1+len(box.Child)))
	s.pipe(list(160, 161), 0, "add", "-")
	s.pipe(list(160, 161), 0, "forget", "-")
	s.pipe(list(160, 161), 0, "stock", "add", "--place", "Shop", "--json", "-").prints(`"added":1`, `"restored":1`)
}
