package usecase

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"sverka/internal/files"
	"sverka/internal/roster"
	"sverka/internal/stock"
)

// ErrPlaceOrColumn means that a request gives both a place and a column of places, or neither.
var ErrPlaceOrColumn = errors.New("give either place or place_column")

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
	// Account gets the codes that are new to sverka.
	Account string
	DryRun  bool
	// Force makes a change that would be refused.
	Force bool
	// MaxBacklog is as in AddRequest. It does not apply to a removal or a dry run, which queue nothing.
	MaxBacklog *int

	// OnLine, if set, is called with each line. One that names a bad place comes as a rejected line.
	OnLine func(files.Entry)
	// OnReject, if set, is called with each of those lines that is rejected later, after a look at the stock.
	OnReject func(files.Entry)
	// OnMove, if set, is called with each change of a code's place, before any is made.
	OnMove func(stock.Move)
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
	known, err := c.Open(ctx, createIfMissing)
	if err != nil {
		return StockResult{}, err
	}
	account, err := req.admit(ctx, caller, known)
	if err != nil {
		return StockResult{}, err
	}
	change := stock.Change{
		List:   &stock.List{Account: account},
		Load:   req.Action == LoadStock,
		Force:  req.Force,
		Within: caller.Accounts,
	}
	change.Unreadable, err = req.readList(change.List)
	if err != nil {
		return StockResult{}, err
	}
	defer func() {
		for _, line := range change.List.Rejected() {
			if req.OnReject != nil {
				req.OnReject(line)
			}
		}
	}()

	if !req.DryRun {
		result, err := change.Apply(ctx, known, req.OnMove)
		return StockResult{Result: result}, err
	}
	result, err := change.Preview(ctx, known, req.OnMove)
	if refused, ok := errors.AsType[stock.RefusedError](err); ok {
		return StockResult{Result: result, Refusal: refused.Why}, nil
	}
	return StockResult{Result: result}, err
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

// admit checks the caller's access and the backlog, and returns the account that gets the new codes.
func (req StockRequest) admit(ctx context.Context, caller Caller, known roster.Roster) (string, error) {
	if req.Action == RemoveStock {
		_, err := caller.Scope(ctx, known, req.Account)
		return "", err
	}
	account, err := caller.AccountForNewCodes(ctx, known, req.Account)
	if err != nil || req.DryRun {
		return account, err
	}
	return account, checkBacklog(ctx, known.Pool, account, 0, req.MaxBacklog)
}

// readList puts the request's lines on the list, and returns how many of them were rejected.
func (req StockRequest) readList(list *stock.List) (rejected int, err error) {
	removes := req.Action == RemoveStock
	if !removes && req.Place != "" {
		// A load with no codes must still know which place it empties.
		if err := list.Name(req.Place); err != nil {
			return 0, err
		}
	}
	for line, err := range req.Lines {
		if err != nil {
			return 0, err
		}
		switch {
		case line.NoCode && req.Action == LoadStock && req.PlaceInLines:
			// A shop that has sold its last marked item is emptied. A bad name is no place, so it has nothing to empty.
			_ = list.Name(line.Place)
		case line.NoCode:
		case removes && line.Err == nil:
			list.RemoveEntry(line)
		default:
			line = list.PutEntry(line, req.Place)
		}
		if line.Err != nil {
			rejected++
		}
		if req.OnLine != nil {
			req.OnLine(line)
		}
	}
	return rejected, nil
}

// PutInPlace adds codes to a place in an account's name.
func (c *Cases) PutInPlace(ctx context.Context, caller Caller, account, place string, codes []string) (stock.Result, error) {
	list := &stock.List{Account: account}
	if err := list.Name(place); err != nil {
		return stock.Result{}, badPlace(err)
	}
	for _, code := range codes {
		_ = list.Put(code, place) // Name has accepted the place.
	}
	known, err := c.Open(ctx, mustExist)
	if err != nil {
		return stock.Result{}, err
	}
	return stock.Change{List: list, Within: caller.Accounts}.Apply(ctx, known, nil)
}

// Places returns the places of one account, or with "" of all that the caller may use.
func (c *Cases) Places(ctx context.Context, caller Caller, account string) ([]stock.Place, error) {
	pool, accounts, err := c.openScope(ctx, caller, account)
	if err != nil {
		return nil, err
	}
	return stock.Places(ctx, pool, accounts)
}
