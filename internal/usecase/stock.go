package usecase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/stock"
)

// ErrPlaceOrColumn means that a request gives both a place and a column of places, or neither.
var ErrPlaceOrColumn = errors.New("give either place or place_column")

var errRequired = message.New("required", "is required")

// A StockAction is a way to change the stock.
type StockAction int

// The ways to change the stock.
const (
	// LoadStock makes the codes the whole contents of their places.
	LoadStock StockAction = iota + 1
	// AddStock puts the codes in their places, and leaves the other codes there.
	AddStock
	// RemoveStock takes the codes out of whichever places they are in.
	RemoveStock
)

// A StockRequest asks to change the stock.
type StockRequest struct {
	Action StockAction
	Lines  iter.Seq2[files.Entry, error]
	// Place is where all the codes go. With PlaceInLines, each line names its own instead. A removal uses neither.
	Place        string
	PlaceInLines bool
	// Account is whose the places are. It may be left out if their names say that. With AccountInLines, each line names its own.
	Account        string
	AccountInLines bool
	DryRun         bool
	// Force makes a change that would be refused.
	Force bool
	// IfDigest and OnMove are as in stock.Change.
	IfDigest string
	OnMove   func(stock.Move)
	// MaxBacklog is as in AddRequest. It does not apply to a removal or a dry run, which queue nothing.
	MaxBacklog *int

	// OnLine is called with each line. One that names a bad place comes as a rejected line.
	OnLine func(files.Entry)
	// OnReject is called with each of those lines that is rejected later, after a look at the stock.
	OnReject func(files.Entry)
}

// StockResult says what a change did, or what a dry run would do.
type StockResult struct {
	stock.Result
	// Refusal is set by a dry run, and says why the real change would be refused.
	Refusal error
}

// ChangeStock loads, adds or removes codes, either all of them or none. If the list looks wrong,
// it returns a stock.RefusedError. It queues the reviews of the discrepancies, and does not wait for them.
func (c *Cases) ChangeStock(ctx context.Context, caller Caller, req StockRequest) (StockResult, error) {
	if err := req.validate(); err != nil {
		return StockResult{}, err
	}
	accounts, err := c.Open(ctx, createIfMissing)
	if err != nil {
		return StockResult{}, err
	}
	if err := req.admit(ctx, caller, accounts); err != nil {
		return StockResult{}, err
	}
	change := stock.Change{
		Accounts: accounts, Within: caller.Accounts, Actor: caller.Name, List: new(stock.List),
		Load: req.Action == LoadStock, Force: req.Force, IfDigest: req.IfDigest, OnMove: req.OnMove,
	}
	defer change.List.Close()
	if err := req.readList(ctx, &change); err != nil {
		return StockResult{}, err
	}

	do := change.Apply
	if req.DryRun {
		do = change.Preview
	}
	result, err := do(ctx)
	for _, line := range change.List.Rejected() {
		req.OnReject(line)
	}
	if refused, ok := errors.AsType[stock.RefusedError](err); ok && req.DryRun {
		return StockResult{Result: result, Refusal: refused.Why}, nil
	}
	return StockResult{Result: result}, asFieldError(err)
}

// asFieldError returns the error, as one about the field account if that must be named.
func asFieldError(err error) error {
	if unclear, ok := errors.AsType[stock.UnclearPlaceError](err); ok {
		return FieldError{"account", unclear}
	}
	return err
}

func (req StockRequest) validate() error {
	if req.Action == RemoveStock {
		return nil
	}
	if (req.Place != "") == req.PlaceInLines {
		return ErrPlaceOrColumn
	}
	if req.PlaceInLines {
		return nil
	}
	if _, err := stock.ParsePlace(req.Place); err != nil {
		return badPlace(err)
	}
	return nil
}

func badPlace(cause error) error { return FieldError{"place", fmt.Errorf("is wrong: %w", cause)} }

