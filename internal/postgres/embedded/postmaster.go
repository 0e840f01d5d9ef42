package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"sverka/internal/wait"
)

const (
	// startTimeout is long, because recovery after a crash can be.
	startTimeout = 10 * time.Minute
	// probeTimeout keeps a program that does not answer from blocking sverka.
	probeTimeout = 10 * time.Second
	// A larger log is deleted before a start.
	maxLogBytes = 1 << 20
)

// postmaster is the server's main process, as its pidFile describes it.
type postmaster struct {
	pid             int
	startedAt, port string
}

func (s *Server) readPostmaster() postmaster {
	text, _ := os.ReadFile(s.path(homeDir, dataDir, pidFile))
	lines := strings.Split(string(text), "\n")
	if len(lines) < 4 {
		return postmaster{}
	}
	pid, _ := strconv.Atoi(strings.TrimSpace(lines[0]))
	return postmaster{pid: pid, startedAt: lines[2], port: strings.TrimSpace(lines[3])}
}

func (p postmaster) address() string { return "127.0.0.1:" + p.port }

// dial connects to the server if its process is alive. Another program may have taken the port of a dead one.
func (p postmaster) dial(ctx context.Context) (net.Conn, error) {
	if p.pid <= 0 || !alive(p.pid) {
		return nil, os.ErrProcessDone
	}
	return new(net.Dialer).DialContext(ctx, "tcp", p.address())
}

// ensureRunning finds the folder's server, or starts it. The caller holds startStopLock.
func (s *Server) ensureRunning(ctx context.Context) error {
	if running, err := s.findRunning(ctx); err != nil || running {
		return err
	}
	err := s.start()
	if err != nil {
		// Another process may have started the server and then been killed. That server may listen by now.
		if running, _ := s.findRunning(ctx); running {
			return nil
		}
	}
	return err
}

// findRunning reports whether the folder's server runs. A copy of a running folder has the pidFile
// of the original, so a server that is new to this process must prove that it is this folder's.
func (s *Server) findRunning(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		found := s.readPostmaster()
		conn, err := found.dial(ctx)
		if err != nil {
			return false, ctx.Err()
		}
		conn.Close()
		if found != s.known {
			err = s.verifyOwnServer(ctx, found)
		}
		if err == nil {
			s.known = found
			return true, nil
		}
		const cannotConnectNow = "57P03" // It is starting, recovering or stopping.
		refusal, ok := errors.AsType[*pgconn.PgError](err)
		if !ok || refusal.Code != cannotConnectNow {
			return false, err
		}
		if !wait.For(ctx, 10*pollInterval) {
			return false, err
		}
	}
}

// verifyOwnServer puts a new file into the folder's data, and asks the server whether it sees that file.
func (s *Server) verifyOwnServer(ctx context.Context, p postmaster) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.url(p))
	if err != nil {
		return fmt.Errorf("ask the server that %s names: %w", pidFile, err)
	}
	defer conn.Close(ctx)

	probe, err := os.CreateTemp(s.path(homeDir, dataDir), "pgsql_tmp.sverka-") // Backups skip names with this prefix.
	if err != nil {
		return err
	}
	defer os.Remove(probe.Name())
	probe.Close()

	var seen bool
	row := conn.QueryRow(ctx, "SELECT (pg_stat_file($1, true)).size IS NOT NULL", filepath.Base(probe.Name()))
	if err := row.Scan(&seen); err != nil {
		return err
	}
	if !seen {
		return fmt.Errorf("it is a copy of a database that is still running (process %d), "+
			"and a copy made while it runs may be damaged: "+
			"stop every sverka that uses the original, and copy it again", p.pid)
	}
	return nil
}

// start starts the server. It tries a few times: another program may take the free port first, and the
// processes of a killed server need a moment to end.
func (s *Server) start() (err error) {
	// PostgreSQL takes a zombie for a running server. In a container with no init, it stays one for ever.
	if zombie(s.readPostmaster().pid) {
		_ = os.Remove(s.path(homeDir, dataDir, pidFile))
	}
	logged := s.trimLog()
	for range 3 {
		var port int
		if port, err = freePort(); err != nil {
			return err
		}
		err = s.run("pg_ctl", "start", "-D", s.serverPath(dataDir), "-l", s.serverPath(logFile),
			"-o", "-p "+strconv.Itoa(port), "-t", fmt.Sprint(startTimeout.Seconds()), "-s")
		if err == nil {
			s.known = s.readPostmaster()
			return nil
		}
	}
	log, _ := os.ReadFile(s.path(homeDir, logFile))
	return fmt.Errorf("%w\n%s", err, log[min(logged, int64(len(log))):])
}

// trimLog deletes the log if it is large and begins as the server's does. It returns the size that is left.
func (s *Server) trimLog() int64 {
	path := s.path(homeDir, logFile)
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	if info.Size() <= maxLogBytes || !isServerLog(path) {
		return info.Size()
	}
	if err := os.Remove(path); err != nil {
		return info.Size()
	}
	return 0
}

func isServerLog(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 4096)
	_, _ = file.Read(head)
	return bytes.Contains(head, []byte("LOG:  ")) || bytes.Contains(head, []byte("FATAL:  "))
}

// zombie reports whether a process has ended and its parent has not collected it. It works only on Linux.
func zombie(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return bytes.Contains(status, []byte("\nState:\tZ"))
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
