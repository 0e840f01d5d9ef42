package service

import (
	"context"
	"fmt"

	"sverka/internal/balance"
	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/config"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/simulator"
	"sverka/internal/stock"
	"sverka/internal/usecase"
)

var (
	warehouse  = known.PlaceID{Place: "Warehouse", Account: config.DefaultAccount}
	demoPlaces = []string{warehouse.Place, "Shop 1", "Shop 2"}
	demoClerk  = usecase.Caller{Name: "the demo", Accounts: roster.Everyone}
)

// A Trade counts the items that moved on one of the demo's days.
type Trade struct {
	Received int `json:"received"`
	Shipped  int `json:"shipped"`
	Sold     int `json:"sold"`
}

// demoItem is the simulator's item with some number, on some day.
type demoItem struct {
	simulator.State
	// place is empty unless the company has the item. A few of its items have gone missing.
	place string
}

func demoItemOn(n, day int) demoItem {
	const itemsInARow, missingOneIn = 400, 9973
	item := demoItem{State: simulator.Truth(simulator.Code(n), day)}
	isForSale := item.Status == "INTRODUCED" && item.OwnerINN == simulator.Owner && !item.MarkWithdraw
	if isForSale && item.Story&simulator.Shipped == 0 && n%missingOneIn > 0 {
		item.place = demoPlaces[n/itemsInARow%len(demoPlaces)]
	}
	return item
}

// OpenStock loads the places' lists of day 0, and returns how many codes they have. The demo's codes stand for the registry's balance.
func (d *Demo) OpenStock(ctx context.Context) (int, error) {
	loaded, err := d.loadLists(ctx, 0)
	if err != nil {
		return 0, err
	}
	if err := balance.Record(ctx, d.service.pool, config.DefaultAccount, "", balance.Result{Known: d.codes}); err != nil {
		return 0, err
	}
	return loaded.Added, d.review(ctx, reconcile.Everything)
}

// TradeOn plays the business that leads from the day before to this one: a delivery, a shipment, and the evening's lists.
// The registry shows none of it until the night's check.
func (d *Demo) TradeOn(ctx context.Context, day int) (trade Trade, err error) {
	var coming, going []string
	for n := range d.codes {
		before, after := demoItemOn(n, day-1), demoItemOn(n, day)
		switch {
		case before.Story == simulator.OtherOwner && after.place != "":
			coming = append(coming, before.Code)
		case before.Sound() && before.place == warehouse.Place && after.Story&(simulator.Shipped|simulator.OtherOwner) != 0:
			going = append(going, before.Code)
		case before.place != "" && after.Story&(simulator.Sold|simulator.SoldAtTill) != 0:
			trade.Sold++
		}
	}
	cases := d.service.Cases(d.review)
	received, err := d.move(ctx, coming, fmt.Sprint("delivery ", day), check.Side{Receiving: true},
		func(ctx context.Context, desk *receipt.Desk, c *check.Check) (usecase.Moved, error) {
			return cases.Receive(ctx, demoClerk, desk, c.ID, warehouse)
		})
	if err != nil {
		return trade, err
	}
	shipped, err := d.move(ctx, going, fmt.Sprint("shipment ", day), check.Side{From: warehouse},
		func(ctx context.Context, desk *receipt.Desk, c *check.Check) (usecase.Moved, error) {
			return cases.Ship(ctx, demoClerk, desk, c, false, false)
		})
	if err != nil {
		return trade, err
	}
	trade.Received, trade.Shipped = received.Added, shipped.Shipped
	_, err = d.loadLists(ctx, day)
	return trade, err
}

// move checks a list of codes, and moves its goods.
func (d *Demo) move(
	ctx context.Context, codes []string, ref string, side check.Side,
	move func(context.Context, *receipt.Desk, *check.Check) (usecase.Moved, error),
) (moved usecase.Moved, err error) {
	if len(codes) == 0 {
		return moved, nil
	}
	side.Everyone = true
	err = d.service.Check(ctx, CheckJob{
		Request:  check.Request{Ref: ref, MaxAge: check.DefaultMaxAge, OpenBoxes: true, Side: side},
		Entries:  files.List(codes, files.Options{}),
		Progress: func(int, int) {},
		Move: func(ctx context.Context, desk *receipt.Desk, c *check.Check) (_ *check.Check, err error) {
			moved, err = move(ctx, desk, c)
			return moved.Check, err
		},
		Done: func(*check.Checker, *check.Check) error { return nil },
	})
	return moved, err
}

// loadLists replaces the contents of all places with what the company has on a day.
func (d *Demo) loadLists(ctx context.Context, day int) (stock.Result, error) {
	var list stock.List
	defer list.Close()
	for n := range d.codes {
		if item := demoItemOn(n, day); item.place != "" {
			_ = list.Put(item.Code, known.PlaceID{Place: item.place, Account: config.DefaultAccount}) // The names are valid.
		}
	}
	change := stock.Change{Accounts: d.service.Roster(), Within: roster.Everyone, Actor: demoClerk.Name, List: &list, Load: true}
	return change.Apply(ctx)
}

func (d *Demo) review(ctx context.Context, depth reconcile.Depth) error {
	_, err := d.service.Review(ctx, depth, nil)
	return err
}
