package document

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	listDocuments  = sql.Query("list_documents")
	listDeliveries = sql.Query("list_deliveries")
)

// endOfTime is later than any check, also one that was made while the clock was ahead.
var endOfTime = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// A Filter chooses documents. With only Accounts, it chooses all of theirs.
type Filter struct {
	Accounts  roster.Set
	Direction Direction
	// Party is the tax number of the seller or of the buyer.
	Party   string
	Number  string
	Verdict rules.Verdict
	// Since and Until limit the time of the check. Until itself is left out.
	Since, Until time.Time
}

func (f Filter) args() pgx.StrictNamedArgs {
	return pgx.StrictNamedArgs{
		"accounts": f.Accounts, "direction": string(f.Direction), "party": f.Party, "number": f.Number,
		"verdict": string(f.Verdict), "since": f.Since, "until": cmp.Or(f.Until, endOfTime),
	}
}

// A Cursor is a document's place in the order of pages. The zero value is before the first.
type Cursor struct {
	CheckedAt time.Time
	ID        string
}

// List returns the documents that follow the cursor, the newest first. The next cursor is nil after the last page.
func List(ctx context.Context, pool *pgxpool.Pool, f Filter, after Cursor, limit int) (page []Document, next *Cursor, err error) {
	args := f.args()
	args["after_time"] = cmp.Or(after.CheckedAt, endOfTime)
	args["after_id"] = after.ID
	args["limit"] = limit + 1
	var labels roster.Labels
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		labels.Read(tx)
		postgres.Collect(tx, &page, listDocuments, args)
	})
	if err != nil {
		return nil, nil, fmt.Errorf("list the documents: %w", err)
	}
	if len(page) > limit {
		page = page[:limit]
		next = &Cursor{page[limit-1].CheckedAt, page[limit-1].ID}
	}
	for i := range page {
		page[i].Account = labels.Of(page[i].Account)
	}
	return page, next, nil
}

// A Supplier is the sum of the documents that have come from one seller.
type Supplier struct {
	Seller       string `json:"seller"`
	Documents    int    `json:"documents"`
	BadDocuments int    `json:"bad_documents" doc:"Those with the verdict bad"`
	rules.Counts
	Reasons map[rules.Reason]int `json:"reasons"`
}

// SumBySupplier returns the suppliers of the chosen documents, the one with the most bad codes first.
//
// A document counts once, as it first came: a corrected one does not hide the fault, and goods that
// were sold before a later check are none. Only a check that the registry answered more fully comes before the first.
func SumBySupplier(ctx context.Context, pool *pgxpool.Pool, f Filter) ([]Supplier, error) {
	var deliveries []Document
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &deliveries, listDeliveries, f.args()) })
	if err != nil {
		return nil, fmt.Errorf("sum the documents by supplier: %w", err)
	}
	bySeller := map[string]Supplier{}
	for _, d := range deliveries {
		s := bySeller[d.Seller]
		s.add(d)
		bySeller[d.Seller] = s
	}
	return slices.SortedFunc(maps.Values(bySeller), func(a, b Supplier) int {
		return cmp.Or(b.Bad-a.Bad, cmp.Compare(a.Seller, b.Seller))
	}), nil
}

func (s *Supplier) add(d Document) {
	if s.Documents == 0 {
		s.Seller, s.Reasons = d.Seller, map[rules.Reason]int{}
	}
	s.Documents++
	if d.Verdict == rules.Bad {
		s.BadDocuments++
	}
	s.Add(d.Counts)
	for reason, codes := range d.Reasons {
		s.Reasons[reason] += codes
	}
}
