// Package embedded runs a real PostgreSQL of sverka's own in a folder. Processes
// that use the folder at the same time share one server. Any of them restarts it
// if it dies, and the last to leave stops it.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const pollInterval = 20 * time.Millisecond

// Options say where and how the server runs.
type Options struct {
	Dir string
	// Binaries is the folder of initdb, pg_ctl and postgres. Empty finds them, or downloads them.
	Binaries string
	// Throwaway turns fsync off. That is faster, but a crash of the machine may destroy the data.
	Throwaway bool
	// Password is for a new database. The default is a random one.
	Password string
	// Settings are more lines for a new database's postgresql.conf.
	Settings []string
	Log      *slog.Logger
}

// Server is one process's handle of the shared server.
type Server struct {
	// URL connects to the database as its owner. A restart changes the port, which Dial follows.
	URL string

	opts     Options
	bin      string
	password string
	// data identifies the data folder that was opened, whatever is at its path later.
	data fs.FileInfo
	// users is locked in the folder, and dataUsers in the data, which a link may share with another folder.
	users, dataUsers *flock.Flock

	mu sync.Mutex
	// known is the latest server process that was proved to be this folder's.
	known  postmaster
	closed bool
}

// Open creates the database if there is none, and starts its server unless it runs.
func Open(ctx context.Context, opts Options) (*Server, error) {
	s := &Server{opts: opts}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("start the embedded database in %s: %w", opts.Dir, err), s.Close())
	}
	s.URL = s.url(s.known)
	return s, nil
}

func (s *Server) open(ctx context.Context) (err error) {
	if s.opts.Dir, err = makeFolder(s.opts.Dir); err != nil {
		return err
	}
	lock, err := s.lockStartStop(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()

	major, err := s.dataVersion()
	if err != nil {
		return err
	}
	if s.bin, err = findBinaries(ctx, s.opts, major); err != nil {
		return err
	}
	if major == "" {
		if err := s.create(); err != nil {
			return err
		}
	}
	if s.password, err = s.readPassword(); err != nil {
		return err
	}
	if err := s.register(ctx); err != nil {
		return err
	}
	return s.ensureRunning(ctx)
}

func (s *Server) lockStartStop(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(s.path(startStopLock))
	_, err := lock.TryLockContext(ctx, pollInterval)
	return lock, err
}

// register counts this process among the server's users. The caller holds startStopLock.
func (s *Server) register(ctx context.Context) (err error) {
	s.users = flock.New(s.path(usersLock))
	s.dataUsers = flock.New(s.path(homeDir, dataDir, versionFile))
	first, err := s.users.TryLock()
	if err != nil {
		return err
	}
	if first {
		err := s.requireUnusedData(ctx)
		if err := errors.Join(err, s.users.Unlock(), s.dataUsers.Unlock()); err != nil {
			return err
		}
	}
	if s.data, err = os.Stat(s.path(homeDir, dataDir)); err != nil {
		return err
	}
	return errors.Join(s.users.RLock(), s.dataUsers.RLock())
}

// requireUnusedData locks dataUsers, and fails if another process holds it.
func (s *Server) requireUnusedData(ctx context.Context) error {
	// It waits a little, because the system frees the two locks of a killed process a moment apart.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err := s.dataUsers.TryLockContext(ctx, pollInterval)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("its data is in use through another folder, with which it shares a link: " +
			"set database.dir to that folder")
	}
	return err
}

// Dial connects to the server wherever it listens now, and restarts it first if it has died.
// It is a pgconn.DialFunc that ignores the address.
func (s *Server) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, net.ErrClosed
	}
	if conn, err := s.known.dial(ctx); err == nil {
		return conn, nil
	}
	if err := s.restart(ctx); err != nil {
		return nil, fmt.Errorf("restart the embedded database in %s: %w", s.opts.Dir, err)
	}
	return s.known.dial(ctx)
}

func (s *Server) restart(ctx context.Context) error {
	if !s.dataUnmoved() {
		return errors.New("the folder was moved or removed")
	}
	lock, err := s.lockStartStop(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	s.opts.Log.Warn("the embedded database has stopped; starting it again", "dir", s.opts.Dir)
	return s.ensureRunning(ctx) // Another process may have been first.
}

// dataUnmoved reports whether the path still leads to the data that was opened.
func (s *Server) dataUnmoved() bool {
	now, err := os.Stat(s.path(homeDir, dataDir))
	return err == nil && os.SameFile(now, s.data)
}

// Close leaves the server, and stops it if nobody else uses it.
func (s *Server) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.data == nil {
		return nil
	}
	s.closed = true
	defer s.users.Close()
	defer s.dataUsers.Close()
	// The server of a removed folder ends itself, and the next user of a moved one stops it.
	if s.known == (postmaster{}) || !s.dataUnmoved() {
		return nil
	}
	return s.stopIfLast(context.Background())
}

func (s *Server) stopIfLast(ctx context.Context) error {
	lock, err := s.lockStartStop(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()

	if err := errors.Join(s.dataUsers.Unlock(), s.users.Unlock()); err != nil {
		return err
	}
	if last, err := s.users.TryLock(); err != nil || !last {
		return err
	}
	defer s.users.Close() // This must happen before startStopLock is released.
	if running, err := s.findRunning(ctx); err != nil || !running {
		return err
	}
	return s.run("pg_ctl", "stop", "-D", s.serverPath(dataDir), "-m", "fast", "-t", "600", "-s")
}

func (s *Server) url(p postmaster) string {
	return fmt.Sprintf("postgres://sverka:%s@%s/postgres?sslmode=disable", s.password, p.address())
}

func (s *Server) path(names ...string) string {
	return filepath.Join(s.opts.Dir, filepath.Join(names...))
}
