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

// CheckWritable returns an error unless the database answers and takes writes. It changes nothing.
func CheckWritable(ctx context.Context, pool *pgxpool.Pool) error {
	return Send(ctx, pool, func(tx *Tx) { tx.Queue("DELETE FROM sverka.nodes WHERE false") })
}

// IsReadOnly reports whether a write was refused because the database takes none.
func IsReadOnly(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == "25006" || errors.Is(err, pgconn.ErrReadOnlyConnection)
}

// reportsReadOnly reads what the server said with its last reply. It sends nothing.
func reportsReadOnly(conn *pgconn.PgConn) bool {
	return conn.ParameterStatus("default_transaction_read_only") == "on" || conn.ParameterStatus("in_hot_standby") == "on"
}

// dropReadOnlyConnections makes a pool replace the connections that take no writes.
func dropReadOnlyConnections(config *pgxpool.Config) {
	config.PrepareConn = func(_ context.Context, conn *pgx.Conn) (bool, error) {
		connectedAt, _ := conn.PgConn().CustomData()[connectedAtKey].(time.Time)
		return !reportsReadOnly(conn.PgConn()) || time.Since(connectedAt) < readOnlyLifetime, nil
	}
	// PgBouncer's reports can be out of date, so a refused write closes the connection too.
	// That happens inside the transaction, which makes PgBouncer drop its own connection.
	staysOpen := config.ConnConfig.OnPgError
	config.ConnConfig.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		return !IsReadOnly(err) && staysOpen(conn, err)
	}
}
