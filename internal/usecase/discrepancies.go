package usecase

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/message"
	"sverka/internal/queue"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/stock"
)

// A NoTaxNumberError means that owners cannot be judged, because the settings lack an account's tax number.
type NoTaxNumberError struct{ Err error }

func (e NoTaxNumberError) Error() string { return e.Err.Error() }

func (e NoTaxNumberError) Unwrap() error { return e.Err }

// A DiscrepancyQuery chooses discrepancies, with values as a user wrote them.
// The zero value chooses all that the caller may see and that are not accepted.
type DiscrepancyQuery struct {
	Account string
	// Place may be in any spelling. One that does not exist gives stock.ErrNoPlace.
	Place string
	// Reasons may each hold several names, with commas between them.
	Reasons []string
	// OlderThan is an age such as 12h or 3d.
	OlderThan string
	// Accepted chooses the accepted ones too.
	Accepted bool
}

// Reconcile brings the discrepancies up to date, and calls read with a view of the chosen ones.
func (c *Cases) Reconcile(ctx context.Context, caller Caller, query DiscrepancyQuery, read func(*reconcile.View) error) error {
	pool, filter, err := c.openDiscrepancies(ctx, caller, query)
	if err != nil {
		return err
	}
	return reconcile.Read(ctx, pool, filter, read)
}

// An AcceptRequest asks to set the discrepancies of some codes aside, or to take that back.
type AcceptRequest struct {
	Codes Codes
	// Account and Reasons narrow the request, as in a DiscrepancyQuery.
	Account string
	Reasons []string
	// Note and Until are not for reopening. With the zero time, the acceptance has no end of its own.
	Note  string
	Until time.Time
}

// Accept sets discrepancies aside until their codes' states or places change, and records the caller with the note.
func (c *Cases) Accept(ctx context.Context, caller Caller, req AcceptRequest) (reconcile.Accepted, error) {
	var total reconcile.Accepted
	if err := reconcile.ValidateNote(req.Note); err != nil {
		return total, FieldError{"note", err}
	}
	acceptance := reconcile.Acceptance{AcceptedBy: caller.Name, Note: req.Note}
	if !req.Until.IsZero() {
		if !req.Until.After(time.Now()) || queue.ValidateTime(req.Until) != nil {
			return total, FieldError{"until", message.New("not_future", "must be a time in the future")}
		}
		acceptance.AcceptedUntil = &req.Until
	}
	pool, filter, err := c.openDiscrepancies(ctx, caller, DiscrepancyQuery{Account: req.Account, Reasons: req.Reasons})
	if err != nil {
		return total, err
	}
	err = req.Codes(ctx, func(chunk []string) error {
		accepted, err := reconcile.Accept(ctx, pool, chunk, filter, acceptance)
		total.Discrepancies += accepted.Discrepancies
		total.Already += accepted.Already
		total.Skipped += accepted.Skipped
		return err
	})
	return total, err
}

// Reopen takes the acceptances of some codes' discrepancies back.
func (c *Cases) Reopen(ctx context.Context, caller Caller, req AcceptRequest) (reconcile.Reopened, error) {
	var total reconcile.Reopened
	pool, filter, err := c.openDiscrepancies(ctx, caller, DiscrepancyQuery{Account: req.Account, Reasons: req.Reasons})
	if err != nil {
		return total, err
	}
	err = req.Codes(ctx, func(chunk []string) error {
		reopened, err := reconcile.Reopen(ctx, pool, chunk, filter)
		total.Discrepancies += reopened.Discrepancies
		total.Skipped += reopened.Skipped
		return err
	})
	return total, err
}

// openDiscrepancies turns a query into a filter. If the query is valid, it brings the discrepancies up to date.
func (c *Cases) openDiscrepancies(
	ctx context.Context, caller Caller, query DiscrepancyQuery,
) (pool *pgxpool.Pool, filter reconcile.Filter, err error) {
	filter.Accepted = query.Accepted
	if filter.Reasons, err = reconcile.ParseReasons(query.Reasons); err != nil {
		return nil, filter, FieldError{"reason", err}
	}
	if filter.OlderThan, err = calendar.ParseAge(query.OlderThan); err != nil {
		return nil, filter, FieldError{"older_than", err}
	}
	if !caller.Accounts.Has(query.Account) && query.Account != "" {
		return nil, filter, ErrAccountDenied // This comes first, because the next error may name another account.
	}
	if _, err := c.TaxNumbers(); err != nil {
		return nil, filter, NoTaxNumberError{message.New("needs_tax_number", "%w", err)}
	}
	accounts, err := c.Open(ctx, mustExist)
	if err != nil {
		return nil, filter, err
	}
	if filter.Accounts, err = caller.Scope(ctx, accounts, query.Account); err != nil {
		return nil, filter, err
	}
	if query.Place != "" {
		place, err := findPlace(ctx, accounts, filter.Accounts, query.Place)
		if err != nil {
			return nil, filter, err
		}
		filter.Place, filter.Accounts = place.Place, roster.SetOf(place.Account)
	}
	return accounts.Pool, filter, c.Review(ctx, reconcile.Everything)
}

// findPlace returns the one place of some accounts that has the name.
func findPlace(ctx context.Context, accounts roster.Roster, within roster.Set, name string) (stock.Place, error) {
	places, err := stock.LoadDirectory(ctx, accounts, within)
	if err != nil {
		return stock.Place{}, err
	}
	place, err := places.Find("", name)
	return place, asFieldError(err)
}
