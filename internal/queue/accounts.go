package queue

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	findAccounts        = sql.Query("find_accounts")
	accountsWithWaiting = sql.Query("accounts_with_waiting")
	moveCode            = sql.Query("move_code")
)

// FindAccounts returns the account of each known one of the codes.
func FindAccounts(ctx context.Context, pool *pgxpool.Pool, codes []string) (map[string]string, error) {
	const codesPerStatement = 10_000
	var (
		accountOf     = make(map[string]string, len(codes))
		code, account string
	)
	for part := range slices.Chunk(codes, codesPerStatement) {
		err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
			tx.Each([]any{&code, &account}, func() { accountOf[code] = account }, findAccounts, part)
		})
		if err != nil {
			return nil, fmt.Errorf("find the codes' accounts: %w", err)
		}
	}
	return accountOf, nil
}

// RequireKnown returns roster.ErrNeedsAccount if any of the codes is new, and otherwise the account of the first.
// It is for codes that come with no account, where there is no default one.
func RequireKnown(ctx context.Context, pool *pgxpool.Pool, codes []string) (account string, err error) {
	accountOf, err := FindAccounts(ctx, pool, codes)
	if err != nil || len(codes) == 0 {
		return "", err
	}
	if i := slices.IndexFunc(codes, func(code string) bool { return accountOf[code] == "" }); i >= 0 {
		return "", fmt.Errorf("%s: %w", codes[i], roster.ErrNeedsAccount)
	}
	return accountOf[codes[0]], nil
}

// AddFor is Add for a caller who may change only the codes within some accounts. It adds
// nothing if a new code would have no account.
func AddFor(ctx context.Context, accounts roster.Roster, within roster.Set, codes []string, opts AddOptions) (AddResult, error) {
	if opts.Account == "" && !accounts.HasDefault() {
		if _, err := RequireKnown(ctx, accounts.Pool, codes); err != nil {
			return AddResult{}, err
		}
	}
	return AddEach(ctx, accounts.Pool, within, codes, func(string) AddOptions { return opts })
}

// AccountsWithWaiting returns the accounts that have codes in the new lane, or retries. Those may not be due yet.
func AccountsWithWaiting(ctx context.Context, pool *pgxpool.Pool) (accounts []string, err error) {
	var account string
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&account}, func() { accounts = append(accounts, account) }, accountsWithWaiting)
	})
	if err != nil {
		return nil, fmt.Errorf("find the accounts with waiting codes: %w", err)
	}
	return accounts, nil
}

// moveKnown gives known codes to the accounts that their options name, and returns how many it moved.
func (b *bucketCodes) moveKnown(tx *postgres.Tx, optionsOf func(string) AddOptions) (moved int) {
	for _, k := range b.known {
		opts := optionsOf(k.CIS)
		if opts.Move && opts.Account != k.Account {
			code := k.stored()
			code.move(tx, b.Locked, opts)
			b.Review(k.CIS)
			moved++
		}
	}
	return moved
}

// move gives the code to the account of the options. A code that has failed is queued again, with their priority and time.
func (c *StoredCode) move(tx *postgres.Tx, b *bucket.Locked, opts AddOptions) {
	tx.Queue(moveCode, pgx.StrictNamedArgs{
		"bucket": b.ID, "code_id": c.ID, "account": opts.Account, "priority": int16(opts.Priority),
		"scheduled_at": opts.At,
	})
	*c.counter(b)--
	c.Account = opts.Account
	c.Processed = c.Processed && !c.InError
	c.InError = false
	*c.counter(b)++
}
