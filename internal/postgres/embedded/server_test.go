package embedded

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

func execute(t *testing.T, url, statement string) error {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		return err
	}
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), statement)
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestUsersShareOneServerAndTheLastStopsIt(t *testing.T) {
	t.Parallel()
	// Closed to other users, as /root is.
	private := filepath.Join(t.TempDir(), "a folder")
	must(t, os.Mkdir(private, 0o700))
	opts := Options{Dir: filepath.Join(private, "база"), Throwaway: true, Log: slog.Default()}

	var (
		users [3]*Server
		group errgroup.Group
	)
	for i := range users {
		group.Go(func() (err error) {
			users[i], err = Open(t.Context(), opts)
			return err
		})
	}
	must(t, group.Wait())
	url := users[0].URL
	for i, user := range users {
		if user.URL != url {
			t.Errorf("user %d has a server of its own", i)
		}
		must(t, execute(t, url, "CREATE TABLE IF NOT EXISTS kept ()"))
		must(t, user.Close())
	}
	if execute(t, url, "SELECT") == nil {
		t.Fatal("the server outlived its last user")
	}

	again, err := Open(t.Context(), opts)
	must(t, err)
	defer again.Close()
	must(t, execute(t, again.URL, "TABLE kept"))
	if err := execute(t, strings.Replace(again.URL, "@", "wrong@", 1), "SELECT"); err == nil {
		t.Error("a wrong password got in")
	}
}

func TestWrongBinariesAreNamed(t *testing.T) {
	dir := t.TempDir()
	_, err := Open(t.Context(), Options{Dir: dir, Binaries: dir})
	if err == nil || !strings.Contains(err.Error(), "database.binaries") || Exists(dir) {
		t.Fatalf("got %v", err)
	}
}
