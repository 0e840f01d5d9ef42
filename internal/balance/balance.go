// Package balance takes in the registry's list of a company's own codes. The list only tells
// which codes to ask about: it is hours old, and lacks fields that verdicts need.
package balance

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	readBalances  = sql.Query("read_balances")
	recordBalance = sql.Query("record_balance")
)

// Result counts the lines of a balance. Each is added, known or rejected.
type Result struct {
	Read     int `json:"read"`
	Added    int `json:"added"`
	Known    int `json:"known"`
	Rejected int `json:"rejected"`
}

// Add adds another result to r.
func (r *Result) Add(other Result) {
	r.Read += other.Read
	r.Added += other.Added
	r.Known += other.Known
	r.Rejected += other.Rejected
}

// Queue gives the account a balance's codes, and counts them. Those in another account's place stay there.
func (r *Result) Queue(ctx context.Context, pool *pgxpool.Pool, account string, codes []string) error {
	added, err := queue.Add(ctx, pool, codes, queue.AddOptions{Account: account, Move: true})
	r.Add(Result{Read: len(codes), Added: added.Added, Known: added.Known})
	return err
}

// Record notes that the account's balance was taken in whole. The group is empty for a file.
func Record(ctx context.Context, pool *pgxpool.Pool, account, group string, r Result) error {
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Queue(recordBalance, account, group, r.Added+r.Known) })
	if err != nil {
		return fmt.Errorf("record the balance: %w", err)
	}
	return nil
}

// A Balance is what is known of one account's list in one product group.
type Balance struct {
	Account   string     `json:"account,omitempty"` // as roster.Labels gives it
	Group     string     `json:"product_group" doc:"Empty for a balance that was loaded from files"`
	TakenAt   *time.Time `json:"taken_at" doc:"When it was last taken in whole"`
	Codes     int        `json:"codes"`
	Error     string     `json:"error,omitempty" doc:"Why the last pull failed"`
	OrderedAt *time.Time `json:"ordered_at,omitempty" doc:"Of an export that has not been taken in yet"`
}

// All returns the balances of the accounts, ordered by account and product group.
func All(ctx context.Context, pool *pgxpool.Pool, within roster.Set) (balances []Balance, err error) {
	var labels roster.Labels
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		labels.Read(tx)
		postgres.Collect(tx, &balances, readBalances, within)
	})
	for i := range balances {
		balances[i].Account = labels.Of(balances[i].Account)
	}
	return balances, err
}

var filterINN = regexp.MustCompile(`participantInn=(\d+)`)

// OnlyOf returns a value for files.Options.CheckFilter that refuses the export of any other company.
func OnlyOf(inn string) func(filter string) error {
	return func(filter string) error {
		if match := filterINN.FindStringSubmatch(filter); match != nil && match[1] != inn {
			return fmt.Errorf("this is the export of the tax number %.14s, and the account's is %s", match[1], inn)
		}
		return nil
	}
}
