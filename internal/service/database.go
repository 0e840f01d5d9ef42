package service

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/postgres/embedded"
	"sverka/sql"
)

// OpenMode says whether a missing embedded database is created. A command such as `status` or
// `pause` must not create one: a user who forgot --config would see an empty, healthy system.
type OpenMode bool

// The modes.
const (
	MustExist       OpenMode = false
	CreateIfMissing OpenMode = true
)

// Database returns the pool, on a database whose schema is up to date.
func (s *Service) Database(ctx context.Context, mode OpenMode) (*pgxpool.Pool, error) {
	if err := s.connect(ctx, mode); err != nil {
		return nil, err
	}
	if !s.Settings.Database.Migrate {
		return s.pool, sql.Check(ctx, s.pool)
	}
	_, err := sql.Migrate(ctx, s.pool)
	return s.pool, err
}

// MigrateOptions say what Migrate does beside bringing the schema up to date.
type MigrateOptions struct {
	// Citus spreads the large tables over the cluster.
	Citus bool
	// AcceptHostBy, if set, is the operator who accepts that api.url names another host than before.
	AcceptHostBy string
}

// Migrate brings the schema up to date, whatever database.migrate says.
func (s *Service) Migrate(ctx context.Context, opts MigrateOptions) (sql.Migration, error) {
	host := control.HostOf(s.Settings.API.URL)
	if opts.AcceptHostBy != "" && host == "" {
		return sql.Migration{}, &config.Error{Key: "api.url", Problem: "must name the host to accept"}
	}
	if err := s.connect(ctx, CreateIfMissing); err != nil {
		return sql.Migration{}, err
	}
	migrate := sql.Migrate
	if opts.Citus {
		migrate = sql.Distribute
	}
	done, err := migrate(ctx, s.pool)
	if err != nil || opts.AcceptHostBy == "" {
		return done, err
	}
	if err := control.BindHost(ctx, s.pool, host, opts.AcceptHostBy); err != nil {
		return done, err
	}
	s.Note("The registry's host is now " + host + ".")
	return done, nil
}

// connect opens the pool, unless it is open.
func (s *Service) connect(ctx context.Context, mode OpenMode) error {
	if s.pool != nil {
		return nil
	}
	if url := s.Settings.Database.URL; url != "" {
		return s.openPool(ctx, string(url), postgres.Hooks{Password: &s.password})
	}
	dir := cmp.Or(s.Settings.Database.Dir, embedded.DefaultDir())
	using, missing := "terminal.database.embedded", "terminal.database.none"
	if s.Simulate {
		dir = filepath.Join(dir, "simulated")
		using, missing = "terminal.database.simulated", "terminal.database.none_simulated"
	}
	if mode == MustExist && !embedded.Exists(dir) {
		return &config.Error{Problem: s.Lang.Format(missing, dir)}
	}
	s.Note(s.Lang.Format(using, dir))
	return s.connectEmbedded(ctx, embedded.Options{Dir: dir})
}

// connectEmbedded starts or joins an embedded server, and opens the pool on it.
func (s *Service) connectEmbedded(ctx context.Context, opts embedded.Options) error {
	opts.Binaries, opts.Log = s.Settings.Database.Binaries, s.Log
	var server *embedded.Server
	err := s.external.add(func() (_ func(), err error) {
		server, err = embedded.Open(ctx, opts)
		return func() {
			if err := server.Close(); err != nil {
				s.Log.Error("could not stop the embedded database", "error", err)
			}
		}, err
	})
	if err != nil {
		return err
	}
	return s.openPool(ctx, server.URL, postgres.Hooks{Dial: server.Dial})
}

func (s *Service) openPool(ctx context.Context, url string, hooks postgres.Hooks) error {
	return s.inProcess.add(func() (_ func(), err error) {
		s.pool, err = postgres.ConnectWith(ctx, url, s.Settings.Database.PoolSize, hooks)
		return s.pool.Close, blameURL(err)
	})
}

// blameURL names the setting in an error that its value has caused.
func blameURL(err error) error {
	if errors.Is(err, postgres.ErrBadURL) {
		return &config.Error{Key: "database.url", Problem: "is " + err.Error()}
	}
	return err
}
