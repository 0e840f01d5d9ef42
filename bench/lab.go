package main

import (
	"context"
	"fmt"
	"log/slog"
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

// lab is what the scenarios share: PostgreSQL, the simulator and the binary.
type lab struct {
	sizes
	ctx        context.Context
	binary     string
	server     *embedded.Server
	postmaster int
	admin      *pgxpool.Pool
	registry   *simulator.Simulator
	apiURL     string
	loaded     *site
	cleanups   []func()
}

func (l *lab) open() {
	l.dir = must(os.MkdirTemp(l.dir, "sverka-bench-"))
	l.later(func() { ok(os.RemoveAll(l.dir)) })

	l.binary = filepath.Join(l.dir, "sverka")
	build := exec.CommandContext(l.ctx, "go", "build", "-C", "..", "-o", l.binary, ".")
	build.Stderr = os.Stderr
	ok(build.Run())

	l.server = must(embedded.Open(l.ctx, embedded.Options{Dir: l.dir, Settings: []string{"shared_buffers = 2GB"}, Log: slog.Default()}))
	l.later(func() { ok(l.server.Close()) })
	l.admin = must(pgxpool.New(l.ctx, l.server.URL))
	l.later(l.admin.Close)
	admin := database{lab: l, pool: l.admin}
	pid, _, _ := strings.Cut(value[string](admin, "SELECT pg_read_file('postmaster.pid')"), "\n")
	l.postmaster = must(strconv.Atoi(pid))

	l.registry = simulator.New(simulator.Options{})
	l.apiURL = l.host(l.registry)
	fmt.Printf("%d cores, %s, PostgreSQL %s, %d codes\n", runtime.NumCPU(), runtime.Version(), value[string](admin, "SHOW server_version"), l.codes)
}

func (l *lab) host(registry *simulator.Simulator) (apiURL string) {
	server := httptest.NewServer(registry)
	l.later(server.Close)
	return server.URL + simulator.BasePath
}

func (l *lab) later(cleanup func()) { l.cleanups = append(l.cleanups, cleanup) }

func (l *lab) close() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
}

// database is one contestant's.
type database struct {
	*lab
	name, url string
	pool      *pgxpool.Pool
}

func (l *lab) database(name string) database {
	must(l.admin.Exec(l.ctx, "CREATE DATABASE "+name))
	address := must(url.Parse(l.server.URL))
	address.Path = name
	d := database{lab: l, name: name, url: address.String(), pool: must(pgxpool.New(l.ctx, address.String()))}
	l.later(d.pool.Close)
	return d
}

// drop spares the next contestant this one's vacuums.
func (d database) drop() {
	d.pool.Close()
	must(d.admin.Exec(d.ctx, "DROP DATABASE "+d.name+" WITH (FORCE)"))
}

func (d database) exec(statement string) { must(d.pool.Exec(d.ctx, statement)) }

func value[T any](d database, query string, args ...any) (v T) {
	ok(d.pool.QueryRow(d.ctx, query, args...).Scan(&v))
	return v
}

// changes returns how many codes' states on a day differ from the day before.
func (l *lab) changes(day int) (n int) {
	for i := range l.codes {
		code := simulator.Code(i)
		a, b := simulator.Truth(code, day-1), simulator.Truth(code, day)
		if a.Status != b.Status || a.StatusEx != b.StatusEx || a.OwnerINN != b.OwnerINN || a.Parent != b.Parent || a.Blocked != b.Blocked {
			n++
		}
	}
	return n
}

// verify compares a query's code, status, owner and parent with the registry's truth.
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
