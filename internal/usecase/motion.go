package usecase

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/code/inn"
	"sverka/internal/config"
	"sverka/internal/document"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/stock"
)

// The ways in which a shipment can be refused.
var (
	ErrNotShippable = message.New("not_shippable", "nothing was shipped, because some lines are bad or could not be checked")
	ErrNotOutgoing  = message.New("not_outgoing", "the check is not one of a shipment: start it with from")
)

// ResolvePlace returns the place that goods are to go to, which may be new.
func (c *Cases) ResolvePlace(ctx context.Context, caller Caller, given known.PlaceID) (known.PlaceID, error) {
	name, err := stock.ParsePlace(given.Place)
	if err != nil {
		return given, badPlace(err)
	}
	accounts, places, err := c.openPlaces(ctx, caller, given.Account)
	if err != nil {
		return given, err
	}
	place, err := places.Resolve(accounts, given.Account, name)
	return place, asFieldError(err)
}

func (c *Cases) openPlaces(ctx context.Context, caller Caller, account string) (roster.Roster, *stock.Directory, error) {
	accounts, err := c.Open(ctx, createIfMissing)
	if err != nil {
		return accounts, nil, err
	}
	scope, err := caller.Scope(ctx, accounts, account)
	if err != nil {
		return accounts, nil, err
	}
	places, err := stock.LoadDirectory(ctx, accounts, scope)
	return accounts, places, err
}

// PrepareShipment makes a validated request that of a check of goods that leave a place. to is the buyer of a list, or empty.
// The place must exist, unless the company keeps no stock.
func (c *Cases) PrepareShipment(ctx context.Context, caller Caller, req check.Request, from, to string) (check.Request, error) {
	if _, err := stock.ParsePlace(from); err != nil {
		return req, FieldError{"from", message.New("needs_source", "must name the place that the goods leave")}
	}
	if to != "" {
		buyers, err := inn.ParseList([]string{to}, func() ([]string, error) { return nil, message.New("one_tax_number", "must be one tax number") })
		if err != nil {
			return req, FieldError{"to", err}
		}
		req.Side.To = buyers[0]
	}
	accounts, places, err := c.openPlaces(ctx, caller, req.Account)
	if err != nil {
		return req, err
	}
	if _, err := places.Find(req.Account, from); errors.Is(err, stock.ErrNoPlace) && len(places.Names()) > 0 {
		return req, err
	}
	if req.Side.From, err = places.Resolve(accounts, req.Account, from); err != nil {
		return req, asFieldError(err)
	}
	req.Account = req.Side.From.Account
	req.OpenBoxes = true
	return req, c.Review(ctx, reconcile.Changes) // The contents of boxes must be in their places.
}

// Moved says what became of the goods of a check.
type Moved struct {
	stock.Result
	Shipped int `json:"shipped,omitempty" doc:"Codes that became shipped, with those inside boxes"`
	// Check is the check as the goods were moved by it.
	Check *check.Check `json:"-"`
	// Rejected are the codes that stay with another account.
	Rejected []files.Entry `json:"-"`
}

