package reconcile_test

import (
	"testing"
	"time"

	"sverka/internal/queue"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestEachReason(t *testing.T) {
	w := newWorld(t)
	var inShop, want []string
	for n, c := range []struct {
		answer          answer
		inPlace, inNone string
	}{
		{sound, "", "not_in_stock"},
		{blocked, "blocked", "not_in_stock"},
		{sold, "retired", ""},
		{answer{Status: "INTRODUCED", Owner: us, Marked: true}, "sold", ""},
		{answer{Status: "APPLIED", Owner: us}, "not_introduced", ""},
		{answer{Status: "NOT_FOUND"}, "not_found", ""},
		{answer{Status: "INTRODUCED", Owner: us, StatusEx: "LOST_INVENTORY"}, "unusable", "not_in_stock"},
		{answer{Status: "INTRODUCED", Owner: them}, "wrong_owner", ""},
		{answer{Status: "INTRODUCED", Owner: them, StatusEx: "WAIT_SHIPMENT"}, "in_transit", ""},
		{answer{Status: "INTRODUCED", Owner: us, StatusEx: "MOVING_BY_UD"}, "", "in_transit"},
		{answer{Status: "INTRODUCED", Owner: them, Tracking: new(false)}, "", ""},
		{answer{Status: "INTRODUCED", Owner: us, Tracking: new(false)}, "", ""},
		{answer{Status: "INTRODUCED"}, "", ""},
		{expiresIn(-time.Hour), "expired", "not_in_stock"},
		{expiresIn(time.Hour), "expiring", "not_in_stock"},
		{expiresIn(200 * time.Hour), "", "not_in_stock"},
	} {
		inside, outside := item(n), item(100+n)
		w.truth[inside], w.truth[outside], inShop = c.answer, c.answer, append(inShop, inside)
		w.check(outside)
		if c.inPlace != "" {
			want = append(want, inside+" shop "+c.inPlace)
		}
		if c.inNone != "" {
			want = append(want, outside+" "+c.inNone)
		}
	}
	w.load("shop", append(inShop, box(1))...)
	w.takeBalance()
	w.check(box(2))
	w.put("shop", item(50))
	w.finds(append(want, box(1)+" shop contents_unknown", item(50)+" shop not_checked")...)
}

func TestNotInStockNeedsBothStockAndABalance(t *testing.T) {
	w := newWorld(t)
	w.check(item(1), item(2), item(3))
	w.load("shop", item(1))
	w.finds()
	w.takeBalance()
	w.finds(item(2)+" not_in_stock", item(3)+" not_in_stock")
	_, err := queue.Forget(t.Context(), w.pool, []string{item(3)})
	pgtest.Must(t, err)
	w.finds(item(2) + " not_in_stock")

	// Another account has a balance, and no stock yet.
	_, err = queue.Add(t.Context(), w.pool, []string{item(2)}, queue.AddOptions{Account: "dairy", Move: true})
	pgtest.Must(t, err)
	pgtest.Exec(t, w.pool, "INSERT INTO sverka.balances (account, product_group, taken_at) VALUES ('dairy', 'milk', now())")
	w.finds()
	w.check(item(3))
	w.finds(item(3) + " not_in_stock")
	w.load("shop")
	w.finds()
}

func TestADaysSalesAreNoAlarmUntilTheNextLoadStillHasThem(t *testing.T) {
	w := newWorld(t)
	w.load("shop", item(1), item(2), item(3))
	w.run()
	w.truth[item(1)], w.truth[item(2)] = sold, answer{Status: "INTRODUCED", Owner: us, Marked: true}
	w.truth[item(3)] = answer{Status: "RETIRED", Owner: us, Reason: "EXPIRATION"}
	w.run()
	w.finds(item(1)+" shop sold_since_load", item(2)+" shop sold_since_load", item(3)+" shop retired")
	w.load("shop", item(2))
	w.finds(item(2) + " shop sold")
	w.truth[item(2)] = sold // The same sale goes through.
	w.run()
	w.finds(item(2) + " shop retired")
}

func TestADiscrepancyKeepsItsAgeAndIsAcceptedUntilTheStateChanges(t *testing.T) {
	w := newWorld(t)
	w.truth[item(1)] = blocked
	w.load("shop", item(1), item(2))
	w.run()
	const since = "SELECT since FROM sverka.discrepancies"
	opened := pgtest.Value[time.Time](t, w.pool, since)
	acceptance := reconcile.Acceptance{AcceptedBy: "me", Note: "known"}
	accepted, err := reconcile.Accept(t.Context(), w.pool, []string{item(1), item(2)}, reconcile.Filter{Accounts: roster.Everyone}, acceptance)
	pgtest.Must(t, err)
	pgtest.Equal(t, "accepted", accepted, reconcile.Accepted{Discrepancies: 1, Skipped: 1})
	w.load("shop", item(1), item(2))
	w.run()
	w.finds(item(1) + " shop blocked known")
	w.truth[item(1)] = answer{Status: "INTRODUCED", Owner: us, OGVs: []string{"FNS"}}
	w.run()
	w.finds(item(1) + " shop blocked")
	w.put("depot", item(1))
	w.finds(item(1) + " depot blocked")
	pgtest.Equal(t, "since", pgtest.Value[time.Time](t, w.pool, since), opened)
}

func TestShelfLifeRunsOutWithNoChange(t *testing.T) {
	w := newWorld(t)
	w.load("shop", item(1), item(2))
	w.review()
	w.truth[item(1)], w.truth[item(2)] = expiresIn(2*time.Second), expiresIn(168*time.Hour+2*time.Second)
	w.run()
	pgtest.Await(t, "both dates have come", func() bool {
		w.review()
		return pgtest.Value[string](t, w.pool, "SELECT string_agg(reason, ' ' ORDER BY cis) FROM sverka.discrepancies") == "expired expiring"
	})
}

func TestNewSettingsApplyToEveryCode(t *testing.T) {
	w := newWorld(t)
	w.truth[item(1)] = answer{Status: "INTRODUCED", Owner: them}
	w.load("shop", item(1))
	w.run()
	for _, c := range []struct {
		owners []string
		open   int
	}{{[]string{us}, 1}, {nil, 1}, {[]string{us, them}, 0}} {
		w.setOwners(c.owners...)
		w.review()
		pgtest.Equal(t, "discrepancies", pgtest.Value[int](t, w.pool, "SELECT count(*) FROM sverka.discrepancies"), c.open)
	}
}

func TestABoxBringsItsContents(t *testing.T) {
	w := newWorld(t)
	pallet, first, second := box(1), box(2), box(3)
	w.truth[pallet], w.truth[first], w.truth[second], w.truth[item(1)] = holding(first), holding(item(1), item(2)), holding(item(3)), blocked
	w.load("depot", pallet)
	w.load("shop", second, item(2))
	w.run()
	w.finds(item(1) + " depot blocked")
	w.holds(pallet+" depot", first+" depot "+pallet, item(1)+" depot "+first, item(2)+" shop", second+" shop", item(3)+" shop "+second)

	// An unpacked box keeps its last items, unless another box takes them.
	w.change(false, "", []string{item(2), pallet})
	w.put("depot", first)
	w.truth[first], w.truth[second] = unpacked, holding(item(2), item(3))
	w.run()
	w.holds(first+" depot", item(1)+" depot "+first, second+" shop", item(2)+" shop "+second, item(3)+" shop "+second)
	w.load("depot")
	w.holds(second+" shop", item(2)+" shop "+second, item(3)+" shop "+second)
	w.finds()
}

func TestBoxesThatListEachOtherLeaveTogether(t *testing.T) {
	w := newWorld(t)
	w.truth[box(1)], w.truth[box(2)] = holding(box(1), box(2)), holding(box(1), item(1), "not a code")
	w.load("depot", box(1))
	w.run()
	pgtest.Equal(t, "codes in stock", pgtest.Value[int](t, w.pool, "SELECT count(*) FROM sverka.stock"), 3)
	w.load("depot")
	w.holds()
}

func TestLargePalletsAreReviewedAFewAtATime(t *testing.T) {
	pgtest.Slow(t)
	w := newWorld(t)
	const pallets, size = 40, 2000 // Together they are over what one round takes.
	var codes []string
	for n := range pallets {
		w.truth[box(n)], codes = holding(apitest.Codes(0, size)...), append(codes, box(n))
	}
	w.load("depot", codes...)
	w.check()
	pgtest.Equal(t, "codes queued", w.review(), size)
	pgtest.Equal(t, "boxes opened", pgtest.Value[int](t, w.pool, "SELECT count(DISTINCT box) FROM sverka.contents"), pallets)

	seen := 0
	pgtest.Must(t, reconcile.Read(t.Context(), w.pool, reconcile.Filter{Accounts: roster.Everyone}, func(v *reconcile.View) error {
		return v.Each(t.Context(), func(reconcile.Discrepancy) error { seen++; return nil })
	}))
	pgtest.Equal(t, "codes not checked, over all pages", seen, size)
}
