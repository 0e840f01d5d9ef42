package check

import (
	"context"
	"maps"
	"slices"

	"sverka/internal/code/rules"
	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/sql"
)

var hasPlaces = sql.Query("has_places")

var errInNoPlace = message.New("in_no_place", "it is in no place")

// A stockFault is a line whose code is not where a document needs it.
type stockFault struct {
	around rules.Surroundings
	detail error
}

// A stockReader compares the lines of one document with the stock of the company that has a role in it.
type stockReader struct {
	role
	side     Side
	isList   bool
	same     map[string]bool // the ids of all checks of the document
	isActive bool            // the company keeps stock
}

// findStockFaults fills in finisher.stockFaults, and identifies the check's documents.
func (f *finisher) findStockFaults(ctx context.Context) error {
	hasNoNumber := func(d document.Document) bool { return d.Identity == "" }
	if slices.ContainsFunc(f.documents.All, hasNoNumber) {
		err := f.Each(ctx, f.check, func(item Item) error {
			f.documents.identify(&item)
			return nil
		})
		if err != nil {
			return err
		}
	}
	f.documents.endIdentifying()
	readers, err := f.newStockReaders(ctx)
	if err != nil || !slices.ContainsFunc(readers, func(r stockReader) bool { return r.isActive }) {
		return err
	}
	for number := range f.check.pages {
		items, err := f.readPage(ctx, f.check, number)
		if err != nil {
			return err
		}
		err = postgres.Snapshot(ctx, f.pool, func(tx *postgres.Tx) error { return f.compareWithStock(ctx, tx, items, readers) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *finisher) newStockReaders(ctx context.Context) (readers []stockReader, err error) {
	readers = make([]stockReader, len(f.documents.All))
	for i, d := range f.documents.All {
		r := &readers[i]
		r.role, r.side, r.isList = f.opts.roleIn(&d, f.check), f.check.side, !f.check.Delivery
		f.ships = append(f.ships, r.ships)
		if r.account == "" {
			continue
		}
		err := postgres.Transact(ctx, f.pool, func(tx *postgres.Tx) (err error) {
			tx.Scan([]any{&r.isActive}, hasPlaces, r.account)
			r.same, err = document.FindSame(ctx, tx, d)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return readers, nil
}

// shipsAll reports whether we are the seller in all the check's documents.
func (f *finisher) shipsAll() bool { return len(f.ships) > 0 && !slices.Contains(f.ships, false) }

// shipsApart reports whether a line of goods is ours to ship, in a check that has other documents too.
func (f *finisher) shipsApart(goods int) bool {
	return goods > 0 && f.ships[f.documents.IndexOf(goods)] && !f.shipsAll()
}

func (f *finisher) compareWithStock(ctx context.Context, tx *postgres.Tx, items []Item, readers []stockReader) error {
	codes := codesOf(items)
	positions, journals := known.Locate(tx, codes), known.ReadJournals(tx, codes)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	leftBy := map[string]bool{}
	for _, j := range journals {
		leftBy[lastDocumentOut(j)] = true
	}
	documents, err := document.Read(ctx, tx, slices.Collect(maps.Keys(leftBy)))
	if err != nil {
		return err
	}
	for i := range items {
		item := &items[i]
		r, at, journal := &readers[f.documents.IndexOf(item.Goods)], positions[item.CIS], journals[item.CIS]
		switch {
		case !r.isActive || r.hasMoved(at, journal):
		case !r.ships && at != nil && at.Account == r.account:
			f.stockFaults[item.CIS] = stockFault{rules.Surroundings{AlreadyInStock: true}, r.whereItIs(at)}
		case r.ships && item.Holds == 0 && !r.isAtHand(at): // A box need not be in stock itself, if its items are.
			f.stockFaults[item.CIS] = stockFault{rules.Surroundings{NotInPlace: true}, r.whyNotAtHand(at, documents[lastDocumentOut(journal)])}
		}
	}
	return nil
}

// lastDocumentOut returns the id of the document by which a code in no place has left, or "".
func lastDocumentOut(j known.Journal) string {
	if j.Shipment != nil {
		return j.Shipment.Document
	}
	return j.LastStay().LeftBy
}

// hasMoved reports whether the document itself has moved the code. Checking it again then finds no fault.
func (r *stockReader) hasMoved(at *known.Position, j known.Journal) bool {
	if r.isList {
		return at == nil && j.IsShippedBy(r.same)
	}
	return at != nil && r.same[at.Document] || j.HasComeBy(r.same) || j.HasLeftBy(r.same) || j.IsShippedBy(r.same)
}

func (r *stockReader) isAtHand(at *known.Position) bool {
	return at != nil && at.Account == r.account && (r.side.From.IsNone() || at.PlaceID == r.side.From)
}

func (r *stockReader) whereItIs(at *known.Position) error {
	place := at.PlaceID
	if place.Account == r.account {
		place.Account = ""
	}
	return message.New("in_place", "it is in %q", place)
}

func (r *stockReader) whyNotAtHand(at *known.Position, leftBy document.Document) error {
	switch within := r.side.within(); {
	case at != nil && within.Has(at.Account):
		return r.whereItIs(at)
	case at == nil && leftBy.ID != "" && within.Has(leftBy.Account):
		return message.New("left_by", "it has left by the document %s", leftBy.Title())
	}
	return errInNoPlace
}

// addStockFault gives a line its reason from the stock, and reports whether it has one.
func (f *finisher) addStockFault(item *Item) bool {
	fault, isFaulty := f.stockFaults[item.CIS]
	own := rules.SetOf(item.Reasons...)
	if !isFaulty || rules.Amend(own, fault.around) == own {
		return false
	}
	item.SetReasons(rules.Amend(own, fault.around))
	item.setDetail(fault.detail)
	return true
}
