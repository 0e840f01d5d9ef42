package sql_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/testkit/pgtest"
	"sverka/sql"
)

func parseConfig(t *testing.T, url string) *pgxpool.Config {
	t.Helper()
	config, err := pgxpool.ParseConfig(url)
	pgtest.Must(t, err)
	return config
}

func openConfigured(t *testing.T, config *pgxpool.Config) *pgxpool.Pool {
	t.Helper()
	pgtest.Must(t, sql.Configure(t.Context(), config))
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	pgtest.Must(t, err)
	t.Cleanup(pool.Close)
	return pool
}

func TestConfigureKeepsTheProgramsSettingsAndHooks(t *testing.T) {
	t.Parallel()
	config := parseConfig(t, pgtest.EmptyURL(t)+"&application_name=shop&pool_max_conns=3&client_encoding=KOI8R")
	var connected, acquired, sawError atomic.Bool
	password := config.ConnConfig.Password
	config.ConnConfig.Password = ""
	config.BeforeConnect = func(_ context.Context, conn *pgx.ConnConfig) error { conn.Password = password; return nil }
	config.AfterConnect = func(context.Context, *pgx.Conn) error { connected.Store(true); return nil }
	config.PrepareConn = func(context.Context, *pgx.Conn) (bool, error) { acquired.Store(true); return true, nil }
	config.ConnConfig.OnPgError = func(*pgconn.PgConn, *pgconn.PgError) bool { sawError.Store(true); return true }

	pool := openConfigured(t, config)
	_, _ = pool.Exec(t.Context(), "SELECT 1/0")
	pgtest.Equal(t, "hooks that ran", [3]bool{connected.Load(), acquired.Load(), sawError.Load()}, [3]bool{true, true, true})
	pgtest.Equal(t, "size", pool.Config().MaxConns, 3)
	pgtest.Equal(t, "encoding", pgtest.Value[string](t, pool, "SHOW client_encoding"), "UTF8")
	pgtest.Equal(t, "prepares statements", config.ConnConfig.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement, !pgtest.Pooled)

	// Frozen transactions are ended by this name, so only sverka's own may have it.
	var name string
	pgtest.Must(t, postgres.SendOnAnySchema(t.Context(), pool, func(tx *postgres.Tx) { tx.Scan([]any{&name}, "SHOW application_name") }))
	pgtest.Equal(t, "the name in sverka's transaction", name, "sverka")
	pgtest.Equal(t, "the name afterwards", pgtest.Value[string](t, pool, "SHOW application_name"), "shop")
}

func TestConfigureKeepsTheOlderAcquireHook(t *testing.T) {
	t.Parallel()
	config := parseConfig(t, pgtest.EmptyURL(t))
	var acquired atomic.Bool
	config.BeforeAcquire = func(context.Context, *pgx.Conn) bool { acquired.Store(true); return true } //nolint:staticcheck // programs still set it
	pgtest.Exec(t, openConfigured(t, config), "SELECT 1")
	pgtest.Equal(t, "the hook ran", acquired.Load(), true)
}

func TestConfigureRefusesAnotherEncoding(t *testing.T) {
	t.Parallel()
	if err := sql.Configure(t.Context(), parseConfig(t, pgtest.EncodedURL(t, "WIN1251"))); !errors.Is(err, postgres.ErrEncoding) {
		t.Errorf("got %v", err)
	}
}
