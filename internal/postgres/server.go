package postgres

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// OldestVersion is the first PostgreSQL that sverka works on.
const OldestVersion = 15

// CheckVersion refuses a server_version such as "14.9 (Debian)".
func CheckVersion(version string) error {
	var major int
	if _, err := fmt.Sscanf(version, "%d", &major); err == nil && major < OldestVersion {
		return fmt.Errorf("the database is PostgreSQL %s, and sverka needs %d or later: upgrade it, or point database.url at another", version, OldestVersion)
	}
	return nil
}

// pooled reports whether a pooler stands in between, which gives its clients process ids of its own.
func pooled(ctx context.Context, conn *pgconn.PgConn) (behind bool, err error) {
	err = within(ctx, connectTimeout, func(ctx context.Context) error {
		results, err := conn.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
		behind = err == nil && string(results[0].Rows[0][0]) != strconv.FormatUint(uint64(conn.PID()), 10)
		return err
	})
	return behind, err
}

// The keys of a connection's CustomData.
const (
	citusKey       = "citus"
	connectedAtKey = "connected_at"
)

// noteConnection records whether the database has Citus, and when the connection was ready.
func noteConnection(ctx context.Context, conn *pgx.Conn) error {
	return within(ctx, connectTimeout, func(ctx context.Context) error {
		results, err := conn.PgConn().Exec(ctx, "SELECT FROM pg_catalog.pg_extension WHERE extname = 'citus'").ReadAll()
		conn.PgConn().CustomData()[citusKey] = err == nil && results[0].CommandTag.RowsAffected() > 0
		conn.PgConn().CustomData()[connectedAtKey] = time.Now()
		return err
	})
}

func hangUp(ctx context.Context, conn *pgconn.PgConn) {
	_ = within(context.WithoutCancel(ctx), pingTimeout, conn.Close)
}
