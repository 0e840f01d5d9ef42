//go:build linux

package cli_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func content(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	pgtest.Must(t, err)
	return string(text)
}

func mode(t *testing.T, name string) os.FileMode {
	t.Helper()
	info, err := os.Lstat(name)
	pgtest.Must(t, err)
	return info.Mode()
}

func fifo(t *testing.T) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "fifo")
	pgtest.Must(t, syscall.Mkfifo(name, 0o600))
	return name
}

func openFile(t *testing.T, name string, flag int) *os.File {
	t.Helper()
	f, err := os.OpenFile(name, flag, 0)
	pgtest.Must(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func TestOutputKeepsModesLinksAndPipes(t *testing.T) {
	s := newSite(t)
	s.add(1) // The rows of an export come in no fixed order.
	whole := s.sverka(0, "export").stdout

	private := file(t, "private.csv", "old")
	dir := filepath.Dir(private)
	for _, target := range []string{"private.csv", "new.csv"} {
		link := filepath.Join(dir, "to-"+target)
		pgtest.Must(t, os.Symlink(target, link))
		s.sverka(0, "export", "-o", link)
		pgtest.Equal(t, target, content(t, filepath.Join(dir, target)), whole)
		pgtest.Equal(t, "the link", mode(t, link).Type(), os.ModeSymlink)
	}
	pgtest.Equal(t, "the mode", mode(t, private), 0o600)

	pipe := fifo(t)
	p := s.env.Start(t, "", "export", "-o", pipe)
	pgtest.Equal(t, "from the FIFO", content(t, pipe), whole)
	p.Exits(t, 0)

	log := file(t, "log", "before\n")
	cmd := s.env.Command(t, "export", "-o", "/dev/fd/1")
	cmd.Stdout = openFile(t, log, os.O_WRONLY|os.O_APPEND)
	clitest.Watch(t, cmd).Exits(t, 0)
	pgtest.Equal(t, "appended", content(t, log), "before\n"+whole)
}

func TestOutputIsOneWholeFile(t *testing.T) {
	s := newSite(t)
	s.add(100)
	name := file(t, "out.csv", "old")
	lock, err := s.pool.Begin(t.Context())
	pgtest.Must(t, err)
	defer lock.Rollback(t.Context()) //nolint:errcheck // It is committed below.
	_, err = lock.Exec(t.Context(), "LOCK sverka.codes")
	pgtest.Must(t, err)
	files := func() int {
		entries, _ := os.ReadDir(filepath.Dir(name))
		return len(entries)
	}
	start := func(format string) *clitest.Process {
		return s.env.Spawn(t, "", "export", "-o", name, "--format", format)
	}
	asCSV := start("csv")
	asJSON := start("jsonl")
	stopped := start("csv")
	pgtest.Await(t, "all three have begun their files", func() bool { return files() == 4 })

	stopped.Signal(syscall.SIGTERM)
	stopped.Exits(t, 1)
	pgtest.Equal(t, "after an interrupted export", content(t, name), "old")
	pgtest.Must(t, lock.Commit(t.Context()))
	asCSV.Exits(t, 0)
	asJSON.Exits(t, 0)
	if got := len(content(t, name)); got != len(s.sverka(0, "export").stdout) && got != len(s.sverka(0, "export", "--json").stdout) {
		t.Errorf("the file's %d bytes are neither export", got)
	}
	pgtest.Equal(t, "files", files(), 1)
}

func TestAReportDoesNotReplaceStandardInput(t *testing.T) {
	s := newSite(t)
	name := file(t, "in.csv", list(0, 3))
	cmd := s.env.Command(t, "check", "-o", name, "-")
	cmd.Stdin = openFile(t, name, os.O_RDONLY)
	clitest.Watch(t, cmd).Exits(t, 2)
	pgtest.Equal(t, "the input", content(t, name), list(0, 3))
}

func unread(t *testing.T, pipe *os.File) int {
	t.Helper()
	n, err := unix.IoctlGetInt(int(pipe.Fd()), unix.TIOCINQ)
	pgtest.Must(t, err)
	return n
}

func TestASignalEndsACheckOfAnIdleInput(t *testing.T) {
	s := newSite(t)
	pipe := openFile(t, fifo(t), os.O_RDWR)
	_, err := io.WriteString(pipe, list(0, 3))
	pgtest.Must(t, err)
	cmd := s.env.Command(t, "check", "-")
	cmd.Stdin = pipe
	p := clitest.Watch(t, cmd)
	pgtest.Await(t, "the input is read", func() bool { return unread(t, pipe) == 0 })
	p.Signal(syscall.SIGTERM)
	pgtest.Equal(t, "verdicts", p.Exits(t, 1), "")
	pgtest.Equal(t, "the message", p.Err.String(), "sverka: interrupted\n")
}

func TestASignalEndsAWriteToAStalledPipe(t *testing.T) {
	s := newSite(t)
	s.add(100)
	s.sverka(0, "run")
	for _, command := range []string{"export", "feed read --consumer stalled", "simulate codes 1000000"} {
		pipe := openFile(t, fifo(t), os.O_RDWR)
		size, err := unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, 4096)
		pgtest.Must(t, err)
		cmd := s.env.Command(t, strings.Fields(command)...)
		cmd.Stdout = pipe
		p := clitest.Watch(t, cmd)
		pgtest.Await(t, command+" fills the pipe", func() bool { return unread(t, pipe) == size })
		p.Signal(syscall.SIGTERM)
		p.Exits(t, 1)
	}
}

func TestStandardErrorHidesSecrets(t *testing.T) {
	s := newSite(t).with("TOKEN_PASSWORD", "S3CRET")
	for _, format := range []string{"text", "json"} {
		s.with("LOG_FORMAT", format).pipe("S3CRET\n"+list(0, 1), 3, "add", "-").warns("marking code: [hidden]")
	}
	s.sverka(2, "import", "postgres://ann:other-password@127.0.0.1:1/stock").warns(`unknown command "[hidden]"`)
}
