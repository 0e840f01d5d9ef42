package reconcile

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"sverka/internal/config"
	"sverka/internal/known"
	"sverka/internal/leader"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	lockReviewer = sql.Query("lock_reviewer")
	readReviewer = sql.Query("read_reviewer")
	saveReviewer = sql.Query("save_reviewer")
)

// A scope is what the judgment of every code depends on, besides the code itself. When it changes, all codes are reviewed.
type scope struct {
	leader.ReviewSettings
	// complete are the accounts that have both stock and a balance. Only their items can be not_in_stock.
	complete []string

	stocked []string // the accounts that have codes in stock
	ours    []string // the tax numbers of all companies
	text    string   // equal for equal scopes
	stored  string

	// These belong to the sweep. A change of them needs no review of all codes.
	ageLimit        known.Schedule
	overdue         []string
	clockWasSetBack bool
}

// rulesVersion is raised when a release judges stored codes in a new way.
const rulesVersion = 3

// lockScope waits until no other review runs, and returns the scope.
func lockScope(ctx context.Context, tx *postgres.Tx) (*scope, error) {
	var (
		s           scope
		settings    string
		recheck     leader.RecheckSettings
		withBalance []string
	)
	tx.Queue(lockReviewer)
	tx.Scan([]any{&settings, &recheck, &s.stocked, &s.stored, &withBalance, &s.overdue, &s.clockWasSetBack}, readReviewer)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	s.complete = slices.DeleteFunc(withBalance, func(account string) bool { return !slices.Contains(s.stocked, account) })
	slices.Sort(s.complete)
	s.text = fmt.Sprint(rulesVersion, settings, s.complete)
	s.ageLimit = recheck.AgeLimit()
	err := json.Unmarshal([]byte(settings), &s.ReviewSettings)
	s.Policy.MinShelfLife = s.Expiring
	s.ours = s.TaxNumbers()
	return &s, err
}

func (s *scope) hasChanged() bool { return s.text != s.stored }

// reviewAll starts a review of all codes with this scope.
func (s *scope) reviewAll(ctx context.Context, tx *postgres.Tx) error {
	tx.Queue(saveReviewer, s.text)
	return review.AddAll(ctx, tx)
}

// ownersIn returns the tax numbers that should own the goods in an account's places: its own, and those that it sells for.
func (s *scope) ownersIn(account string) []string {
	company, isKnown := s.Companies[account]
	if !isKnown {
		return s.ours
	}
	return append([]string{company.TaxNumber}, company.SellsFor...)
}

// ownersOf returns the tax numbers that should own a code. If it is neither in a place nor shipped, it is ours only if its company owns it.
func (s *scope) ownersOf(c *code) []string {
	company, isKnown := s.Companies[c.account()]
	if isKnown && c.Position == nil && c.Journal.Shipment == nil {
		return []string{company.TaxNumber}
	}
	return s.ownersIn(c.account())
}

func (s *scope) transferWithin() time.Duration {
	return cmp.Or(s.TransferWithin, config.DefaultTransferWithin)
}

// taker returns the caller that has put a box in its place.
func (s *scope) taker(box *known.Position) known.Taker {
	if box.PutBy == "" {
		return known.Taker{Accounts: roster.Everyone}
	}
	taker := known.Taker{Accounts: roster.SetOf(strings.Split(box.PutBy, ",")...), TaxNumbers: map[string]string{}}
	for account, company := range s.Companies {
		taker.TaxNumbers[account] = company.TaxNumber
	}
	return taker
}
