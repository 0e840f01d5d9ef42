package main

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres/embedded"
	"sverka/internal/simulator"
)

// env is what the scenarios share: PostgreSQL, the simulator and the binary.
type env struct {
	options
	ctx        context.Context
	binary     string
	server     *embedded.Server
	postmaster int
	admin      *pgxpool.Pool
	registry   *simulator.Simulator
	apiURL     string
	installed  *installation
	cleanups   []func()
}

func (e *env) open() {
	e.dir = must(os.MkdirTemp(e.dir, "sverka-bench-"))
	e.onClose(func() { mustSucceed(os.RemoveAll(e.dir)) })

	e.binary = filepath.Join(e.dir, "sverka")
	build := exec.CommandContext(e.ctx, "go", "build", "-C", "..", "-o", e.binary, ".")
	build.Stderr = os.Stderr
	mustSucceed(build.Run())

	e.server = must(embedded.Open(e.ctx, embedded.Options{Dir: e.dir, Settings: []string{"shared_buffers = 2GB"}, Log: slog.Default()}))
	e.onClose(func() { mustSucceed(e.server.Close()) })
	e.admin = must(pgxpool.New(e.ctx, e.server.URL))
	e.onClose(e.admin.Close)
	admin := database{env: e, pool: e.admin}
	pid, _, _ := strings.Cut(queryValue[string](admin, "SELECT pg_read_file('postmaster.pid')"), "\n")
	e.postmaster = must(strconv.Atoi(pid))

	e.registry = simulator.New(simulator.Options{})
	e.apiURL = e.startRegistry(e.registry)
	fmt.Printf("%d cores, %s, PostgreSQL %s, %d codes\n", runtime.NumCPU(), runtime.Version(),
		queryValue[string](admin, "SHOW server_version"), e.codes)
}

func (e *env) startRegistry(registry *simulator.Simulator) (apiURL string) {
	server := httptest.NewServer(registry)
	e.onClose(server.Close)
	return server.URL + simulator.BasePath
}

func (e *env) onClose(cleanup func()) { e.cleanups = append(e.cleanups, cleanup) }

func (e *env) close() {
	for _, cleanup := range slices.Backward(e.cleanups) {
		cleanup()
	}
}

// database is the database of one measured program.
type database struct {
	*env
	name, url string
	program   string   // the sverka binary that works on it
	settings  []string // of every command on it
	pool      *pgxpool.Pool
}

func (e *env) database(name string) database { return e.databaseFrom(name, "") }

// databaseFrom takes options of CREATE DATABASE.
func (e *env) databaseFrom(name, options string) database {
	must(e.admin.Exec(e.ctx, "CREATE DATABASE "+name+" "+options))
	address := must(url.Parse(e.server.URL))
	address.Path = name
	d := database{env: e, name: name, program: e.binary, url: address.String(), pool: must(pgxpool.New(e.ctx, address.String()))}
	e.onClose(d.pool.Close)
	return d
}

// drop deletes the database, so that its vacuums do not slow down the next measurement.
func (d database) drop() {
	d.pool.Close()
	must(d.admin.Exec(d.ctx, "DROP DATABASE "+d.name+" WITH (FORCE)"))
}

func (d database) exec(statement string) { must(d.pool.Exec(d.ctx, statement)) }

func queryValue[T any](d database, query string, args ...any) (v T) {
	mustSucceed(d.pool.QueryRow(d.ctx, query, args...).Scan(&v))
	return v
}

// nthCode returns one of the benchmark's codes. It takes only every seventh of the simulator's,
// so that half a million of them have all its 1500 products, in lots of about 30.
func nthCode(n int) string { return simulator.Code(7 * n) }

// list returns the name of a file with the codes, in a random order. The first call writes it.
func (e *env) list() string {
	name := filepath.Join(e.dir, "codes.txt")
	if _, err := os.Stat(name); err != nil {
		var lines bytes.Buffer
		for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(e.codes) {
			fmt.Fprintln(&lines, nthCode(n))
		}
		mustSucceed(os.WriteFile(name, lines.Bytes(), 0o600))
	}
	return name
}

// changes returns how many codes change in the simulator on the given day.
func (e *env) changes(day int) (n int) {
	for i := range e.codes {
		code := nthCode(i)
		if simulator.Truth(code, day-1).Differs(simulator.Truth(code, day)) {
			n++
		}
	}
	return n
}

// verify compares the code, status, owner and parent that the query returns with the simulator's.
func (d database) verify(day int, query string) {
	var (
		code string
		got  [3]string
	)
	tag := must(pgx.ForEachRow(must(d.pool.Query(d.ctx, query)), []any{&code, &got[0], &got[1], &got[2]}, func() error {
		truth := simulator.Truth(code, day)
		expect(code, got, [3]string{truth.Status, truth.OwnerINN, truth.Parent})
		return nil
	}))
	expect("current versions", int(tag.RowsAffected()), d.codes)
}
