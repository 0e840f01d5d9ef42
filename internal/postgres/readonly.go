package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// readOnlyLifetime is how long a pool keeps a connection that takes no writes. Only a new
// connection finds a promoted standby, or sees that the database's setting was changed back.
const readOnlyLifetime = time.Second

// CheckWritable returns an error unless the database answers, takes writes and has room for them. It changes nothing.
func CheckWritable(ctx context.Context, pool *pgxpool.Pool) error {
	return Send(ctx, pool, func(tx *Tx) {
		tx.Queue("DELETE FROM sverka.nodes WHERE false")
		// A full disk still takes writes to the pages that it has. So this needs a new file, of a megabyte, beside the tables.
		tx.Queue("SET LOCAL work_mem = '64kB'")
		tx.Queue("SET LOCAL temp_tablespaces = ''")
		tx.Queue("SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), ARRAY[1000]))")
	})
}

// IsDiskFull reports whether a write failed because the database has no room for it.
func IsDiskFull(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == "53100"
}

// IsReadOnly reports whether a write was refused because the database takes none.
func IsReadOnly(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == "25006" || errors.Is(err, pgconn.ErrReadOnlyConnection)
}

// reportsReadOnly reports whether the server's last reply said that it takes no writes. It sends nothing.
func reportsReadOnly(conn *pgconn.PgConn) bool {
	return conn.ParameterStatus("default_transaction_read_only") == "on" ||
		conn.ParameterStatus("in_hot_standby") == "on"
}

// firstUseKey is where a connection's CustomData keeps the time when the pool first handed it out.
const firstUseKey = "sverka.first_use"

// dropReadOnlyConnections makes a pool replace the connections that take no writes.
// It calls the hooks that config already has.
func dropReadOnlyConnections(config *pgxpool.Config) {
	prepare := config.PrepareConn
	beforeAcquire := config.BeforeAcquire //nolint:staticcheck // the pool ignores BeforeAcquire once PrepareConn is set
	config.PrepareConn = func(ctx context.Context, conn *pgx.Conn) (bool, error) {
		firstUse, used := conn.PgConn().CustomData()[firstUseKey].(time.Time)
		if !used {
			conn.PgConn().CustomData()[firstUseKey] = time.Now()
		} else if reportsReadOnly(conn.PgConn()) && time.Since(firstUse) >= readOnlyLifetime {
			return false, nil
		}
		if prepare != nil {
			return prepare(ctx, conn)
		}
		return beforeAcquire == nil || beforeAcquire(ctx, conn), nil
	}
	// PgBouncer's reports can be out of date, so a refused write closes the connection too.
	// That happens inside the transaction, which makes PgBouncer drop its own connection.
	staysOpen := config.ConnConfig.OnPgError
	config.ConnConfig.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		return (staysOpen == nil || staysOpen(conn, err)) && !IsReadOnly(err)
	}
}
