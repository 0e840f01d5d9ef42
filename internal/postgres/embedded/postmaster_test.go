//go:build unix

package embedded

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
)

func copyFolder(t *testing.T, from, to string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "cp", "-Rp", from, to).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestACopyNeverReachesTheLiveServer(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	at := func(name string) string { return filepath.Join(root, name) }
	live := open(t, at("live"))
	stillRuns := func() {
		t.Helper()
		must(t, execute(t, live.URL, "SELECT"))
	}

	copyFolder(t, at("live"), at("copy"))
	refused(t, at("copy"), "a copy of a database that is still running")
	stillRuns()

	files{"password": live.password}.write(t, at("shares"))
	must(t, os.Symlink(at("live/postgres"), at("shares/postgres")))
	refused(t, at("shares"), "in use through another folder")
	stillRuns()

	must(t, os.Symlink(at("live"), at("link")))
	linked := open(t, at("link"))
	must(t, os.Remove(at("link")))
	must(t, os.Symlink(at("copy"), at("link")))
	must(t, linked.Close())
	stillRuns()

	// The folder moves, and a copy takes its place before the first user leaves.
	must(t, os.Rename(at("live"), at("moved")))
	moved := open(t, at("moved"))
	must(t, os.Rename(at("copy"), at("live")))
	must(t, live.Close())
	must(t, execute(t, live.URL, "CREATE TABLE later ()"))
	must(t, moved.Close())
	await(t, "the original has stopped", func() bool { return syscall.Kill(moved.known.pid, 0) != nil })

	must(t, execute(t, open(t, at("live")).URL, "CREATE TABLE later ()")) // The copy now has a server of its own.
}

func TestAKilledServerComesBackForAllItsUsers(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	users := []*Server{open(t, dir), open(t, dir)}
	var pools []*pgxpool.Pool
	for _, user := range users {
		pool, err := postgres.ConnectWith(t.Context(), user.URL, 2, postgres.Hooks{Dial: user.Dial})
		must(t, err)
		t.Cleanup(pool.Close)
		pools = append(pools, pool)
	}
	must(t, execute(t, users[0].URL, "CREATE TABLE kept ()"))

	killed := users[0].readPostmaster()
	must(t, syscall.Kill(killed.pid, syscall.SIGKILL))
	await(t, "another program has the old port", func() bool {
		squatter, err := new(net.ListenConfig).Listen(t.Context(), "tcp", killed.address())
		if err == nil {
			t.Cleanup(func() { squatter.Close() })
		}
		return err == nil
	})
	for _, pool := range pools {
		await(t, "the table is back", func() bool {
			_, err := pool.Exec(t.Context(), "TABLE kept")
			return err == nil
		})
	}

	must(t, users[0].Close())
	must(t, pools[1].Ping(t.Context()))
	must(t, users[1].Close())
	if _, err := users[1].Dial(t.Context(), "", ""); err == nil || users[1].readPostmaster() != (postmaster{}) {
		t.Error("the server outlived its last user")
	}
}
