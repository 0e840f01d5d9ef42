package sql

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
)

// Configure prepares a program's own pool for sverka. Call it after setting your own
// fields and hooks, which stay in effect, and before [pgxpool.NewWithConfig].
//
// It connects once, and returns an error if the server is too old or its encoding is not UTF8.
// It then changes config so that the pool
//   - uses no named prepared statements, if it connects through a pooler such as PgBouncer;
//   - picks the primary among several hosts, and leaves a host that becomes read-only;
//   - gives up on a silent server, unless you have set timeouts of your own;
//   - has client_encoding UTF8, DateStyle ISO and standard_conforming_strings on.
//
// Citus needs no set-up: sverka detects it on any pool.
func Configure(ctx context.Context, config *pgxpool.Config) error {
	if err := postgres.Configure(ctx, config); err != nil {
		return fmt.Errorf("configure the pool: %w", err)
	}
	return nil
}
