package queue

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/known"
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

// requireKnown returns roster.ErrNeedsAccount if any of the codes is new.
// It is for codes that come with no account, where there is no default one.
func requireKnown(ctx context.Context, pool *pgxpool.Pool, codes []string) error {
	accountOf, err := FindAccounts(ctx, pool, codes)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(codes, func(code string) bool { return accountOf[code] == "" }); i >= 0 {
		return fmt.Errorf("%s: %w", codes[i], roster.ErrNeedsAccount)
	}
	return nil
}

// AddFor is Add for a caller who may be limited to some accounts. It returns the codes
// that stay with other accounts, and adds nothing if a new code would have no account.
func AddFor(
	ctx context.Context, accounts roster.Roster, within roster.Set, codes []string, opts AddOptions,
) (result AddResult, denied []string, err error) {
	if opts.Account == "" && !accounts.HasDefault() {
		if err := requireKnown(ctx, accounts.Pool, codes); err != nil {
			return AddResult{}, nil, err
		}
	}
	return addAs(ctx, accounts.Pool, known.TakerIn(accounts, within), codes, func(string) AddOptions { return opts })
}

// take moves codes of other accounts, as far as the taker may. A code in a place stays with that place's account.
// If one is put in a place meanwhile, its review moves it back.
func take(
	ctx context.Context, pool *pgxpool.Pool, taker known.Taker, codes []string, optionsOf func(string) AddOptions,
) (total AddResult, denied []string, err error) {
	const readSize = 10_000
	query := known.Query{Places: true, Journals: !taker.Accounts.IsEveryone()}
	if taker.Accounts.IsEveryone() {
		query.StatesFrom = known.NoStates
	}
	var taken []string
	for query.Codes = range slices.Chunk(codes, readSize) {
		records, err := known.Read(ctx, pool, query)
		if err != nil {
			return total, nil, err
		}
		for _, code := range query.Codes {
			r := records.Of(code)
			isElsewhere := r.Position != nil && r.Position.Account != optionsOf(code).Account
			switch {
			case !taker.MayTake(r), isElsewhere && !taker.Accounts.Has(r.Holder()):
				denied = append(denied, code)
			case isElsewhere:
				total.InStock++
			default:
				taken = append(taken, code)
			}
		}
	}
	moving := func(code string) AddOptions {
		opts := optionsOf(code)
		opts.Move = true
		return opts
	}
	moved, _, err := addBut(ctx, pool, taken, moving, func(knownCode) bool { return false })
	total.Add(moved)
	return total, denied, err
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
	b.LeaveBatch(c.ID)
	*c.counter(b)--
	c.Account = opts.Account
	c.Processed = c.Processed && !c.InError
	c.InError = false
	*c.counter(b)++
}
