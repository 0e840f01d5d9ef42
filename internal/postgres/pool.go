// Package postgres is how sverka talks to PostgreSQL: the pool, pipelined
// transactions and notifications.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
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

// Connect opens a pool of at most size connections, and makes sure that it works.
func Connect(ctx context.Context, url string, size int) (*pgxpool.Pool, error) {
	return ConnectThrough(ctx, nil, url, size)
}

// ConnectThrough is Connect for a server whose port may change. If dial is not nil, it makes every connection.
func ConnectThrough(ctx context.Context, dial pgconn.DialFunc, url string, size int) (*pgxpool.Pool, error) {
	config, err := configure(url, size)
	if err != nil {
		return nil, err
	}
	if dial != nil {
		config.ConnConfig.DialFunc = dial
	}
	return connect(ctx, config, "database.url", func(conn *pgconn.PgConn) error {
		return cmp.Or(CheckVersion(conn.ParameterStatus("server_version")), checkEncoding(conn))
	})
}

// ConnectToSource is Connect for a database that is only imported from, and may be of any version and encoding.
func ConnectToSource(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := configure(url, 1)
	if err != nil {
		return nil, err
	}
	return connect(ctx, config, "--from", func(*pgconn.PgConn) error { return nil })
}

func configure(url string, size int) (*pgxpool.Config, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = int32(size)
	config.PingTimeout = pingTimeout
	config.AfterConnect = noteConnection
	dropReadOnlyConnections(config)

	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	fixSessionSettings(conn.RuntimeParams)
	if conn.ValidateConnect == nil && slices.ContainsFunc(conn.Fallbacks, func(f *pgconn.FallbackConfig) bool { return f.Host != conn.Host || f.Port != conn.Port }) {
		conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite // Of several hosts, the primary.
	}
	return config, nil
}

// connect opens the pool if a first connection works and passes the check. Errors name the setting that holds the URL.
func connect(ctx context.Context, config *pgxpool.Config, setting string, check func(*pgconn.PgConn) error) (*pgxpool.Pool, error) {
	conn, url := config.ConnConfig, config.ConnString()
	first, err := pgconn.ConnectConfig(ctx, &conn.Config)
	if err != nil {
		return nil, explainConnectError(err, &conn.Config, url, setting)
	}
	defer hangUp(ctx, first)
	if err := check(first); err != nil {
		return nil, err
	}
	if behind, err := pooled(ctx, first); err != nil {
		return nil, fmt.Errorf("try the database: %w", err)
	} else if behind && !strings.Contains(url, "default_query_exec_mode") {
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // A prepared statement would stay with the backend.
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// SingleConnection opens a small second pool like the given one, for work that must go on
// while every connection of the first waits for a lock.
func SingleConnection(ctx context.Context, pool *pgxpool.Pool) (*pgxpool.Pool, error) {
	config := pool.Config()
	config.MaxConns = 1
	return pgxpool.NewWithConfig(ctx, config)
}

// IsDataError reports whether the server turned a statement down for the data in
// it, so that the same statement with other rows may pass.
func IsDataError(err error) bool {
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

// IsUnavailable reports whether the connection or the server was lost, or takes no writes
// for now, so that the same may pass later.
func IsUnavailable(err error) bool {
	if _, connect := errors.AsType[*pgconn.ConnectError](err); connect || IsReadOnly(err) {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code[:2] == "08" || refusal.Code[:2] == "57" // a connection, or an operator's intervention
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, pgconn.ErrConnClosed)
}
