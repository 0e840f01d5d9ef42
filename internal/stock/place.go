// Package stock knows which codes were put in which place: a warehouse, a shop or a shelf of one of our companies.
// What their boxes hold is found by package reconcile.
package stock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var readPlaces = sql.Query("read_places")

// ErrNoPlace means that the caller has no place of that name.
var ErrNoPlace = message.New("no_place", "there is no such place")

// An UnclearPlaceError means that a name alone does not say whose place it is. Its text can follow the word "account".
type UnclearPlaceError struct{ Err error }

func (e UnclearPlaceError) Error() string { return e.Err.Error() }

func (e UnclearPlaceError) Unwrap() error { return e.Err }

// A Place belongs to one account, also while it is empty.
type Place struct {
	known.PlaceID
	Listed   int        `json:"listed" doc:"The codes that were put there themselves, without the contents of boxes"`
	LoadedAt *time.Time `json:"loaded_at" doc:"When a load last gave its whole contents"`
}

// A Directory is the places of some accounts at one moment. It knows nothing of any others.
type Directory struct {
	// places are in the order in which people count.
	places []Place
	byKey  map[string][]Place
	within roster.Set
	labels roster.Labels
}

// ReadDirectory reads the places of the accounts. It flushes the transaction.
func ReadDirectory(ctx context.Context, tx *postgres.Tx, within roster.Set) (*Directory, error) {
	d := &Directory{byKey: map[string][]Place{}, within: within}
	d.labels.Read(tx)
	var p Place
	tx.Each([]any{&p.Place, &p.Account, &p.Listed, &p.LoadedAt}, func() {
		if within.Has(p.Account) {
			d.places = append(d.places, p)
		}
	}, readPlaces)
	if err := tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("list the places: %w", err)
	}
	order := Order{}
	slices.SortFunc(d.places, func(a, b Place) int {
		return cmp.Or(order.Compare(a.Place, b.Place), cmp.Compare(a.Account, b.Account))
	})
	for _, p := range d.places {
		k := key(p.Place)
		d.byKey[k] = append(d.byKey[k], p)
	}
	return d, nil
}

// LoadDirectory is ReadDirectory in a transaction of its own.
func LoadDirectory(ctx context.Context, accounts roster.Roster, within roster.Set) (d *Directory, err error) {
	err = postgres.Transact(ctx, accounts.Pool, func(tx *postgres.Tx) error {
		d, err = ReadDirectory(ctx, tx, within)
		return err
	})
	return d, err
}

// InUse returns the places that have codes, as users see them. Its result is never nil.
func (d *Directory) InUse() []Place {
	places := []Place{}
	for _, p := range d.places {
		if p.Listed > 0 {
			p.PlaceID = d.Label(p.PlaceID)
			places = append(places, p)
		}
	}
	return places
}

// Names returns each name once, in order.
func (d *Directory) Names() (names []string) {
	for _, p := range d.places {
		names = append(names, p.Place)
	}
	return slices.Compact(names)
}

// Label returns a place as users see it. Its account is left out while there is only one. Another company's place is none.
func (d *Directory) Label(id known.PlaceID) known.PlaceID {
	if !d.within.Has(id.Account) {
		return known.PlaceID{}
	}
	return known.PlaceID{Place: id.Place, Account: d.labels.Of(id.Account)}
}

// Find returns the place that has the name, in any spelling. With no account, it must be the only such place.
func (d *Directory) Find(account, name string) (Place, error) {
	found := slices.DeleteFunc(slices.Clone(d.byKey[key(name)]), func(p Place) bool { return account != "" && p.Account != account })
	if len(found) == 0 {
		return Place{}, fmt.Errorf("%.100q: %w", name, ErrNoPlace)
	}
	if slices.ContainsFunc(found, func(p Place) bool { return p.Account != found[0].Account }) {
		return Place{}, UnclearPlaceError{message.New("place_shared", "must be named, because several accounts have a place %q", name)}
	}
	// An earlier release told more spellings apart, so one account may have several.
	exact := slices.IndexFunc(found, func(p Place) bool { return clean(p.Place) == clean(name) })
	return found[max(exact, 0)], nil
}

// Resolve is Find for a place that may be new. Its account must then be named, unless the caller has only one.
func (d *Directory) Resolve(accounts roster.Roster, account, name string) (known.PlaceID, error) {
	found, err := d.Find(account, name)
	if !errors.Is(err, ErrNoPlace) {
		return found.PlaceID, err
	}
	account = cmp.Or(account, accounts.Sole(d.within))
	if !d.within.Has(account) && account != "" {
		return known.PlaceID{}, err
	}
	if account == "" {
		return known.PlaceID{}, UnclearPlaceError{message.New("place_new", "must be named, because the place %q is new", name)}
	}
	return known.PlaceID{Place: name, Account: account}, nil
}
