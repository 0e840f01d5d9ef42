package pgtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/jackc/pgx/v5"

	"sverka/internal/postgres"
	"sverka/internal/postgres/embedded"
	"sverka/sql"
)

// Citus is the folder of a PostgreSQL that has that extension. If it is set, every test's
// database is a coordinator with two workers.
var Citus = os.Getenv("SVERKA_TEST_CITUS")

// quickSettings suit many short-lived databases and connections.
var quickSettings = []string{
	"shared_buffers = 64MB",              // Each DROP DATABASE scans all buffers.
	"full_page_writes = off",             // Each CREATE and DROP DATABASE makes a checkpoint.
	"shared_preload_libraries = plpgsql", // Otherwise each connection loads it.
}

// CopyingRoles lets one database at a time copy the roles to the Citus workers. Two at once would fail, as roles are shared.
var CopyingRoles sync.Mutex

var citusSettings = []string{
	"shared_preload_libraries = citus", "citus.node_conninfo = 'sslmode=disable'", "citus.shard_count = 6",
	"citus.recover_2pc_interval = 1s", "citus.enable_statistics_collection = off", "citus.local_shared_pool_size = -1",
	"max_worker_processes = 64", "max_connections = 500", "wal_level = logical",
}

// Servers are one PostgreSQL, or a Citus coordinator and then its workers.
type Servers struct {
	dir string
	All []*embedded.Server
}

// StartServers starts the servers in a folder, or joins them if they run. Close them even after an error.
func StartServers(dir string) (*Servers, error) {
	s := &Servers{dir: dir}
	count := 1
	if Citus != "" {
		count = 3
	}
	for range count {
		if err := s.AddServer(); err != nil {
			return s, err
		}
	}
	return s, nil
}

// AddServer starts one more server, with the same password as the first.
func (s *Servers) AddServer() error {
	opts := embedded.Options{Dir: filepath.Join(s.dir, strconv.Itoa(len(s.All))), Binaries: Citus, Throwaway: true, Log: slog.Default()}
	opts.Settings = quickSettings
	if Citus != "" {
		opts.Settings = slices.Concat(quickSettings, citusSettings)
	}
	if len(s.All) > 0 {
		opts.Password, _ = s.address(0).User.Password()
	}
	server, err := embedded.Open(context.Background(), opts)
	if err != nil {
		return err
	}
	s.All = append(s.All, server)
	last := len(s.All) - 1
	password, _ := s.address(last).User.Password()
	// The lock is for the tests of other packages, which may join the server at the same moment.
	return s.exec(last, "postgres", "SELECT pg_advisory_xact_lock(1); ALTER ROLE sverka PASSWORD '"+quickVerifier(password)+"'")
}

// Close stops the servers, unless other processes still use them.
func (s *Servers) Close() (err error) {
	for _, server := range s.All {
		err = errors.Join(err, server.Close())
	}
	return err
}

func (s *Servers) address(server int) *url.URL {
	address, _ := url.Parse(s.All[server].URL)
	return address
}

// URL returns the address of a database on one of the servers.
func (s *Servers) URL(server int, database string) string {
	address := s.address(server)
	address.Path = database
	return address.String()
}

func (s *Servers) exec(server int, database, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.URL(server, database))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

func (s *Servers) everywhere(statement string) (err error) {
	for i := range s.All {
		err = errors.Join(err, s.exec(i, "postgres", statement))
	}
	return err
}

// create makes an empty database, which on Citus spans the servers.
func (s *Servers) create(database string) error {
	if err := s.everywhere("CREATE DATABASE " + database + " TEMPLATE template0"); err != nil {
		return err
	}
	if Citus == "" {
		return nil
	}
	CopyingRoles.Lock()
	defer CopyingRoles.Unlock()
	for i := range s.All {
		if err := s.join(i, database); err != nil {
			return err
		}
	}
	return nil
}

func (s *Servers) join(server int, database string) error {
	password, _ := s.address(0).User.Password()
	err := s.exec(server, database, "CREATE EXTENSION citus; INSERT INTO pg_dist_authinfo VALUES (0, 'sverka', 'password="+password+"')")
	join := "SELECT citus_add_node('127.0.0.1', %s)"
	if server == 0 {
		join = "SELECT citus_set_coordinator_host('127.0.0.1', %s)"
	}
	return errors.Join(err, s.exec(0, database, fmt.Sprintf(join, s.address(server).Port())))
}

// AddWorker starts one more Citus worker, which holds no shards yet.
func (s *Servers) AddWorker(database string) error {
	if err := s.AddServer(); err != nil {
		return err
	}
	last := len(s.All) - 1
	return errors.Join(s.exec(last, "postgres", "CREATE DATABASE "+database), s.join(last, database))
}

// Install makes a database with the schema in it.
func (s *Servers) Install(database string) error {
	ctx := context.Background()
	if err := s.create(database); err != nil {
		return err
	}
	pool, err := postgres.Connect(ctx, s.URL(0, database), 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	migrate := sql.Migrate
	if Citus != "" {
		migrate = sql.Distribute
	}
	_, err = migrate(ctx, pool)
	return err
}
