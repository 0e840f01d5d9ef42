// Package postgres is how sverka talks to PostgreSQL: the pool, pipelined
// transactions and notifications.
package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Without these timeouts, a connection that has gone silent blocks its caller for ever.
const (
	connectTimeout = 10 * time.Second
	pingTimeout    = 3 * time.Second
)

// applicationName marks sverka's transactions in pg_stat_activity. A frozen transaction is ended
// only if it has this name.
const applicationName = "sverka"

// Connect opens a pool of at most size connections, and makes sure that it works.
func Connect(ctx context.Context, url string, size int) (*pgxpool.Pool, error) {
	return ConnectWith(ctx, url, size, Hooks{})
}

// Hooks let a pool follow a server whose port or password may change. Each may be nil.
type Hooks struct {
	// Dial makes every connection.
	Dial     pgconn.DialFunc
	Password *Password
}

// ConnectWith is Connect with hooks.
func ConnectWith(ctx context.Context, url string, size int, hooks Hooks) (*pgxpool.Pool, error) {
	config, err := newConfig(url, size)
	if err != nil {
		return nil, err
	}
	if hooks.Dial != nil {
		config.ConnConfig.DialFunc = hooks.Dial
	}
	if hooks.Password != nil {
		config.BeforeConnect = hooks.Password.set
	}
	if err := configure(ctx, config, "database.url", checkServer); err != nil {
		return nil, err
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// ConnectToSource is Connect for a database that is only imported from, and may be of any version and encoding.
func ConnectToSource(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := newConfig(url, 1)
	if err != nil {
		return nil, err
	}
	if err := configure(ctx, config, "--from", func(*pgconn.PgConn) error { return nil }); err != nil {
		return nil, err
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// Configure gives another program's config the set-up of Connect. It keeps the
// program's hooks, timeouts and application_name.
func Configure(ctx context.Context, config *pgxpool.Config) error {
	return configure(ctx, config, "the connection string", checkServer)
}

// newConfig returns the config of a pool that only sverka uses.
func newConfig(url string, size int) (*pgxpool.Config, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = int32(size)
	setParameter(config.ConnConfig, "application_name", applicationName)
	return config, nil
}

// configure completes config, and tries it with one connection, which must pass the check.
// Its errors tell the user to look at urlSetting.
func configure(ctx context.Context, config *pgxpool.Config, urlSetting string, check func(*pgconn.PgConn) error) error {
	conn := config.ConnConfig
	url := config.ConnString()
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	setTextFormats(conn)
	dropReadOnlyConnections(config)
	severalHosts := slices.ContainsFunc(conn.Fallbacks, func(f *pgconn.FallbackConfig) bool {
		return f.Host != conn.Host || f.Port != conn.Port
	})
	if severalHosts && conn.ValidateConnect == nil {
		conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}

	first, err := connectOutsidePool(ctx, config)
	if err != nil {
		return explainConnectError(err, &conn.Config, url, urlSetting)
	}
	defer closeConn(ctx, first)
	if err := check(first); err != nil {
		return err
	}
	pooled, err := behindPooler(ctx, first)
	if err != nil {
		return fmt.Errorf("try the database: %w", err)
	}
	modeChosen := conn.DefaultQueryExecMode != pgx.QueryExecModeCacheStatement ||
		strings.Contains(url, "default_query_exec_mode")
	if pooled && !modeChosen {
		// A prepared statement stays on one backend, and the pooler may pick another next time.
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return nil
}

// connectOutsidePool opens a connection as the pool would, but for the caller alone.
func connectOutsidePool(ctx context.Context, config *pgxpool.Config) (*pgconn.PgConn, error) {
	conn := config.ConnConfig.Copy()
	if config.BeforeConnect != nil { // A program may supply its password there.
		if err := config.BeforeConnect(ctx, conn); err != nil {
			return nil, err
		}
	}
	return pgconn.ConnectConfig(ctx, &conn.Config)
}

func closeConn(ctx context.Context, conn *pgconn.PgConn) {
	_ = withTimeout(context.WithoutCancel(ctx), pingTimeout, conn.Close)
}

// SingleConnection opens a second pool like the given one, with one connection. It is for work
// that must go on while every connection of the first pool waits for a lock.
func SingleConnection(ctx context.Context, pool *pgxpool.Pool) (*pgxpool.Pool, error) {
	config := pool.Config()
	config.MaxConns = 1
	config.MinConns = 0
	config.MinIdleConns = 0
	return pgxpool.NewWithConfig(ctx, config)
}
