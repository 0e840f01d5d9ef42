package reconcile

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"sverka/internal/known"
	"sverka/internal/leader"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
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

	stocked  []string // the accounts that have had codes in stock, since there last was none at all
	anyStock bool
	text     string // equal for equal scopes
	stored   string

	// These belong to the sweep. A change of them needs no review of all codes.
	ageLimit        known.Schedule
	overdue         []string
	clockWasSetBack bool
}

// rulesVersion is raised when a release judges stored codes in a new way.
const rulesVersion = 2

// lockScope waits until no other review runs, and returns the scope.
func lockScope(ctx context.Context, tx *postgres.Tx) (*scope, error) {
	var (
		s           scope
		settings    string
		recheck     leader.RecheckSettings
		withBalance []string
	)
	tx.Queue(lockReviewer)
	tx.Scan([]any{&settings, &recheck, &s.stocked, &s.stored, &withBalance, &s.anyStock, &s.overdue, &s.clockWasSetBack}, readReviewer)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	if !s.anyStock {
		s.stocked = nil
	}
	s.complete = slices.DeleteFunc(withBalance, func(account string) bool { return !slices.Contains(s.stocked, account) })
	slices.Sort(s.complete)
	s.text = fmt.Sprint(rulesVersion, settings, s.complete)
	s.ageLimit = recheck.AgeLimit()
	err := json.Unmarshal([]byte(settings), &s.ReviewSettings)
	s.Policy.MinShelfLife = s.Expiring
	return &s, err
}

func (s *scope) hasChanged() bool { return s.text != s.stored }

// reviewAll starts a review of all codes with this scope.
func (s *scope) reviewAll(ctx context.Context, tx *postgres.Tx) error {
	s.save(tx)
	return review.AddAll(ctx, tx)
}

// noteStock records that the account has a code in stock.
func (s *scope) noteStock(tx *postgres.Tx, account string) {
	if s.anyStock && !slices.Contains(s.stocked, account) {
		s.stocked = append(s.stocked, account)
		s.save(tx)
	}
}

func (s *scope) save(tx *postgres.Tx) { tx.Queue(saveReviewer, s.stocked, s.text) }
