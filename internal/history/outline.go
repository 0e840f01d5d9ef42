package history

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readOutlines = sql.Query("read_outlines")
	sampleCodes  = sql.Query("sample_codes")
)

// Outline is the part of a stored state that tells whether a new answer has lost a field.
type Outline struct {
	Status                  string
	HasOwner, HasExpiration bool
}

// OutlineOf returns the outline of a state.
func OutlineOf(s *field.State) Outline {
	return Outline{
		Status: s.Status(), HasOwner: s.Text(field.OwnerINN) != "",
		HasExpiration: s.Text(field.ExpirationDate) != "" || len(s.List(field.Expirations)) > 0,
	}
}

// Outlines returns the outlines of the codes' current states, by code.
func Outlines(ctx context.Context, pool *pgxpool.Pool, codes []string) (map[string]Outline, error) {
	var (
		code     string
		stored   Stored
		parseErr error
		outlines = make(map[string]Outline, len(codes))
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&code, &stored.Status, &stored.Info}, func() {
			state, err := stored.Parse()
			outlines[code] = OutlineOf(state)
			parseErr = cmp.Or(parseErr, err)
		}, readOutlines, codes)
	})
	if err := cmp.Or(err, parseErr); err != nil {
		return nil, fmt.Errorf("read the codes' states: %w", err)
	}
	return outlines, nil
}

// Sample returns some of the account's codes that are re-checked daily, picked at random: at most limit,
// and at most one of each bucket.
func Sample(ctx context.Context, pool *pgxpool.Pool, account string, limit int) ([]HashedCode, error) {
	var codes []HashedCode
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &codes, sampleCodes, rand.Int64(), Unconfirmed, account) }); err != nil {
		return nil, fmt.Errorf("pick a sample of the codes: %w", err)
	}
	rand.Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
	return codes[:min(len(codes), limit)], nil
}
