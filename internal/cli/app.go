package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/config"
	"sverka/internal/postgres"
	"sverka/internal/postgres/embedded"
	"sverka/sql"
)

// app is what every command has: the streams, the settings, and what it has opened.
type app struct {
	stdin, stdout *stream
	stderr        *console
	signalled     <-chan struct{} // closed by the first signal

	args           []string
	configFile     string
	simulate, json bool

	started  bool
	settings config.Config
	log      *slog.Logger
	metrics  *prometheus.Registry
	sample   []byte // for the web page, of a simulator that runs here

	opened cleanups
	// leftovers would outlive the process, so even a second signal waits for them.
	leftovers cleanups
}

// cleanups run once, the latest first.
type cleanups struct {
	mu   sync.Mutex
	list []func()
}

func (c *cleanups) add(cleanup func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list = append(c.list, cleanup)
}

func (c *cleanups) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cleanup := range slices.Backward(c.list) {
		cleanup()
	}
	c.list = nil
}

func (a *app) close() {
	a.opened.clear()
	a.leftovers.clear()
}

func (a *app) use(settings config.Config) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(settings.Log.Level))
	var handler slog.Handler = slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: level})
	if settings.Log.Format == "json" {
		handler = slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: level})
	}
	a.settings, a.log = settings, slog.New(handler)
	a.stderr.hide(settings.Redactor().With(secretArguments(a.args)...))
}

// access says whether a command may make the embedded database. One that only looks
// or steers must not: whoever forgot --config would see an empty, healthy system.
type access bool

const (
	existing access = false
	creating access = true
)

// database returns a pool on a database whose schema is up to date.
func (a *app) database(ctx context.Context, may access) (*pgxpool.Pool, error) {
	pool, err := a.connect(ctx, may)
	if err != nil {
		return nil, err
	}
	if a.settings.Database.Migrate {
		_, err = sql.Migrate(ctx, pool)
	} else {
		err = sql.Check(ctx, pool)
	}
	return pool, err
}

func (a *app) connect(ctx context.Context, may access) (*pgxpool.Pool, error) {
	url := string(a.settings.Database.URL)
	if url == "" || a.simulate {
		return a.fallBack(ctx, may)
	}
	return a.connectTo(ctx, nil, url)
}

func (a *app) connectTo(ctx context.Context, dial pgconn.DialFunc, url string) (*pgxpool.Pool, error) {
	pool, err := postgres.ConnectThrough(ctx, dial, url, a.settings.Database.PoolSize)
	if errors.Is(err, postgres.ErrBadURL) {
		return nil, &config.Error{Key: "database.url", Problem: "is " + err.Error()}
	} else if err != nil {
		return nil, err
	}
	a.opened.add(pool.Close)
	return pool, nil
}

// fallBack connects to the embedded database of the settings.
func (a *app) fallBack(ctx context.Context, may access) (*pgxpool.Pool, error) {
	dir := a.settings.Database.Dir
	if dir == "" {
		dir = embedded.DefaultDir()
	}
	why, fix := "database.url is not set", "name your settings with --config, or start with `sverka add FILE`"
	if a.simulate {
		dir = filepath.Join(dir, "simulated")
		why, fix = "simulating", "start with `sverka --simulate add FILE`"
	}
	if may == existing && !embedded.Exists(dir) {
		return nil, &config.Error{Problem: fmt.Sprintf("%s, and there is no embedded database in %s: %s", why, dir, fix)}
	}
	a.note("%s: using the embedded database in %s", why, dir)
	return a.embed(ctx, embedded.Options{Dir: dir})
}

// embed returns a pool on an embedded database. The pool restarts the server if it dies.
func (a *app) embed(ctx context.Context, opts embedded.Options) (*pgxpool.Pool, error) {
	server, err := a.openEmbedded(ctx, opts)
	if err != nil {
		return nil, err
	}
	return a.connectTo(ctx, server.Dial, server.URL)
}

// openEmbedded starts or joins the server, and leaves it when the process ends.
func (a *app) openEmbedded(ctx context.Context, opts embedded.Options) (*embedded.Server, error) {
	opts.Binaries, opts.Log = a.settings.Database.Binaries, a.log
	// Held meanwhile, so that a second signal cannot slip between the start and its cleanup.
	a.leftovers.mu.Lock()
	defer a.leftovers.mu.Unlock()
	server, err := embedded.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	a.leftovers.list = append(a.leftovers.list, func() {
		if err := server.Close(); err != nil {
			a.log.Error("could not stop the embedded database", "error", err)
		}
	})
	return server, nil
}
