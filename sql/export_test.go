package sql

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
)

// MigrateWith is Migrate of a later release, which has one more step.
func MigrateWith(ctx context.Context, pool *pgxpool.Pool, step string) (Migration, error) {
	return migrate(ctx, pool, append(read("migrations"), step), false)
}
