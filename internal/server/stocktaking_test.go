package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// newWarehouse has 110 boxes of three items in the place Depot. Two of the boxes stand on a pallet.
func newWarehouse(t *testing.T) (c *company, list []string) {
	t.Helper()
	c = newStoppedCompany(t)
	for n := range 110 {
		list = append(list, histest.SSCC(n))
		c.knows(holding(shoes(3*n, 3*n+3)...), list[n])
	}
	c.knows(sound, shoes(0, 340)...)
	c.knows(holding(list[0], list[1]), histest.SSCC(999))
	list = append(list[2:], histest.SSCC(999))
	c.pipe(list, 0, "stock", "load", "--place", "Depot", "-")
	c.sverka("run")
	return c, list
}

func TestAStocktakingComparesGoods(t *testing.T) {
	c, boxes := newWarehouse(t)
	dryRun := func(codes []string, flags ...string) string {
		return c.pipe(codes, 0, append([]string{"stock", "load", "--place", "Depot", "--dry-run", "-"}, flags...)...)
	}
	lost := []string{shoe(1), shoe(200)}
	scans := slices.DeleteFunc(shoes(0, 331), func(code string) bool { return slices.Contains(lost, code) })

	printed := dryRun(scans)
	pgtest.Contains(t, printed, lost[0]+" (in "+histest.SSCC(0), lost[1], shoe(330), "The shortage is 2 items, and the surplus 1 item.")
	pgtest.Equal(t, "the items that are named", strings.Count(printed, "shoe"), 3)
	pgtest.Lacks(t, printed, "refused")
	report := filepath.Join(t.TempDir(), "stocktaking.csv")
	pgtest.Contains(t, dryRun(scans, "--json", "-o", report), `"shortage":2,"surplus":1`)
	rows, err := os.ReadFile(report)
	pgtest.Must(t, err)
	pgtest.Equal(t, "the items in the report", strings.Count(string(rows), "shoe"), 3)

	pgtest.Contains(t, dryRun(boxes[1:], "--json"), `"shortage":3,"surplus":0`)
	pgtest.Contains(t, dryRun(append(slices.Clone(boxes[:108]), histest.SSCC(0), shoe(3)), "--json"), `"shortage":2,"surplus":0`)

	// The other way round: the stock lists the items, and the stocktaking their boxes.
	c.pipe(scans, 0, "stock", "load", "--place", "Depot", "-")
	pgtest.Contains(t, dryRun(boxes, "--json"), `"shortage":1,"surplus":2`)
	c.start()
	c.call("PUT /v1/stock?place=Depot&dry_run=true", body(boxes...)).is(200, `"shortage":1,"surplus":2`, lost[0], shoe(330))
}

func TestALoadCanBeTiedToItsDryRun(t *testing.T) {
	c := newCompany(t)
	c.sverka("pause")
	c.call("PUT /v1/stock?place=Depot", body(shoes(0, 30)...)).is(200)
	dryRun := func() string {
		var shown struct{ Digest string }
		c.call("PUT /v1/stock?place=Depot&dry_run=true", body(shoes(10, 30)...)).is(200).decode(&shown)
		return "PUT /v1/stock?place=Depot&force=true&if_digest=" + shown.Digest
	}
	load := dryRun()
	c.call("POST /v1/stock/remove", body(shoe(0))).is(200)
	c.call("POST /v1/stock/add?place=Depot", body(shoe(99))).is(200) // As many codes would go, but not the same.
	c.call(load, body(shoes(10, 30)...)).is(409, "difference_changed")
	c.awaitRows(placeRows, "default Depot 30")
	c.call(dryRun(), body(shoes(10, 30)...)).is(200, `"removed":10`)
}

func TestPlacesSortAsPeopleCount(t *testing.T) {
	c := newCompany(t)
	c.sverka("pause")
	var lines []string
	for n := range 1500 {
		lines = append(lines, fmt.Sprint(shoe(n), "\t", []string{"Shop 10", "shop 2", "Shop 1"}[n%3]))
	}
	c.pipe(lines, 0, "stock", "load", "--place-column", "2", "-")
	for _, text := range []string{
		c.sverka("stock", "list"), c.pipe(nil, 3, "reconcile"), c.call("GET /v1/discrepancies/report?format=csv", "").is(200).body,
	} {
		text = strings.NewReplacer(";", " ").Replace(text)
		at := []int{strings.LastIndex(text, "Shop 1 "), strings.Index(text, "shop 2 "), strings.LastIndex(text, "shop 2 "), strings.Index(text, "Shop 10 ")}
		if !slices.IsSorted(at) || at[0] < 0 {
			t.Errorf("the places stand at %v in\n%.1000s", at, text)
		}
	}
	pgtest.Equal(t, "lines over two pages", strings.Count(c.pipe(nil, 3, "reconcile", "--json"), "not_checked"), 1500)
}
