package usecase

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/config"
	"sverka/internal/roster"
)

// ErrAccountDenied means that a request names an account which its caller may not use.
var ErrAccountDenied = errors.New("the caller may not use that account")

// A Caller is the person or program that makes a request.
type Caller struct {
	// Name is recorded with pauses and acceptances.
	Name string
	// Accounts are the accounts whose data the caller may read and change.
	Accounts roster.Set
}

// Scope returns the accounts that a request is about: the one that it names, or else all that the caller may use.
func (c Caller) Scope(ctx context.Context, known roster.Roster, named string) (roster.Set, error) {
	if named == "" {
		return c.Accounts, nil
	}
	if !c.Accounts.Has(named) {
		return roster.Set{}, ErrAccountDenied
	}
	if err := known.Validate(ctx, named); err != nil {
		return roster.Set{}, err
	}
	return roster.SetOf(named), nil
}

// AccountForNewCodes returns the account that gets a request's new codes. It returns "" if the
// request names none and the caller is not limited; new codes then go to the default account.
func (c Caller) AccountForNewCodes(ctx context.Context, known roster.Roster, named string) (string, error) {
	accounts, err := c.Scope(ctx, known, named)
	if err != nil {
		return "", err
	}
	switch {
	case accounts.IsEveryone():
		return "", nil
	case len(accounts.Names()) == 1:
		return accounts.Names()[0], nil
	case accounts.Has(config.DefaultAccount):
		return config.DefaultAccount, nil
	}
	return "", FieldError{"account", errors.New("must be one of " + strings.Join(accounts.Names(), ", "))}
}

// ours returns a function that gives the tax numbers which the word "ours" means to the caller: those of its accounts.
func (c *Cases) ours(caller Caller) func() ([]string, error) {
	if caller.Accounts.IsEveryone() {
		return c.TaxNumbers
	}
	return func() ([]string, error) { return c.TaxNumbersOf(caller.Accounts.Names()) }
}

// openScope opens an existing database, and returns it with the accounts that a request is about.
func (c *Cases) openScope(ctx context.Context, caller Caller, named string) (*pgxpool.Pool, roster.Set, error) {
	known, err := c.Open(ctx, mustExist)
	if err != nil {
		return nil, roster.Set{}, err
	}
	accounts, err := caller.Scope(ctx, known, named)
	return known.Pool, accounts, err
}

// openScopeByName is like openScope, but returns the accounts' names.
func (c *Cases) openScopeByName(ctx context.Context, caller Caller, named string) (*pgxpool.Pool, []string, error) {
	known, err := c.Open(ctx, mustExist)
	if err != nil {
		return nil, nil, err
	}
	accounts, err := caller.Scope(ctx, known, named)
	if err != nil {
		return nil, nil, err
	}
	names := accounts.Names()
	if accounts.IsEveryone() {
		names, err = known.All(ctx)
	}
	return known.Pool, names, err
}

// Accounts returns the names of the accounts that the caller may use.
func (c *Cases) Accounts(ctx context.Context, caller Caller) ([]string, error) {
	_, names, err := c.openScopeByName(ctx, caller, "")
	return names, err
}
