package stock

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	assignListed    = sql.Query("assign_listed")
	assignStays     = sql.Query("assign_stays")
	assignShipments = sql.Query("assign_shipments")
	deletePlace     = sql.Query("delete_place")
	sampleListed    = sql.Query("sample_listed")
)

// Assign gives a place, with its goods and its journal, to another account, and returns it as it was. If that account has a place of the same
// name, the two become one. The reviews then give the codes their new account. The given place needs its account as for Directory.Find.
// assignMore queues the move of what other packages keep about the place.
func Assign(
	ctx context.Context, accounts roster.Roster, given known.PlaceID, to string, assignMore func(tx *postgres.Tx, from, to known.PlaceID),
) (from Place, err error) {
	err = postgres.Transact(ctx, accounts.Pool, func(tx *postgres.Tx) error {
		tx.Queue(lockReviewer)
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
		assignMore(tx, from.PlaceID, target.PlaceID)
		if err := assignJournal(ctx, tx, from.PlaceID, target.PlaceID, accounts.TaxNumbers[from.Account]); err != nil {
			return err
		}
		return assignCodes(ctx, tx, from.PlaceID, target.PlaceID)
	})
	return from, err
}

// assignJournal moves the ended stays, and the documents that do not name the company's tax number. A shipment goes with its document.
func assignJournal(ctx context.Context, tx *postgres.Tx, from, to known.PlaceID, taxNumber string) error {
	tx.Queue(assignStays, pgx.StrictNamedArgs{"place": from.Place, "account": from.Account, "to_place": to.Place, "to_account": to.Account})
	documents, err := document.Assign(ctx, tx, from, to, taxNumber)
	if err != nil {
		return err
	}
	var (
		code    string
		shipped []string
	)
	tx.Each([]any{&code}, func() { shipped = append(shipped, code) }, assignShipments, documents, to.Account)
	if err := tx.Flush(ctx); err != nil {
		return fmt.Errorf("assign the place's shipments: %w", err)
	}
	review.Add(tx, 0, shipped)
	return nil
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
// Goods that are under way are rightly still the seller's, so they count for nobody.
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
	records, err := known.Read(ctx, accounts.Pool, known.Query{Codes: codes, Discrepancies: true})
	if err != nil {
		return "", err
	}
	owned := map[string]int{}
	for _, code := range codes {
		record := records.Of(code)
		if record.State.IsFalse(field.IsTracking) || slices.ContainsFunc(record.Discrepancies, isUnderWay) {
			continue
		}
		owner := record.State.Text(field.OwnerINN)
		owned[owner]++
		if 2*owned[owner] > len(codes) {
			return owner, nil
		}
	}
	return "", nil
}

func isUnderWay(d known.OpenDiscrepancy) bool {
	return d.Reason == rules.InTransit || d.Reason == rules.OverdueTransfer
}
