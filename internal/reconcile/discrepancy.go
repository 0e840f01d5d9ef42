package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/stock"
	"sverka/sql"
)

var listDiscrepancies = sql.Query("list_discrepancies")

// PageSize is the most discrepancies on a page.
const PageSize = 1000

// A Discrepancy is one thing that is wrong with a code. A text is empty where there is no value.
type Discrepancy struct {
	CIS          string         `json:"cis"`
	Place        string         `json:"place" doc:"Empty if the code is in no place"`
	Box          string         `json:"box,omitempty" doc:"The code is in the place because this box is"`
	Reason       rules.Reason   `json:"reason"`
	Alarm        bool           `json:"alarm" doc:"False for a notice, which sound business has too"`
	Since        time.Time      `json:"since"`
	Status       string         `json:"status"`
	OwnerINN     string         `json:"owner_inn"`
	GTIN         string         `json:"gtin"`
	Product      string         `json:"product"`
	ProductGroup string         `json:"product_group,omitempty"`
	ExpiresAt    *time.Time     `json:"expires_at"`
	Was          []rules.Reason `json:"was" doc:"Of sold_unfit, why the goods were unfit"`
	Document     string         `json:"document" doc:"The id of the document that shipped the code, or else of the one that brought it"`
	Account      string         `json:"account,omitempty"` // as roster.Labels gives it
	Acceptance
	// Version is the number of the state that was judged, or 0. Of sold_unfit, it is the state that first showed the sale.
	Version int32 `json:"-"`
}

// PlaceID returns the discrepancy's place with its account.
func (d *Discrepancy) PlaceID() known.PlaceID {
	return known.PlaceID{Place: d.Place, Account: d.Account}
}

// A Filter chooses discrepancies. With only Accounts, it chooses all of theirs that are not accepted.
type Filter struct {
	// Place is the name as it is stored.
	Place     string
	Reasons   []rules.Reason
	Accounts  roster.Set
	OlderThan time.Duration
	// Accepted chooses the accepted ones too.
	Accepted bool
}

// ParseReasons reads the names of reasons, which may also be joined by commas.
func ParseReasons(texts []string) (reasons []rules.Reason, err error) {
	for name := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(strings.Join(texts, " "), ",", " "))) {
		if reasons = append(reasons, rules.Reason(name)); !slices.Contains(rules.Discrepancies, rules.Reason(name)) {
			return nil, message.New("no_reason", "must be one of %s", strings.Trim(fmt.Sprint(rules.Discrepancies), "[]"))
		}
	}
	return reasons, nil
}

// args returns the parameters that every statement with a filter takes.
func (f Filter) args(now time.Time) pgx.StrictNamedArgs {
	openedBy := now.Add(-f.OlderThan)
	if f.OlderThan == 0 {
		openedBy = now.AddDate(1000, 0, 0) // The clock may have been ahead when some were found.
	}
	return pgx.StrictNamedArgs{
		"first_place": f.Place, "last_place": cmp.Or(f.Place, string(unicode.MaxRune)),
		"reasons": f.reasonNames(), "accounts": f.Accounts, "opened_by": openedBy,
	}
}

// reasonNames returns nil for all reasons.
func (f Filter) reasonNames() (names []string) {
	for _, reason := range f.Reasons {
		names = append(names, string(reason))
	}
	return names
}

// A View reads the discrepancies that match a filter, as they were at one moment.
type View struct {
	Filter
	tx     *postgres.Tx
	places *stock.Directory
}

// Read calls read with a view. It does not catch up with the queued reviews.
func Read(ctx context.Context, pool *pgxpool.Pool, f Filter, read func(*View) error) error {
	return postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		places, err := stock.ReadDirectory(ctx, tx, f.Accounts)
		if err != nil {
			return err
		}
		return read(&View{Filter: f, tx: tx, places: places})
	})
}

// Only returns the same view with other reasons in its filter. There must be some.
func (v *View) Only(reasons ...rules.Reason) *View {
	narrowed := *v
	narrowed.Reasons = reasons
	return &narrowed
}

// A Cursor is a discrepancy's place in the order of pages. The zero value is before the first.
type Cursor struct{ Place, Reason, CIS string }

// Page returns the discrepancies that follow the cursor, by place, reason and code. The next cursor is nil after the last page.
func (v *View) Page(ctx context.Context, after Cursor) (page []Discrepancy, next *Cursor, err error) {
	order := stock.Order{}
	for _, name := range append([]string{""}, v.places.Names()...) {
		if v.Place != "" && name != v.Place || order.Compare(name, after.Place) < 0 || len(page) == PageSize {
			continue
		}
		if name != after.Place {
			after = Cursor{Place: name}
		}
		found, err := v.readInPlace(ctx, after, PageSize-len(page))
		if err != nil {
			return nil, nil, fmt.Errorf("read the discrepancies: %w", err)
		}
		page = append(page, found...)
	}
	if len(page) == PageSize {
		last := page[PageSize-1]
		next = &Cursor{last.Place, string(last.Reason), last.CIS}
	}
	return page, next, nil
}

// readInPlace returns some of the discrepancies that follow the cursor in places with its name.
func (v *View) readInPlace(ctx context.Context, after Cursor, limit int) (found []Discrepancy, err error) {
	args := v.args(v.tx.Now)
	args["first_place"], args["last_place"] = after.Place, after.Place
	args["with_accepted"] = v.Accepted
	args["after_reason"] = after.Reason
	args["after_code"] = after.CIS
	args["limit"] = limit
	postgres.Collect(v.tx, &found, listDiscrepancies, args)
	err = v.tx.Flush(ctx)
	for i := range found {
		found[i].Account = v.places.Label(found[i].PlaceID()).Account
	}
	return found, err
}

// Each visits all the discrepancies, in the order of Page.
func (v *View) Each(ctx context.Context, visit func(Discrepancy) error) error {
	return v.eachPage(ctx, func(page []Discrepancy) error {
		for _, d := range page {
			if err := visit(d); err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *View) eachPage(ctx context.Context, visit func([]Discrepancy) error) error {
	for after := new(Cursor); after != nil; {
		page, next, err := v.Page(ctx, *after)
		if err != nil {
			return err
		}
		if err := visit(page); err != nil {
			return err
		}
		after = next
	}
	return nil
}
