package stock_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"sverka/internal/known"
	"sverka/internal/roster"
	"sverka/internal/stock"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func load(t *testing.T, place string, from, to int) stock.Change {
	t.Helper()
	list := new(stock.List)
	pgtest.Must(t, list.Name(known.PlaceID{Place: place}))
	for _, code := range apitest.Codes(from, to) {
		pgtest.Must(t, list.Put(code, known.PlaceID{Place: place}))
	}
	return stock.Change{Within: roster.Everyone, List: list, Load: true}
}

func TestABadListChangesNothing(t *testing.T) {
	t.Parallel()
	accounts := roster.Roster{Pool: pgtest.New(t)}
	with := func(c stock.Change, change func(*stock.Change)) stock.Change {
		change(&c)
		return c
	}
	unreadable := func(c *stock.Change) { c.Unreadable = 1 }
	for i, c := range []struct {
		change  stock.Change
		want    stock.Result
		refusal string
	}{
		{load(t, "Склад 1", 0, 102), stock.Result{Added: 102, Queued: 102}, ""},
		{load(t, " склад  1", 0, 102), stock.Result{Kept: 102}, ""},
		{load(t, "Склад 1", 52, 300), stock.Result{}, `over half of the codes in "Склад 1": 52 of 102`},
		{with(load(t, "Склад 1", 1, 102), unreadable), stock.Result{}, "not every line could be read"},
		{with(load(t, "Склад 1", 0, 103), unreadable), stock.Result{Kept: 102, Added: 1, Queued: 1}, ""},
		{load(t, "СКЛ\u200bАД\u00a01\ufeff", 0, 103), stock.Result{Kept: 103}, ""},
		{load(t, "Shop", 0, 52), stock.Result{}, `over half of the codes of another place, "Склад 1": 52 of 103`},
		{load(t, "Shop", 0, 1), stock.Result{Moved: 1}, ""},
		{load(t, "Склад 1", 52, 103), stock.Result{Kept: 51, Removed: 51}, ""},
		{load(t, "Склад 1", 102, 103), stock.Result{Kept: 1, Removed: 50}, ""},
		{load(t, "Shop", 0, 0), stock.Result{}, "the list has no codes"},
		{with(load(t, "Shop", 0, 0), func(c *stock.Change) { c.Force = true }), stock.Result{Removed: 1}, ""},
		{with(load(t, "A", 0, 1), func(c *stock.Change) { pgtest.Must(t, c.List.Put(apitest.Codes(0, 1)[0], known.PlaceID{Place: "B"})) }), stock.Result{}, "in only one place"},
	} {
		const everything = "SELECT concat((SELECT string_agg(l::text, '' ORDER BY cis) FROM sverka.listed l), (SELECT count(*) FROM sverka.codes))"
		before := pgtest.Value[string](t, accounts.Pool, everything)
		c.change.Accounts = accounts
		got, err := c.change.Apply(t.Context())
		if c.refusal == "" {
			pgtest.Must(t, err)
			pgtest.Equal(t, fmt.Sprint("change ", i), got, c.want)
		} else if refused, _ := errors.AsType[stock.RefusedError](err); !strings.Contains(refused.Error(), c.refusal) {
			t.Fatalf("change %d: %v", i, err)
		}
		pgtest.Equal(t, fmt.Sprint("change ", i, " leaves all as it was"),
			pgtest.Value[string](t, accounts.Pool, everything) == before, c.want.Added+c.want.Moved+c.want.Removed == 0)
	}
	pgtest.Equal(t, "places", pgtest.Value[string](t, accounts.Pool,
		"SELECT string_agg(name || ': ' || listed, '') FROM sverka.places WHERE listed > 0"), "Склад 1: 1")
}

func TestLoadsAtOnceLeaveEachCodeInOnePlace(t *testing.T) {
	t.Parallel()
	accounts := roster.Roster{Pool: pgtest.New(t)}
	var loads errgroup.Group
	for _, place := range []string{"A", "B", "C"} {
		change := load(t, place, 0, 1000)
		change.Accounts, change.Force = accounts, true
		loads.Go(func() error {
			_, err := change.Apply(t.Context())
			return err
		})
	}
	pgtest.Must(t, loads.Wait())
	pgtest.Equal(t, "codes and their places", pgtest.Value[string](t, accounts.Pool,
		"SELECT count(*) || ' in ' || count(DISTINCT place) FROM sverka.stock"), "1000 in 1")
	pgtest.Equal(t, "places", pgtest.Value[string](t, accounts.Pool,
		"SELECT string_agg(listed::text, ' ') FROM sverka.places WHERE listed > 0"), "1000")
}

func TestSpellingsOfOnePlace(t *testing.T) {
	t.Parallel()
	accounts := roster.Roster{Pool: pgtest.New(t)}
	for _, name := range []string{"Тёплый стан 1", "теплый  стан 1", "Те\u0308плыи\u0306 стан1", "Тёп\u00adлый стан 1\u200e"} {
		change := load(t, name, 0, 1)
		change.Accounts = accounts
		_, err := change.Apply(t.Context())
		pgtest.Must(t, err)
	}
	pgtest.Equal(t, "places", fmt.Sprint(pgtest.Column[string](t, accounts.Pool, "SELECT name FROM sverka.places")), "[Тёплый стан 1]")
}

func TestAChangeThatIsGivenNoAccountsReachesNoPlace(t *testing.T) {
	t.Parallel()
	change := load(t, "Shop", 0, 1)
	change.Accounts, change.Within = roster.Roster{Pool: pgtest.New(t)}, roster.Set{}
	if result, err := change.Apply(t.Context()); err == nil {
		t.Errorf("got %+v", result)
	}
}

func TestNamesOfPlaces(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		" Магазин\u00a0№ 12\n": "Магазин № 12", "=A1": "=A1", "770001001": "770001001",
		" ": "", "a\x00b": "", "\xff": "", strings.Repeat("я", 101): "", "0104609990000012215Ab3dE7gH9jKm\x1d93TAIL": "",
	} {
		got, err := stock.ParsePlace(text)
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}
