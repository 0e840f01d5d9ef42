package postgres

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// plannerSettingsOff are turned off in every transaction. The queue's tables grow from empty to
// millions of rows faster than their statistics follow. Each statement is written to have one
// good plan, an index scan, and this keeps the planner from choosing another.
var plannerSettingsOff = []string{"enable_seqscan", "enable_bitmapscan", "enable_sort", "jit"}

// setUpSingleServer turns plannerSettingsOff off, makes the server reuse its plans, and returns the
// time. It is one statement, because six would be much of the cost of a small transaction.
var setUpSingleServer = "SELECT now() WHERE concat(set_config('plan_cache_mode', 'force_generic_plan', true), set_config('" +
	strings.Join(plannerSettingsOff, "', 'off', true), set_config('") + "', 'off', true)) <> ''"

const (
	// setUpCitus passes SET LOCAL on to the Citus workers, and uses one connection to each, so that a
	// transaction sees one snapshot of it. Plans are not reused: Citus needs the parameters to find the shard.
	setUpCitus = `SELECT set_config('citus.propagate_set_commands', 'local', true), ` +
		`set_config('citus.multi_shard_modify_mode', 'sequential', true)`
	// A transaction that writes only on Citus workers gets no id on the coordinator by itself.
	// Frozen transactions that hold locks are found by having an id.
	assignTransactionID = "SELECT pg_current_xact_id()"

	beginWrite    = "BEGIN ISOLATION LEVEL READ COMMITTED"
	beginSnapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
)

// Tx is a transaction whose statements wait until Flush sends them together, so
// that hundreds of small ones cost one round trip. To "queue" a statement means to add it to the next
// Flush; it has nothing to do with the queue of codes.
type Tx struct {
	// Now is the database's time at the start, known from the first Flush on.
	Now time.Time

	conn   *pgxpool.Conn
	queued *pgx.Batch
	citus  bool
}

// Transact calls the function do in a transaction. Statements that are still queued are sent with the commit.
// An error may come from a commit that has in fact succeeded.
func Transact(ctx context.Context, pool *pgxpool.Pool, do func(*Tx) error) error {
	return transact(ctx, pool, beginWrite, do)
}

// Snapshot is Transact for reads that must all see the same moment.
func Snapshot(ctx context.Context, pool *pgxpool.Pool, do func(*Tx) error) error {
	return transact(ctx, pool, beginSnapshot, do)
}

// Send calls addStatements, and runs those statements as one transaction, in one round trip.
func Send(ctx context.Context, pool *pgxpool.Pool, addStatements func(*Tx)) error {
	return Transact(ctx, pool, func(tx *Tx) error {
		addStatements(tx)
		return nil
	})
}

// SendOnAnySchema is Send for statements about the server itself. It also works on a database
// whose schema is missing, or newer than the program.
func SendOnAnySchema(ctx context.Context, pool *pgxpool.Pool, addStatements func(*Tx)) error {
	return transactOnAnySchema(ctx, pool, beginWrite, func(tx *Tx) error {
		addStatements(tx)
		return nil
	})
}

func transact(ctx context.Context, pool *pgxpool.Pool, begin string, do func(*Tx) error) error {
	return transactOnAnySchema(ctx, pool, begin, func(tx *Tx) error {
		tx.Queue(requireSchema)
		return do(tx)
	})
}

func transactOnAnySchema(ctx context.Context, pool *pgxpool.Pool, begin string, do func(*Tx) error) error {
	acquireCtx, cancel := roundTripContext(ctx)
	defer cancel()
	conn, err := pool.Acquire(acquireCtx)
	if err != nil {
		return err
	}
	defer conn.Release() // The pool drops a connection that is still in a transaction.

	// The pool may be another program's, which neither Connect nor Configure has checked.
	pgConn := conn.Conn().PgConn()
	if err := checkEncoding(pgConn); err != nil {
		return err
	}
	citus, err := hasCitus(acquireCtx, pgConn)
	if err != nil {
		return err
	}
	tx := &Tx{conn: conn, queued: &pgx.Batch{}, citus: citus}
	defer tx.rollBackIfOpen(ctx)
	tx.begin(begin)
	if err := do(tx); err != nil {
		return err
	}
	tx.Queue("COMMIT")
	return tx.Flush(ctx)
}

// rollBackIfOpen ends a transaction that was not committed, so that the pool can keep its connection.
func (tx *Tx) rollBackIfOpen(ctx context.Context) {
	const idle = 'I'
	conn := tx.conn.Conn().PgConn()
	if conn.TxStatus() != idle {
		_ = execBriefly(ctx, conn, "ROLLBACK")
	}
}

// begin queues the BEGIN statement, and the settings that last until the transaction ends.
func (tx *Tx) begin(statement string) {
	tx.Queue(statement)
	conn := tx.conn.Conn().PgConn()
	if conn.ParameterStatus("client_encoding") != "UTF8" {
		tx.Queue("SET LOCAL client_encoding = 'UTF8'")
	}
	if conn.ParameterStatus("application_name") != applicationName {
		tx.Queue("SET LOCAL application_name = '" + applicationName + "'")
	}
	if !tx.citus {
		tx.Scan([]any{&tx.Now}, setUpSingleServer)
		return
	}
	tx.Queue(setUpCitus)
	for _, setting := range plannerSettingsOff {
		tx.Queue("SET LOCAL " + setting + " = off") // Citus does not pass set_config on to its workers.
	}
	if statement == beginWrite {
		tx.Queue(assignTransactionID)
	}
	tx.Scan([]any{&tx.Now}, "SELECT now()")
}

// Citus reports whether the database had that extension when sverka first used the connection.
func (tx *Tx) Citus() bool { return tx.citus }

// Queue adds a statement to the next Flush.
func (tx *Tx) Queue(query string, args ...any) *pgx.QueuedQuery {
	if len(args) == 1 {
		if named, areNamed := args[0].(pgx.StrictNamedArgs); areNamed {
			query, args = number(query, named)
		}
	}
	return tx.queued.Queue(query, args...)
}

// Scan queues a query, whose one row Flush will scan into dest.
func (tx *Tx) Scan(dest []any, query string, args ...any) {
	tx.Queue(query, args...).QueryRow(func(row pgx.Row) error { return row.Scan(dest...) })
}

// Count queues a statement, and adds the number of rows that it wrote to *n on Flush.
func (tx *Tx) Count(n *int, query string, args ...any) {
	tx.Queue(query, args...).Exec(func(tag pgconn.CommandTag) error {
		*n += int(tag.RowsAffected())
		return nil
	})
}

// Each queues a query. For each of its rows, Flush will scan into dest and call visit.
func (tx *Tx) Each(dest []any, visit func(), query string, args ...any) {
	tx.Queue(query, args...).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, dest, func() error {
			visit()
			return nil
		})
		return err
	})
}

// Collect queues a query, whose rows Flush will append to dest, a field per column.
func Collect[T any](tx *Tx, dest *[]T, query string, args ...any) {
	tx.Queue(query, args...).Query(func(rows pgx.Rows) (err error) {
		*dest, err = pgx.AppendRows(*dest, rows, pgx.RowToStructByPos[T])
		return err
	})
}

// Flush sends the queued statements and waits for their results.
func (tx *Tx) Flush(ctx context.Context) error {
	queued := tx.queued
	if queued.Len() == 0 {
		return nil
	}
	tx.queued = &pgx.Batch{}
	ctx, cancel := roundTripContext(ctx)
	defer cancel()
	return tx.conn.SendBatch(ctx, queued).Close()
}
