package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/stock"
	"sverka/sql"
)

var (
	countDiscrepancies = sql.Query("count_discrepancies")
	countByProduct     = sql.Query("count_discrepancies_by_product")
	countByAccount     = sql.Query("count_discrepancies_by_account")
	hasOutage          = sql.Query("has_outage")
	findOldestAnswer   = sql.Query("find_oldest_answer")
)

// A Summary counts the discrepancies, and says how old their sources are.
type Summary struct {
	Now           time.Time     `json:"now"`
	Open          int           `json:"open" doc:"The alarms, without the accepted ones"`
	Notices       int           `json:"notices" doc:"in_transit, sold_since_load and expiring, without the accepted ones"`
	SoldSinceLoad int           `json:"sold_since_load"`
	Accepted      int           `json:"accepted"`
	Groups        []Group       `json:"groups" nullable:"false" doc:"By place, and then the worst reason first"`
	Places        []stock.Place `json:"places" nullable:"false"`
	OldestAnswer  *time.Time    `json:"oldest_answer" doc:"Among all codes that are checked daily"`
	Outage        bool          `json:"outage,omitempty" doc:"Many codes have missed two of their checks, so the discrepancies may be out of date. Those codes get no not_checked each"`
}

// A Group is the discrepancies of one reason in one place.
type Group struct {
	Place    string       `json:"place" doc:"Empty for the codes that are in no place"`
	Account  string       `json:"account,omitempty" doc:"Absent while there is only one"`
	Reason   rules.Reason `json:"reason"`
	Open     int          `json:"open"`
	Accepted int          `json:"accepted"`
	Oldest   *time.Time   `json:"oldest" doc:"When the oldest open one was found"`
}

// PlaceID returns the group's place with its account.
func (g Group) PlaceID() known.PlaceID { return known.PlaceID{Place: g.Place, Account: g.Account} }

// Summary counts the accepted discrepancies too, apart from the others.
func (v *View) Summary(ctx context.Context) (Summary, error) {
	s := Summary{Now: v.tx.Now, Groups: []Group{}}
	postgres.Collect(v.tx, &s.Groups, countDiscrepancies, v.args(s.Now))
	v.tx.Scan([]any{&s.OldestAnswer}, findOldestAnswer, v.Accounts)
	v.tx.Scan([]any{&s.Outage}, hasOutage, v.Accounts)
	if err := v.tx.Flush(ctx); err != nil {
		return Summary{}, fmt.Errorf("count the discrepancies: %w", err)
	}
	s.Places = slices.DeleteFunc(v.places.InUse(), func(p stock.Place) bool { return v.Place != "" && p.Place != v.Place })
	order := stock.Order{}
	slices.SortFunc(s.Groups, func(a, b Group) int {
		return cmp.Or(order.Compare(a.Place, b.Place), cmp.Compare(a.Account, b.Account), rules.CompareDiscrepancies(a.Reason, b.Reason))
	})
	for i, g := range s.Groups {
		s.Groups[i].Account = v.places.Label(g.PlaceID()).Account
		s.Accepted += g.Accepted
		if g.Reason == rules.SoldSinceLoad {
			s.SoldSinceLoad += g.Open
		}
		if g.Reason.IsAlarm() {
			s.Open += g.Open
		} else {
			s.Notices += g.Open
		}
	}
	return s, nil
}

// ByReason returns the sums of the groups over all places, the worst reason first. A reason with none open is left out.
func (s Summary) ByReason() (sums []Group) {
	for _, reason := range rules.Discrepancies {
		sum := Group{Reason: reason}
		for _, g := range s.Groups {
			if g.Reason != reason {
				continue
			}
			sum.Open, sum.Accepted = sum.Open+g.Open, sum.Accepted+g.Accepted
			if sum.Oldest == nil || g.Oldest != nil && g.Oldest.Before(*sum.Oldest) {
				sum.Oldest = g.Oldest
			}
		}
		if sum.Open > 0 {
			sums = append(sums, sum)
		}
	}
	return sums
}

// A ProductCount is the discrepancies of one reason for one product.
type ProductCount struct {
	GTIN, Product string
	Reason        rules.Reason
	Codes         int
}

// Products returns the counts by product: the worst reason first, and then the largest.
func (v *View) Products(ctx context.Context) (counts []ProductCount, err error) {
	args := v.args(v.tx.Now)
	args["with_accepted"] = v.Accepted
	postgres.Collect(v.tx, &counts, countByProduct, args)
	if err := v.tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("count the discrepancies by product: %w", err)
	}
	slices.SortFunc(counts, func(a, b ProductCount) int {
		return cmp.Or(rules.CompareDiscrepancies(a.Reason, b.Reason), b.Codes-a.Codes, cmp.Compare(a.GTIN, b.GTIN))
	})
	return counts, nil
}

// CountByAccount returns the numbers of the discrepancies that are not accepted, by account and then by reason.
func CountByAccount(ctx context.Context, pool *pgxpool.Pool) (map[string]map[rules.Reason]int, error) {
	var (
		counts  = map[string]map[rules.Reason]int{}
		account string
		reason  rules.Reason
		n       int
	)
	return counts, postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&account, &reason, &n}, func() {
			if counts[account] == nil {
				counts[account] = map[rules.Reason]int{}
			}
			counts[account][reason] = n
		}, countByAccount)
	})
}