// admit checks the caller's access, and the backlog of the account that it names or is limited to.
func (req StockRequest) admit(ctx context.Context, caller Caller, accounts roster.Roster) error {
	scope, err := caller.Scope(ctx, accounts, req.Account)
	if err != nil || req.DryRun || req.Action == RemoveStock {
		return err
	}
	account := accounts.Sole(scope)
	if account == "" && !scope.IsEveryone() {
		account = scope.Names()[0]
	}
	return checkBacklog(ctx, accounts.Pool, account, 0, req.MaxBacklog)
}

// readList puts the request's lines on the change's list, and counts those that are rejected.
func (req StockRequest) readList(ctx context.Context, change *stock.Change) error {
	if req.Action != RemoveStock && req.Place != "" && !req.AccountInLines {
		// A load with no codes must still know which place it empties.
		if err := change.List.Name(known.PlaceID{Place: req.Place, Account: req.Account}); err != nil {
			return err
		}
	}
	withoutCodes := map[known.PlaceID]bool{}
	for line, err := range req.Lines {
		if err != nil {
			return err
		}
		switch {
		case line.NoCode && change.Load:
			if place, err := req.placeOf(line, change); err == nil {
				withoutCodes[place] = true
			}
		case line.NoCode, line.Err != nil:
		case req.Action == RemoveStock:
			change.List.RemoveEntry(line)
		default:
			place, err := req.placeOf(line, change)
			if err != nil {
				return err
			}
			line = change.List.PutEntry(line, place)
		}
		if line.Err != nil {
			change.Unreadable++
		}
		req.OnLine(line)
	}
	return nameExisting(ctx, change, withoutCodes)
}

// nameExisting puts those of the places on the list that exist. So a load empties a shop that has
// sold its last marked item, while a stray footer makes no place.
func nameExisting(ctx context.Context, change *stock.Change, places map[known.PlaceID]bool) error {
	if len(places) == 0 {
		return nil
	}
	directory, err := stock.LoadDirectory(ctx, change.Accounts, change.Within)
	if err != nil {
		return err
	}
	for place := range places {
		found, err := directory.Find(place.Account, place.Place)
		if err == nil {
			err = change.List.Name(found.PlaceID)
		}
		if err != nil && !errors.Is(err, stock.ErrNoPlace) {
			return asFieldError(err)
		}
	}
	return nil
}

// placeOf returns the place that a line names. What it leaves out comes from the request.
func (req StockRequest) placeOf(line files.Entry, change *stock.Change) (known.PlaceID, error) {
	place := known.PlaceID{Place: cmp.Or(req.Place, line.Place), Account: req.Account}
	if line.Account == "" {
		return place, nil
	}
	account, err := change.Accounts.Find(line.Account)
	if !change.Within.IsEveryone() && (err != nil || !change.Within.Has(account)) {
		return place, ErrAccountDenied // Whether there is such an account must not show.
	}
	if err != nil {
		return place, fmt.Errorf("%s: %w", line.Where(), err)
	}
	place.Account = account
	return place, nil
}

// AssignPlace gives a place, with its goods, to another account. It returns the place as it was.
func (c *Cases) AssignPlace(ctx context.Context, place known.PlaceID, to string) (stock.Place, error) {
	if place.IsNone() {
		return stock.Place{}, FieldError{"place", errRequired}
	}
	if to == "" {
		return stock.Place{}, FieldError{"to", errRequired}
	}
	accounts, err := c.Open(ctx, mustExist)
	if err != nil {
		return stock.Place{}, err
	}
	if err := accounts.Validate(ctx, to); err != nil {
		return stock.Place{}, err
	}
	from, err := stock.Assign(ctx, accounts, place, to, reconcile.AssignPlace)
	return from, asFieldError(err)
}

// Places returns the places of one account, or with "" of all that the caller may use.
func (c *Cases) Places(ctx context.Context, caller Caller, account string) ([]stock.Place, error) {
	accounts, err := c.Open(ctx, mustExist)
	if err != nil {
		return nil, err
	}
	scope, err := caller.Scope(ctx, accounts, account)
	if err != nil {
		return nil, err
	}
	places, err := stock.LoadDirectory(ctx, accounts, scope)
	if err != nil {
		return nil, err
	}
	return places.InUse(), nil
}
