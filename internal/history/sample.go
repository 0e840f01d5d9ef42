package history

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var sampleCodes = sql.Query("sample_codes")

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
