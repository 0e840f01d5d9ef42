package bucket

import (
	"context"
	"fmt"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	updateCounters = sql.Query("update_counters")
	sumCounters    = sql.Query("sum_counters")
)

// Counts are an account's counters in one bucket, a change to them, or a sum of them.
type Counts struct {
	// Each code is in one of these counts. A claim does not move a code to another count.
	Waiting, Processed, Errors, Forgotten int64
	// Tries is the running total of answers and failures.
	Tries int64
	// Running totals of the recheck lane.
	RecheckChecked, RecheckChanged, RecheckFailed int64
}

// Codes returns the number of codes, including the forgotten ones.
func (c Counts) Codes() int64 { return c.Waiting + c.Processed + c.Errors + c.Forgotten }

type accountChange struct {
	account string
	*Counts
}

// Change returns what Save will add to the account's counters.
func (b *Locked) Change(account string) *Counts {
	for _, change := range b.changes {
		if change.account == account {
			return change.Counts
		}
	}
	b.changes = append(b.changes, accountChange{account, new(Counts)})
	return b.Change(account)
}

func (b *Locked) saveCounters() {
	for _, c := range b.changes {
		if *c.Counts != (Counts{}) {
			b.tx.Queue(updateCounters, pgx.StrictNamedArgs{
				"bucket": b.ID, "account": c.account, "waiting": c.Waiting, "processed": c.Processed,
				"errors": c.Errors, "forgotten": c.Forgotten, "tries": c.Tries, "recheck_checked": c.RecheckChecked,
				"recheck_changed": c.RecheckChanged, "recheck_failed": c.RecheckFailed,
			})
		}
	}
}

// Sum queues a read of the counters of all accounts into c.
func (c *Counts) Sum(tx *postgres.Tx) { c.sum(tx, "", string(unicode.MaxRune)) }

// SumOf queues a read of one account's counters into c.
func (c *Counts) SumOf(tx *postgres.Tx, account string) { c.sum(tx, account, account) }

func (c *Counts) sum(tx *postgres.Tx, firstAccount, lastAccount string) {
	tx.Scan([]any{
		&c.Waiting, &c.Processed, &c.Errors, &c.Forgotten,
		&c.Tries, &c.RecheckChecked, &c.RecheckChanged, &c.RecheckFailed,
	}, sumCounters, firstAccount, lastAccount)
}

// Total returns the sum of all counters.
func Total(ctx context.Context, pool *pgxpool.Pool) (Counts, error) {
	return total(ctx, pool, (*Counts).Sum)
}

// TotalOf returns the sum of one account's counters.
func TotalOf(ctx context.Context, pool *pgxpool.Pool, account string) (Counts, error) {
	return total(ctx, pool, func(c *Counts, tx *postgres.Tx) { c.SumOf(tx, account) })
}

func total(ctx context.Context, pool *pgxpool.Pool, sum func(*Counts, *postgres.Tx)) (c Counts, err error) {
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { sum(&c, tx) }); err != nil {
		return Counts{}, fmt.Errorf("count codes: %w", err)
	}
	return c, nil
}
