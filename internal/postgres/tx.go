package postgres

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Queue tables go from empty to millions of rows faster than their statistics do.
// Each statement is written to have one good plan, an index scan, and these
// settings, turned off, hold the planner to it.
var planner = []string{"enable_seqscan", "enable_bitmapscan", "enable_sort", "jit"}

// prelude does that, reads the time, and spares the server planning each time. As one statement and not
// six, it takes much of the cost off a small transaction.
var prelude = "SELECT now() WHERE concat(set_config('plan_cache_mode', 'force_generic_plan', true), set_config('" +
	strings.Join(planner, "', 'off', true), set_config('") + "', 'off', true)) <> ''"

const (
	// Citus needs the parameters to find the shard, and the planner's settings on its workers.
	// With one connection to each worker, a transaction sees one moment of it.
	onCitus = `SELECT set_config('citus.propagate_set_commands', 'local', true), set_config('citus.multi_shard_modify_mode', 'sequential', true)`
	// A transaction that writes only on workers has no id here, by which to tell that it holds locks.
	takeID = "SELECT pg_current_xact_id()"

	writing = "BEGIN ISOLATION LEVEL READ COMMITTED"
	reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
)

// Tx is a transaction whose statements wait until Flush sends them together, so
// that hundreds of small ones cost one round trip.
type Tx struct {
	// Now is the database's time at the start, known from the first Flush on.
	Now time.Time

	conn   *pgxpool.Conn
	queued *pgx.Batch
}

// Transact runs do in a transaction, and sends what it left queued with the commit.
// An error may come from a commit that has in fact succeeded.
func Transact(ctx context.Context, pool *pgxpool.Pool, do func(*Tx) error) error {
	return transact(ctx, pool, writing, do)
}

// Snapshot is Transact for reads that must all see the same moment.
func Snapshot(ctx context.Context, pool *pgxpool.Pool, do func(*Tx) error) error {
	return transact(ctx, pool, reading, do)
}

// Send runs the statements that queue adds as one transaction, in one round trip.
func Send(ctx context.Context, pool *pgxpool.Pool, queue func(*Tx)) error {
	return Transact(ctx, pool, func(tx *Tx) error {
		queue(tx)
		return nil
	})
}

func transact(ctx context.Context, pool *pgxpool.Pool, begin string, do func(*Tx) error) error {
	waiting, cancel := untilStalled(ctx)
	conn, err := pool.Acquire(waiting)
	cancel()
	if err != nil {
		return err
	}
	defer conn.Release() // The pool drops a connection that is still in a transaction.

	// A program that uses sverka as a library brings a pool that Connect has not checked or set up.
	if err := checkEncoding(conn.Conn().PgConn()); err != nil {
		return err
	}
	tx := &Tx{conn: conn, queued: &pgx.Batch{}}
	tx.Queue(begin)
	if conn.Conn().PgConn().ParameterStatus("client_encoding") != "UTF8" {
		tx.Queue("SET LOCAL client_encoding = 'UTF8'")
	}
	if tx.Citus() {
		tx.Queue(onCitus)
		for _, setting := range planner {
			tx.Queue("SET LOCAL " + setting + " = off") // It passes on no other form.
		}
		if begin == writing {
			tx.Queue(takeID)
		}
		tx.Scan([]any{&tx.Now}, "SELECT now()")
	} else {
		tx.Scan([]any{&tx.Now}, prelude)
	}
	if err = do(tx); err == nil {
		tx.Queue("COMMIT")
		err = tx.Flush(ctx)
	}
	if err != nil && conn.Conn().PgConn().TxStatus() != 'I' {
		_ = within(ctx, pingTimeout, func(ctx context.Context) error { return conn.Conn().PgConn().Exec(ctx, "ROLLBACK").Close() })
	}
	return err
}

// Citus reports whether the database had that extension when the connection was made.
func (tx *Tx) Citus() bool { return tx.conn.Conn().PgConn().CustomData()[citusKey] == true }

// Queue adds a statement to the next Flush.
func (tx *Tx) Queue(query string, args ...any) *pgx.QueuedQuery {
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
	ctx, cancel := untilStalled(ctx)
	defer cancel()
	return tx.conn.SendBatch(ctx, queued).Close()
}

type stallKey struct{}

// WithStatementTimeout makes every round trip under ctx give up after limit. That is how a
// long-lived process gets rid of a connection that has gone silent.
func WithStatementTimeout(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, stallKey{}, limit)
}

func untilStalled(ctx context.Context) (context.Context, context.CancelFunc) {
	if limit, ok := ctx.Value(stallKey{}).(time.Duration); ok {
		return context.WithTimeout(ctx, limit)
	}
	return ctx, func() {}
}