// Receive puts in a place what a check has found neither bad nor unknown. If it has scans, that is only what was
// scanned, and repeating the call brings the place in line with them.
func (c *Cases) Receive(ctx context.Context, caller Caller, desk *receipt.Desk, checkID string, place known.PlaceID) (Moved, error) {
	outcome, err := desk.Outcome(ctx, checkID, false)
	if err != nil {
		return Moved{}, err
	}
	change, err := c.newPassage(ctx, caller, outcome, place)
	if err != nil {
		return Moved{}, err
	}
	for _, code := range outcome.Accepted {
		_ = change.List.Put(code, place) // newPassage has accepted the place.
	}
	var positions map[string]*known.Position
	err = postgres.Send(ctx, change.Accounts.Pool, func(tx *postgres.Tx) {
		positions = known.Locate(tx, slices.Collect(maps.Keys(outcome.Absent)))
	})
	if err != nil {
		return Moved{}, err
	}
	isAccepted := make(map[string]bool, len(outcome.Accepted))
	for _, code := range outcome.Accepted {
		isAccepted[code] = true
	}
	for code, p := range positions {
		isItsDocument := func(d document.Document) bool { return d.ID == p.Document }
		switch {
		case isAccepted[code], !p.IsListed(), !slices.ContainsFunc(outcome.Documents.All, isItsDocument):
		case p.Since.Before(outcome.Check.CreatedAt): // A list had it before the document came, so the scans do not decide.
		case outcome.Absent[code]:
			change.Papers.TakenBack[code] = true
			change.List.Remove(code)
		default: // It has become bad since an earlier call. It is there all the same, and the discrepancies show it.
			_ = change.List.Put(code, place)
		}
	}
	return c.move(ctx, change, outcome)
}

// Ship makes the codes of a check shipped. Unless it is forced, it returns ErrNotShippable if any line is bad or unknown.
// With judgeAgain, it first compares the lines with the stock once more, as a check needs that was made a while ago.
func (c *Cases) Ship(ctx context.Context, caller Caller, desk *receipt.Desk, of *check.Check, force, judgeAgain bool) (Moved, error) {
	from := of.Side().From
	if from.IsNone() {
		return Moved{}, ErrNotOutgoing
	}
	outcome, err := desk.Outcome(ctx, of.ID, judgeAgain)
	if err != nil {
		return Moved{}, err
	}
	if counts := outcome.Check.Counts; counts.Bad+counts.Unknown > 0 && !force {
		return Moved{Check: outcome.Check}, ErrNotShippable
	}
	change, err := c.newPassage(ctx, caller, outcome, from)
	if err != nil {
		return Moved{}, err
	}
	change.Within = roster.SetOf(from.Account)
	change.Papers.Ships = true
	change.Force = force
	for code := range outcome.DocumentOf {
		change.List.Remove(code)
	}
	return c.move(ctx, change, outcome)
}

func (c *Cases) newPassage(ctx context.Context, caller Caller, o *receipt.Outcome, place known.PlaceID) (*stock.Change, error) {
	if !caller.Accounts.Has(place.Account) {
		return nil, ErrAccountDenied
	}
	accounts, err := c.Open(ctx, mustExist)
	if err != nil {
		return nil, err
	}
	change := &stock.Change{
		Accounts: accounts, Within: caller.Accounts, Actor: caller.Name, List: new(stock.List),
		Papers: &stock.Papers{
			Documents: o.Documents.All, AreLists: !o.Check.Delivery, DocumentOf: o.DocumentOf, Place: place,
			TakenBack: map[string]bool{}, Absent: o.Absent,
		},
	}
	return change, change.List.Name(place)
}

// move makes the change, and waits until the contents of its boxes have followed.
func (c *Cases) move(ctx context.Context, change *stock.Change, o *receipt.Outcome) (Moved, error) {
	defer change.List.Close()
	result, err := change.Apply(ctx)
	if err != nil {
		return Moved{}, err
	}
	moved := Moved{Result: result, Shipped: change.Papers.Shipped, Check: o.Check, Rejected: change.List.Rejected()}
	return moved, c.Review(ctx, reconcile.Changes)
}

// PlaceForCheck returns the place that a request names for a check's goods. A name alone means the one place of
// that name, or else that of the check's account.
func (c *Cases) PlaceForCheck(ctx context.Context, caller Caller, of *check.Check, given known.PlaceID) (known.PlaceID, error) {
	if given.Account == "" && of.AccountName() == config.DefaultAccount {
		if place, err := c.ResolvePlace(ctx, caller, given); err == nil {
			return place, nil
		}
	}
	given.Account = cmp.Or(given.Account, of.AccountName())
	return c.ResolvePlace(ctx, caller, given)
}
