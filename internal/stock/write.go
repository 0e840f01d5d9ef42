package stock

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/sql"
)

var (
	lockStock         = sql.Query("lock_stock")
	lockReviewer      = sql.Query("lock_reviewer")
	insertListed      = sql.Query("insert_listed")
	deleteListed      = sql.Query("delete_listed")
	savePlace         = sql.Query("save_place")
	insertStays       = sql.Query("insert_stays")
	insertStockChange = sql.Query("insert_stock_change")
)

// write locks the stock, compares the list with it, and writes the difference and its journal. It decides on places and
// on access anew, since the stock may have changed. All places share one lock, so two changes cannot deadlock.
func (c *Change) write(ctx context.Context, tx *postgres.Tx) (*comparison, error) {
	if !c.Load { // Such a change may open boxes, whose contents a review must not write meanwhile.
		tx.Queue(lockReviewer)
	}
	Lock(tx)
	if err := tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("lock the stock: %w", err)
	}
	tx.Scan([]any{&c.now}, "SELECT clock_timestamp()") // So the changes' times are in the order in which they were made.
	compared, err := c.compare(ctx, tx, func(compared *comparison, bucket int16, moves []move) error {
		return compared.writeMoves(ctx, tx, bucket, moves)
	})
	if err != nil {
		return nil, fmt.Errorf("change the stock: %w", err)
	}
	for place := range compared.isLoaded {
		addToPlace(tx, place, 0, &c.now)
	}
	for place, gain := range compared.gain {
		addToPlace(tx, place, gain, nil)
	}
	if c.Load {
		review.AddLoaded(tx, compared.loadedNames)
	}
	for asker, texts := range c.List.unsettled {
		asker.Ask(tx, texts)
	}
	hasMoved := len(compared.gain) > 0
	if c.Papers != nil {
		hasMoved = c.Papers.write(tx, compared, hasMoved)
	}
	if hasMoved {
		tx.Queue(insertStockChange, c.now, c.Actor)
	}
	return compared, compared.refusal()
}

// writeMoves changes one bucket's lists, and ends the stays of the codes that change their places.
func (c *comparison) writeMoves(ctx context.Context, tx *postgres.Tx, bucket int16, moves []move) error {
	codes := make([]string, len(moves))
	for i, m := range moves {
		codes[i] = m.code
	}
	ways := known.LocateAll(tx, codes)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	var (
		lists listChanges
		ended EndedStays
	)
	for _, m := range moves {
		document := c.Papers.documentOf(m.code)
		before := ways[m.code].Nearest()
		after := &known.Position{PlaceID: m.to, Since: c.now, Document: document, PutBy: strings.Join(c.Within.Names(), ",")}
		if m.to.IsNone() {
			after = ways[m.code].InBoxes().Nearest()
		}
		switch {
		case before == nil, c.Papers.isTakenBack(m.code):
		case after != nil && after.PlaceID == before.PlaceID: // It has only gone into its box, or out of it.
			after.Since = before.Since
			after.Document = cmp.Or(before.Document, document)
		default:
			ended.Add(m.code, before, c.now, document)
		}
		switch {
		case m.to.IsNone():
			lists.remove(m.code)
		case slices.ContainsFunc(ways[m.code], func(p known.Position) bool { return p.IsListed() }):
			lists.put(m.code, after)
		default:
			lists.add(m.code, after)
		}
	}
	lists.write(tx, bucket)
	ended.Write(tx)
	return nil
}

// listChanges are some writes to the places' lists, all in one bucket.
type listChanges struct {
	removed, replaced                         []string
	codes, places, accounts, documents, putBy []string
	since                                     []time.Time
}

func (l *listChanges) remove(code string) { l.removed = append(l.removed, code) }

// put takes the code off any other list.
func (l *listChanges) put(code string, p *known.Position) {
	l.replaced = append(l.replaced, code)
	l.add(code, p)
}

// add is put for a code that is on no list.
func (l *listChanges) add(code string, p *known.Position) {
	l.codes = append(l.codes, code)
	l.places = append(l.places, p.Place)
	l.accounts = append(l.accounts, p.Account)
	l.since = append(l.since, p.Since)
	l.documents = append(l.documents, p.Document)
	l.putBy = append(l.putBy, p.PutBy)
}

// write also has the codes reviewed.
func (l *listChanges) write(tx *postgres.Tx, bucket int16) {
	if len(l.replaced) > 0 {
		tx.Queue(deleteListed, bucket, l.replaced)
	}
	if len(l.codes) > 0 {
		tx.Queue(insertListed, pgx.StrictNamedArgs{
			"bucket": bucket, "codes": l.codes, "places": l.places, "accounts": l.accounts,
			"since": l.since, "documents": l.documents, "put_by": l.putBy,
		})
	}
	if len(l.removed) > 0 {
		tx.Queue(deleteListed, bucket, l.removed)
	}
	review.Add(tx, bucket, append(l.codes, l.removed...))
}

// listsByBucket are writes to the lists in any buckets.
type listsByBucket map[int16]*listChanges

func (b listsByBucket) of(code string) *listChanges {
	bucket := cis.Bucket(code)
	if b[bucket] == nil {
		b[bucket] = new(listChanges)
	}
	return b[bucket]
}

func (b listsByBucket) write(tx *postgres.Tx) {
	for bucket, changes := range b {
		changes.write(tx, bucket)
	}
}

// EndedStays are new rows of the journal. The zero value has none.
type EndedStays struct {
	buckets                                 []int16
	codes, places, accounts, cameBy, leftBy []string
	since, until                            []time.Time
}

// Add ends the stay of a code in its position. leftBy is the id of a document, or empty.
func (s *EndedStays) Add(code string, p *known.Position, until time.Time, leftBy string) {
	s.buckets = append(s.buckets, cis.Bucket(code))
	s.codes = append(s.codes, code)
	s.places = append(s.places, p.Place)
	s.accounts = append(s.accounts, p.Account)
	s.since = append(s.since, p.Since)
	s.until = append(s.until, slices.MaxFunc([]time.Time{p.Since, until}, time.Time.Compare))
	s.cameBy = append(s.cameBy, p.Document)
	s.leftBy = append(s.leftBy, leftBy)
}

// Write queues the insert.
func (s *EndedStays) Write(tx *postgres.Tx) {
	if len(s.codes) > 0 {
		tx.Queue(insertStays, pgx.StrictNamedArgs{
			"buckets": s.buckets, "codes": s.codes, "places": s.places, "accounts": s.accounts,
			"since": s.since, "until": s.until, "came_by": s.cameBy, "left_by": s.leftBy,
		})
	}
}

// addToPlace changes a place's count of codes, and creates the place if it is new. loadedAt may be nil.
func addToPlace(tx *postgres.Tx, place known.PlaceID, gain int, loadedAt *time.Time) {
	tx.Queue(savePlace, pgx.StrictNamedArgs{"name": place.Place, "account": place.Account, "gain": gain, "loaded_at": loadedAt})
}
