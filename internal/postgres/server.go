package postgres

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

// OldestVersion is the first PostgreSQL that sverka works on.
const OldestVersion = 15

// CheckVersion refuses a server_version that is too old, such as "14.9 (Debian)".
func CheckVersion(version string) error {
	var major int
	_, err := fmt.Sscanf(version, "%d", &major)
	if err == nil && major < OldestVersion {
		return fmt.Errorf("the database is PostgreSQL %s, and sverka needs %d or later: "+
			"upgrade it, or point database.url at another", version, OldestVersion)
	}
	return nil
}

// checkServer refuses a database that sverka cannot keep its data in.
func checkServer(conn *pgconn.PgConn) error {
	return cmp.Or(CheckVersion(conn.ParameterStatus("server_version")), checkEncoding(conn))
}

// behindPooler reports whether conn goes through a pooler such as PgBouncer.
// A pooler tells its client a process id that is not the backend's.
func behindPooler(ctx context.Context, conn *pgconn.PgConn) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	results, err := conn.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
	if err != nil {
		return false, err
	}
	backend := string(results[0].Rows[0][0])
	return backend != strconv.FormatUint(uint64(conn.PID()), 10), nil
}

// citusKey is where a connection's CustomData keeps the result of hasCitus.
const citusKey = "sverka.citus"

// hasCitus reports whether the database has that extension. It asks the server once per connection.
func hasCitus(ctx context.Context, conn *pgconn.PgConn) (bool, error) {
	if citus, known := conn.CustomData()[citusKey].(bool); known {
		return citus, nil
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	results, err := conn.Exec(ctx, "SELECT FROM pg_catalog.pg_extension WHERE extname = 'citus'").ReadAll()
	if err != nil {
		return false, err
	}
	citus := results[0].CommandTag.RowsAffected() > 0
	conn.CustomData()[citusKey] = citus
	return citus, nil
}
