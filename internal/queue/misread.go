package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var findOddCodes = sql.Query("find_odd_codes")

// A Misread is a stored code that is not an identity. An earlier release kept some
// codes with their crypto tails, or in an encoding.
type Misread struct {
	Stored   string // It may hold a tail, so it must not be shown.
	Identity string // "" if it cannot be told
	Account  string
}

// FindMisread returns the misread codes that are not forgotten. It reads all codes.
func FindMisread(ctx context.Context, pool *pgxpool.Pool) ([]Misread, error) {
	var (
		found           []Misread
		stored, account string
	)
	err := postgres.Send(postgres.WithStatementTimeout(ctx, 10*time.Minute), pool, func(tx *postgres.Tx) {
		found = nil
		tx.Queue("SET LOCAL enable_seqscan = on")
		tx.Each([]any{&stored, &account}, func() {
			if code, _ := (cis.Parser{}).Parse(stored); code.CIS != stored {
				found = append(found, Misread{stored, code.CIS, account})
			}
		}, findOddCodes)
	})
	if err != nil {
		return nil, fmt.Errorf("look for misread codes: %w", err)
	}
	return found, nil
}

// ReplaceMisread adds the identities of the misread codes, and then forgets those codes.
// It returns how many it forgot, and for how many of them it added an identity.
func ReplaceMisread(ctx context.Context, pool *pgxpool.Pool) (forgotten, replaced int, err error) {
	found, err := FindMisread(ctx, pool)
	if err != nil {
		return 0, 0, err
	}
	var stored, identities []string
	accountOf := map[string]string{}
	for _, m := range found {
		stored = append(stored, m.Stored)
		if m.Identity != "" {
			identities = append(identities, m.Identity)
			accountOf[m.Identity] = m.Account
		}
	}
	optionsOf := func(code string) AddOptions { return AddOptions{Account: accountOf[code]} }
	if _, err := AddEach(ctx, pool, identities, optionsOf); err != nil {
		return 0, 0, err
	}
	forgotten, err = Forget(ctx, pool, stored)
	return forgotten, len(identities), err
}
