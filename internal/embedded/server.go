// Package embedded runs a real PostgreSQL of sverka's own in a folder. Processes
// that use the folder at the same time share one server, and the last to leave
// stops it.
package embedded

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// What the folder holds.
const (
	doorLock     = "door.lock"  // held while a process comes or goes
	usersLock    = "users.lock" // shared by all who use the server; the system frees it if one is killed
	passwordFile = "password"
	homeDir      = "postgres" // belongs to the user that the server runs as
	dataDir      = "data"     // in homeDir
	logFile      = "log"      // in homeDir
)

// settings suit a database that is rewritten daily. Memory is only taken as it is used.
const settings = `
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
max_connections = 300
shared_buffers = 1GB
max_wal_size = 8GB
checkpoint_timeout = 15min
maintenance_work_mem = 256MB
log_checkpoints = off
log_min_error_statement = panic
`

// Options say where and how the server runs.
type Options struct {
	Dir string
	// Binaries is the folder of initdb, pg_ctl and postgres. Empty finds them, or downloads them.
	Binaries string
	// Throwaway gives up safety in a crash of the machine for speed.
	Throwaway bool
	// Password is a new database's, and random by default.
	Password string
	// Settings are more lines for a new database's postgresql.conf.
	Settings []string
	Log      *slog.Logger
}

// Server is one process's hold on the running server.
type Server struct {
	// URL connects to the database as its owner.
	URL string

	opts  Options
	bin   string
	users *flock.Flock
	leave func() error
}

// DefaultDir returns the per-user folder for data.
func DefaultDir() string {
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return filepath.Join(dir, "sverka")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "sverka")
}

// Exists reports whether a database was ever made in dir.
func Exists(dir string) bool { return dataVersion(dir) != "" }

// dataVersion returns the major version of PostgreSQL that made the data, if any.
func dataVersion(dir string) string {
	version, _ := os.ReadFile(filepath.Join(dir, homeDir, dataDir, "PG_VERSION"))
	return strings.TrimSpace(string(version))
}

// Open creates the database if there is none, and starts its server unless it runs.
func Open(ctx context.Context, opts Options) (*Server, error) {
	s := &Server{opts: opts, users: flock.New(filepath.Join(opts.Dir, usersLock))}
	s.leave = sync.OnceValue(s.stopIfLast)
	if err := s.enter(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("start the embedded database in %s: %w", opts.Dir, err), s.Close())
	}
	return s, nil
}

// Close leaves the server, and stops it if nobody else uses it.
func (s *Server) Close() error { return s.leave() }

func (s *Server) enter(ctx context.Context) error {
	if err := os.MkdirAll(s.opts.Dir, 0o711); err != nil {
		return err
	}
	door := flock.New(s.path(doorLock))
	if _, err := door.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer door.Close()

	var err error
	if s.bin, err = findBinaries(ctx, s.opts, dataVersion(s.opts.Dir)); err != nil {
		return err
	}
	if err := s.users.RLock(); err != nil {
		return err
	}
	if !Exists(s.opts.Dir) {
		if err := s.create(); err != nil {
			return err
		}
	}
	if !s.running() {
		if err := s.start(); err != nil {
			return err
		}
	}
	password, err := os.ReadFile(s.path(passwordFile))
	s.URL = fmt.Sprintf("postgres://sverka:%s@127.0.0.1:%s/postgres?sslmode=disable", password, s.port())
	return err
}

// create makes the data under another name first, so that a kill leaves nothing half made.
func (s *Server) create() error {
	const draft = dataDir + ".new"
	password := []byte(cmp.Or(s.opts.Password, rand.Text()))
	err := errors.Join(
		os.RemoveAll(s.path(homeDir)),
		os.Mkdir(s.path(homeDir), 0o700),
		os.WriteFile(s.path(passwordFile), password, 0o600),
		os.WriteFile(s.path(homeDir, passwordFile), password, 0o600),
		HandOver(s.path(homeDir), s.path(homeDir, passwordFile)),
	)
	if err != nil {
		return err
	}
	args := []string{"-D", s.inside(draft), "--pwfile", s.inside(passwordFile), "-U", "sverka", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale"}
	extra := settings + strings.Join(s.opts.Settings, "\n") + "\n"
	if s.opts.Throwaway {
		args = append(args, "--no-sync")
		extra += "fsync = off\n"
	}
	if err := s.run("initdb", args...); err != nil {
		return err
	}
	conf := s.path(homeDir, draft, "postgresql.conf")
	defaults, err := os.ReadFile(conf)
	if err != nil {
		return err
	}
	if err := os.WriteFile(conf, append(defaults, extra...), 0o600); err != nil {
		return err
	}
	return os.Rename(s.path(homeDir, draft), s.path(homeDir, dataDir))
}

// start tries a few times, since another program may take the free port first.
func (s *Server) start() (err error) {
	for range 3 {
		var port int
		if port, err = freePort(); err != nil {
			return err
		}
		_ = os.Remove(s.path(homeDir, logFile))
		// Recovery after a crash can take long.
		err = s.run("pg_ctl", "start", "-D", s.inside(dataDir), "-l", s.inside(logFile), "-o", "-p "+strconv.Itoa(port), "-t", "600", "-s")
		if err == nil {
			return nil
		}
	}
	log, _ := os.ReadFile(s.path(homeDir, logFile))
	return fmt.Errorf("%w\n%s", err, log)
}

func (s *Server) stopIfLast() error {
	if !s.users.RLocked() {
		return nil
	}
	defer s.users.Close()
	door := flock.New(s.path(doorLock))
	if err := door.Lock(); errors.Is(err, fs.ErrNotExist) {
		return nil // The folder is gone, and the server ends itself when it notices.
	} else if err != nil {
		return err
	}
	defer door.Close()

	if err := s.users.Unlock(); err != nil {
		return err
	}
	if last, err := s.users.TryLock(); err != nil || !last {
		return err
	}
	defer s.users.Close() // Before the door opens.
	if !s.running() {
		return nil
	}
	return s.run("pg_ctl", "stop", "-D", s.inside(dataDir), "-m", "fast", "-t", "600", "-s")
}

// running also tries the port: after a reboot, the recorded process id may be another program's.
func (s *Server) running() bool {
	if s.run("pg_ctl", "status", "-D", s.inside(dataDir)) != nil {
		return false
	}
	conn, err := new(net.Dialer).Dial("tcp", "127.0.0.1:"+s.port())
	return err == nil && conn.Close() == nil
}

// port reads the fourth line of the server's lock file.
func (s *Server) port() string {
	text, _ := os.ReadFile(s.path(homeDir, dataDir, "postmaster.pid"))
	if lines := strings.Split(string(text), "\n"); len(lines) > 3 {
		return strings.TrimSpace(lines[3])
	}
	return ""
}

func (s *Server) path(names ...string) string {
	return filepath.Join(s.opts.Dir, filepath.Join(names...))
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
