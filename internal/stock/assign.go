package stock

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	assignListed = sql.Query("assign_listed")
	deletePlace  = sql.Query("delete_place")
	sampleListed = sql.Query("sample_listed")
)

// Assign gives a place, with its goods, to another account, and returns it as it was. If that account has a place of the same
// name, the two become one. The reviews then give the codes their new account. The given place needs its account as for Directory.Find.
func Assign(ctx context.Context, accounts roster.Roster, given known.PlaceID, to string) (from Place, err error) {
	err = postgres.Transact(ctx, accounts.Pool, func(tx *postgres.Tx) error {
		Lock(tx)
		directory, err := ReadDirectory(ctx, tx, roster.Everyone)
		if err != nil {
			return err
		}
		if from, err = directory.Find(given.Account, given.Place); err != nil || from.Account == to {
			return err
		}
		target, err := directory.Find(to, from.Place)
		if err != nil {
			target = Place{PlaceID: known.PlaceID{Place: from.Place, Account: to}, LoadedAt: from.LoadedAt}
		}
		tx.Queue(deletePlace, from.Place, from.Account)
		addToPlace(tx, target.PlaceID, from.Listed, target.LoadedAt)
		return assignCodes(ctx, tx, from.PlaceID, target.PlaceID)
	})
	return from, err
}

func assignCodes(ctx context.Context, tx *postgres.Tx, from, to known.PlaceID) error {
	for bucket := range int16(cis.Buckets) {
		var (
			code  string
			codes []string
		)
		tx.Each([]any{&code}, func() { codes = append(codes, code) }, assignListed, pgx.StrictNamedArgs{
			"bucket": bucket, "place": from.Place, "account": from.Account, "to_place": to.Place, "to_account": to.Account,
		})
		if err := tx.Flush(ctx); err != nil {
			return fmt.Errorf("assign the place: %w", err)
		}
		review.Add(tx, bucket, codes)
	}
	return nil
}

// A Misassigned place has mostly the goods of another of our companies.
type Misassigned struct {
	known.PlaceID
	// Owner is that company's account.
	Owner string
}

// FindMisassigned judges each place by a sample of its list. mayHold has the owners that each account is expected to have goods of.
func FindMisassigned(ctx context.Context, accounts roster.Roster, mayHold map[string][]string) (found []Misassigned, err error) {
	directory, err := LoadDirectory(ctx, accounts, roster.Everyone)
	if err != nil {
		return nil, err
	}
	for _, p := range slices.DeleteFunc(directory.places, func(p Place) bool { return p.Listed == 0 }) {
		owner, err := findMainOwner(ctx, accounts, p.PlaceID)
		if err != nil {
			return nil, fmt.Errorf("find whose goods a place has: %w", err)
		}
		if account := accounts.WithTaxNumber(owner); account != "" && !slices.Contains(mayHold[p.Account], owner) {
			found = append(found, Misassigned{p.PlaceID, account})
		}
	}
	return found, nil
}

// findMainOwner returns the tax number that owns over half of a sample of the place's codes, or "".
func findMainOwner(ctx context.Context, accounts roster.Roster, place known.PlaceID) (string, error) {
	const sampleSize = 100
	var (
		code  string
		codes []string
	)
	err := postgres.Send(ctx, accounts.Pool, func(tx *postgres.Tx) {
		tx.Each([]any{&code}, func() { codes = append(codes, code) }, sampleListed, place.Place, place.Account, sampleSize)
	})
	if err != nil {
		return "", err
	}
	records, err := known.Read(ctx, accounts.Pool, known.Query{Codes: codes})
	if err != nil {
		return "", err
	}
	owned := map[string]int{}
	for _, code := range codes {
		state := records.Of(code).State
		if state.IsFalse(field.IsTracking) {
			continue
		}
		owner := state.Text(field.OwnerINN)
		owned[owner]++
		if 2*owned[owner] > len(codes) {
			return owner, nil
		}
	}
	return "", nil
}
