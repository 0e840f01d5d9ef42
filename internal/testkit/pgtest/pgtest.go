// Package pgtest gives each test a real database of its own, cloned from a
// template on one embedded server that all packages' tests share.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.uber.org/goleak"

	"sverka/internal/postgres"
	"sverka/internal/postgres/embedded"
)

// TB is the part of testing.T that a property test has too.
type TB interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Fatalf(format string, args ...any)
}

var (
	servers  *Servers
	bouncer  *pooler
	template string
	start    = sync.OnceValue(startServer)
)

// Main runs a package's tests, and fails them if they leak a goroutine.
func Main(m *testing.M) { goleak.VerifyTestMain(Suite{m}) }

// Suite runs a package's tests, and then drops their template and closes the server.
type Suite struct{ *testing.M }

// Run runs the tests, and returns the exit code.
func (s Suite) Run() int {
	// Many tests mostly wait, so two at a time would leave two cores idle. The command line still overrides this.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0))))
	code := s.M.Run()
	if bouncer != nil {
		bouncer.stop()
	}
	if servers != nil {
		_ = servers.everywhere("DROP DATABASE IF EXISTS " + template + " WITH (FORCE)")
		if err := servers.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	return code
}

func startServer() (err error) {
	dir := filepath.Join(os.TempDir(), fmt.Sprint("sverka-test-servers-", os.Getuid()))
	if Citus != "" {
		dir += "-citus"
	}
	servers, err = StartServers(dir)
	if err != nil {
		return err
	}
	if Pooled {
		bouncer, err = startPooler(servers.address(0))
		if err != nil {
			return err
		}
	}
	template = newName()
	if err := servers.Install(template); err != nil {
		return err
	}
	// A database cannot be copied while anyone is connected to it, and Citus connects to each by itself.
	return errors.Join(
		servers.everywhere("ALTER DATABASE "+template+" ALLOW_CONNECTIONS false"),
		servers.everywhere("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"+template+"'"))
}

// URL returns the address of a new database with the schema in it.
func URL(t TB) string {
	t.Helper()
	return create(t, func(name string) error {
		return servers.everywhere("CREATE DATABASE " + name + " TEMPLATE " + template + " STRATEGY FILE_COPY")
	})
}

// EmptyURL returns the address of a new database with nothing of sverka's in it.
func EmptyURL(t TB) string {
	t.Helper()
	return create(t, func(name string) error { return servers.create(name) })
}

// EncodedURL returns the address of a new, empty database in the given server encoding.
func EncodedURL(t TB, encoding string) string {
	t.Helper()
	return create(t, func(name string) error {
		return servers.everywhere("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING " + encoding)
	})
}

// AlterDatabase changes the database at an address, and ends its sessions so that all get the change.
func AlterDatabase(t TB, address string, changes ...string) {
	t.Helper()
	config, err := pgx.ParseConfig(address)
	Must(t, err)
	for _, change := range changes {
		Must(t, servers.exec(0, "postgres", "ALTER DATABASE "+config.Database+" "+change))
	}
	const endSessions = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '%s'"
	Must(t, servers.exec(0, "postgres", fmt.Sprintf(endSessions, config.Database)))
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

func create(t TB, build func(name string) error) string {
	t.Helper()
	Must(t, start())
	name := newName()
	Must(t, build(name))
	t.Cleanup(func() {
		// The drop is tried again, because it fails if Citus is just starting its own process in the database.
		Await(t, "the database is dropped", func() bool {
			return servers.everywhere("DROP DATABASE IF EXISTS "+name+" WITH (FORCE)") == nil
		})
	})
	if Pooled {
		return strings.Replace(servers.URL(0, name), servers.address(0).Host, bouncer.host, 1)
	}
	return servers.URL(0, name)
}

// Embedded makes an embedded database in a folder, with fsync off, and returns its running server. A command
// that is given the folder is then spared the slow creation, and while the server is open, its start and stop too.
func Embedded(t TB, dir string) *embedded.Server {
	t.Helper()
	server, err := embedded.Open(t.Context(), embedded.Options{Dir: dir, Throwaway: true, Log: slog.Default()})
	Must(t, err)
	t.Cleanup(func() { Must(t, server.Close()) })
	return server
}

// AddRole makes a role whose password is its name.
func AddRole(t TB, pool *pgxpool.Pool, name string) {
	t.Helper()
	Exec(t, pool, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%[1]s'", name))
	if Citus != "" {
		Exec(t, pool, "INSERT INTO pg_dist_authinfo VALUES (0, $1::text, 'password=' || $1)", name)
	}
}

func newName() string { return "test_" + strings.ToLower(rand.Text()) }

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
