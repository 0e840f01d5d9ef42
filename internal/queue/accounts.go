package queue

import (
	"context"
	"fmt"
	"slices"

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

// RequireKnown is for codes that come with no account, where there is no default one. It returns
// roster.ErrNeedsAccount if any is new, and otherwise the account of the first.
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
		if opts := optionsOf(k.CIS); opts.Move && opts.Account != k.Account {
			new(k.stored()).move(tx, b.Locked, opts)
			b.Review(k.CIS)
			moved++
		}
	}
	return moved
}

// move gives the code to the account of the options. If it has failed, it waits as they say.
func (c *StoredCode) move(tx *postgres.Tx, b *bucket.Locked, opts AddOptions) {
	tx.Queue(moveCode, b.ID, c.ID, opts.Account, int16(opts.Priority), opts.At)
	*c.counter(b)--
	c.Account, c.Processed, c.InError = opts.Account, c.Processed && !c.InError, false
	*c.counter(b)++
}
