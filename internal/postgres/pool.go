// Package postgres is how sverka talks to PostgreSQL: the pool, pipelined
// transactions and notifications.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// Without these two, a connection that has gone silent holds its caller for ever.
	connectTimeout = 10 * time.Second
	pingTimeout    = 3 * time.Second
)

// ErrBadURL leaves out the parser's own words, which may repeat a password.
var ErrBadURL = errors.New("not a PostgreSQL URL such as postgres://user:password@host:5432/database")

// Connect opens a pool of at most size connections, and makes sure that it works.
func Connect(ctx context.Context, url string, size int) (*pgxpool.Pool, error) {
	return connect(ctx, url, size, "database.url", CheckVersion)
}

// ConnectToSource is Connect for a database that is only imported from, and may be of any version.
func ConnectToSource(ctx context.Context, url string) (*pgxpool.Pool, error) {
	return connect(ctx, url, 1, "--from", func(string) error { return nil })
}

func connect(ctx context.Context, url string, size int, setting string, checkVersion func(string) error) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, ErrBadURL
	}
	config.MaxConns = int32(size)
	config.PingTimeout = pingTimeout
	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	// The rescuer knows sverka's own backends by this name.
	conn.RuntimeParams["application_name"] = "sverka"

	if conn.ValidateConnect == nil && slices.ContainsFunc(conn.Fallbacks, func(f *pgconn.FallbackConfig) bool { return f.Host != conn.Host || f.Port != conn.Port }) {
		conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite // Of several hosts, the primary.
	}
	config.AfterConnect = noteCitus

	first, err := pgconn.ConnectConfig(ctx, &conn.Config)
	if err != nil {
		address := net.JoinHostPort(conn.Host, strconv.Itoa(int(conn.Port)))
		return nil, fmt.Errorf("cannot reach the database at %s (%w): check %s and that PostgreSQL is running",
			address, rootCause(err), setting)
	}
	defer hangUp(ctx, first)
	if err := checkVersion(first.ParameterStatus("server_version")); err != nil {
		return nil, err
	}
	if behind, err := pooled(ctx, first); err != nil {
		return nil, fmt.Errorf("try the database: %w", err)
	} else if behind && !strings.Contains(url, "default_query_exec_mode") {
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // A prepared statement would stay with the backend.
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// Reserve opens a small second pool like the given one, for work that must go on
// while every connection of the first waits for a lock.
func Reserve(ctx context.Context, pool *pgxpool.Pool) (*pgxpool.Pool, error) {
	config := pool.Config()
	config.MaxConns = 1
	return pgxpool.NewWithConfig(ctx, config)
}

// rootCause picks one line out of pgx's report on every address that it tried.
func rootCause(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New(refusal.Message)
	}
	if fault, ok := errors.AsType[*net.OpError](err); ok {
		return fault.Err
	}
	if connect, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return connect.Unwrap()
	}
	return err
}

// RefusedValue reports whether the server turned a statement down for the data in
// it, so that the same statement with other rows may pass.
func RefusedValue(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return false
	}
	switch refusal.Code[:2] {
	case "22", "23", "54", "P0": // data, constraint, limit, and a trigger's own
		return true
	}
	return false
}

// Unreachable reports whether the connection or the server was lost, so that the same
// may pass later.
func Unreachable(err error) bool {
	if _, connect := errors.AsType[*pgconn.ConnectError](err); connect {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code[:2] == "08" || refusal.Code[:2] == "57" // a connection, or an operator's intervention
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, pgconn.ErrConnClosed)
}
