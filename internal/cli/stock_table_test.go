package cli_test

import (
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestANightlyTableWithUnmarkedGoodsNeedsNoForce(t *testing.T) {
	s := newShop(t)
	const header = "Склад\tНоменклатура\tКод маркировки"
	jacket := func(place string, n int) string { return place + "\tКуртка\t" + simulator.Code(n) }
	load := []string{"stock", "load", "--place-column", "склад", "--column", "Код  маркировки", "-"}

	monday := lines(header, jacket("Юг", 0), "\tПакет\t", jacket("", 1), jacket("Север", 2), "Итого\t\t3")
	s.pipe(monday, 0, load...).prints("3 added", "0 rejected", "1 row with no code skipped")
	s.sverka(0, "stock", "list", "--json").prints(`"place":"Юг","listed":2`, `"place":"Север","listed":1`)

	tuesday := lines(header, jacket("Юг", 0), "\tКефир\t-", "Север\tПакет\t")
	s.pipe(strings.TrimSuffix(tuesday, "кет\t\n"), 1, load...).warns("cut short", "not every line could be read")
	s.pipe(lines(header, "Север\tПакет\t"), 1, load...).warns("the list has no codes")
	pgtest.Equal(t, "codes in stock after the refusals", s.count("stock"), 3)
	s.pipe(tuesday, 0, append(load, "--json")...).prints(`"kept":1,"removed":2`, `"rejected":0,"skipped":2`)

	s.pipe(monday, 3, "add", "-").prints("1 rejected")
	s.pipe(tuesday, 0, "stock", "remove", "-").prints("1 removed", "2 rows with no code skipped")
}

func TestATableThatCannotBeReadRightChangesNothing(t *testing.T) {
	s := newShop(t)
	grouped := lines("Склад / Номенклатура\tКод маркировки", "Юг\t", "Куртка\t"+simulator.Code(0))
	s.pipe(grouped, 1, "stock", "load", "--place-column", "1", "--force", "-").warns("grouped by warehouse", "without grouping")
	s.pipe(grouped, 1, "stock", "load", "--place", "Юг", "--account-column", "Фирма", "-").warns(`"Фирма"`, `2 "Код маркировки"`)
	pgtest.Equal(t, "codes in stock", s.count("stock"), 0)
}
