//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestServeRestartsAKilledEmbeddedDatabase(t *testing.T) {
	pgtest.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	pgtest.Must(t, pgtest.Embedded(t, dir).Close())
	env := clitest.Installed("", apitest.New(t, simulator.Options{}).URL).With("DATABASE_DIR", dir)
	serve := env.Spawn(t, "", "serve")
	serve.Says(t, "owning buckets")
	pidFile := filepath.Join(dir, "postgres", "data", "postmaster.pid")
	server := func() (pid int, ready bool) {
		text, _ := os.ReadFile(pidFile)
		first, rest, _ := strings.Cut(string(text), "\n")
		pid, _ = strconv.Atoi(first)
		return pid, strings.Contains(rest, "\nready")
	}

	killed, ready := server()
	pgtest.Equal(t, "the server is ready", ready, true)
	pgtest.Must(t, syscall.Kill(killed, syscall.SIGKILL))
	pgtest.Await(t, "another server is ready", func() bool {
		pid, ready := server()
		return ready && pid != killed
	})
	env.Start(t, apitest.Codes(0, 1)[0], "add", "-").Exits(t, 0)
	pgtest.Await(t, "serve has checked the code", func() bool {
		return strings.Contains(env.Start(t, "", "export").Exits(t, 0), "PROCESSED")
	})

	serve.Signal(syscall.SIGTERM)
	serve.Exits(t, 0)
	_, err := os.Stat(pidFile)
	pgtest.Equal(t, "the server has stopped", os.IsNotExist(err), true)
}
