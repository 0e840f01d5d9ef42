// Package pgtest gives each test a real database of its own, cloned from a
// template on one embedded server that all packages' tests share.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.uber.org/goleak"

	"sverka/internal/embedded"
	"sverka/internal/postgres"
	"sverka/sql"
)

// TB is the part of testing.T that a property test has too.
type TB interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Fatalf(format string, args ...any)
}

var (
	server   *embedded.Server
	template string
	start    = sync.OnceValue(startServer)
)

// Main runs a package's tests, and fails them if they leak a goroutine.
func Main(m *testing.M) { goleak.VerifyTestMain(Suite{m}) }

// Suite runs tests, and then leaves the server.
type Suite struct{ *testing.M }

// Run returns the exit code.
func (s Suite) Run() int {
	code := s.M.Run()
	if server != nil {
		_ = admin("DROP DATABASE IF EXISTS " + template)
		if err := server.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	return code
}

func startServer() (err error) {
	ctx := context.Background()
	dir := filepath.Join(os.TempDir(), fmt.Sprint("sverka-tests-", os.Getuid()))
	if server, err = embedded.Open(ctx, embedded.Options{Dir: dir, Throwaway: true, Log: slog.Default()}); err != nil {
		return err
	}
	template = newName()
	if err := admin("CREATE DATABASE " + template); err != nil {
		return err
	}
	pool, err := postgres.Connect(ctx, urlOf(template), 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	_, err = sql.Migrate(ctx, pool)
	return err
}

// URL returns the address of a new database with the schema in it.
func URL(t TB) string {
	t.Helper()
	Must(t, start())
	return create(t, template)
}

// EmptyURL returns the address of a new database with nothing in it.
func EmptyURL(t TB) string {
	t.Helper()
	Must(t, start())
	return create(t, "template0")
}

// New returns a pool on a new database with the schema in it.
func New(t TB) *pgxpool.Pool {
	t.Helper()
	return Connect(t, URL(t))
}

// Connect returns a pool that closes with the test.
func Connect(t TB, url string) *pgxpool.Pool {
	t.Helper()
	pool, err := postgres.Connect(t.Context(), url, 16)
	Must(t, err)
	t.Cleanup(pool.Close)
	return pool
}

func create(t TB, from string) string {
	t.Helper()
	name := newName()
	Must(t, admin("CREATE DATABASE "+name+" TEMPLATE "+from))
	t.Cleanup(func() { Must(t, admin("DROP DATABASE "+name+" WITH (FORCE)")) })
	return urlOf(name)
}

func newName() string { return "test_" + strings.ToLower(rand.Text()) }

func urlOf(database string) string {
	address, _ := url.Parse(server.URL)
	address.Path = database
	return address.String()
}

func admin(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// Must ends the test on an error.
func Must(t TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Exec runs a statement.
func Exec(t TB, pool *pgxpool.Pool, statement string, args ...any) {
	t.Helper()
	_, err := pool.Exec(t.Context(), statement, args...)
	Must(t, err)
}

// Value returns the one value that a query yields.
func Value[T any](t TB, pool *pgxpool.Pool, query string, args ...any) (value T) {
	t.Helper()
	Must(t, pool.QueryRow(t.Context(), query, args...).Scan(&value))
	return value
}

// Column returns a query's one column.
func Column[T any](t TB, pool *pgxpool.Pool, query string, args ...any) []T {
	t.Helper()
	rows, _ := pool.Query(t.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	Must(t, err)
	return values
}

// Await returns once the condition holds, and ends the test if it never does.
func Await(t TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.After(time.Minute)
	for !holds() {
		select {
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Equal ends the test unless got is want.
func Equal[T comparable](t TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
