package embedded

import (
	"crypto/rand"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func options(dir string) Options { return Options{Dir: dir, Throwaway: true, Log: slog.Default()} }

// open returns a server that closes with the test.
func open(t *testing.T, dir string) *Server {
	t.Helper()
	s, err := Open(t.Context(), options(dir))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func refused(t *testing.T, dir, want string) {
	t.Helper()
	s, err := Open(t.Context(), options(dir))
	if err == nil {
		must(t, s.Close())
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want a refusal with %q", err, want)
	}
}

// files are texts by their paths in a folder.
type files map[string]string

func (f files) write(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func (f files) areIn(t *testing.T, dir string) {
	t.Helper()
	for name, want := range f {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(text) != want {
			t.Errorf("%s holds %q (%v), want %q", name, text, err, want)
		}
	}
}

func TestFilesOfOthersAreRefusedAndKept(t *testing.T) {
	ours := rand.Text()
	for named, found := range map[string]files{
		"data.old is in the way":    {"postgres/data.old/stock.dump": "stock"},
		"data.bak is in the way":    {"postgres/data.bak/PG_VERSION": "15", "password": ours, "postgres/password": ours},
		"data.new is in the way":    {"postgres/data.new/stock.dump": "stock"},
		"log is in the way":         {"postgres/log": "notes"},
		"password is in the way":    {"password": "of my mail"},
		"move it away":              {"postgres/password": "of my mail", "password": ours},
		"PG_VERSION is empty":       {"postgres/data/PG_VERSION": "", "postgres/data/base/1": "rows", "password": ours},
		"restore the folder":        {"postgres/data/base/1": "rows"},
		"name it with database.url": {"postgres/data/PG_VERSION": installedVersion(t), "postgres/log": "notes"},
	} {
		dir := found.write(t, t.TempDir())
		refused(t, dir, named)
		found.areIn(t, dir)
	}
}

func installedVersion(t *testing.T) string {
	t.Helper()
	bin, err := findBinaries(t.Context(), options(""), "")
	must(t, err)
	major, err := majorVersion(t.Context(), filepath.Join(bin, "postgres"))
	must(t, err)
	return strconv.Itoa(major)
}

func TestAnInterruptedCreationRecovers(t *testing.T) {
	t.Parallel()
	ours := rand.Text()
	draft := "postgres/" + draftPrefix + rand.Text()
	for name, c := range map[string]struct{ left, kept files }{
		"in the first password":  {left: files{"password": ""}},
		"in the second password": {left: files{"postgres/password": ""}, kept: files{"password": ours}},
		"in initdb": {
			left: files{draft + "/PG_VERSION": "15"},
			kept: files{"password": ours, "postgres/password": ours, "notes.txt": "mine"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := c.kept.write(t, c.left.write(t, t.TempDir()))
			must(t, execute(t, open(t, dir).URL, "SELECT"))
			c.kept.areIn(t, dir)
			if _, err := os.Stat(filepath.Join(dir, draft)); err == nil {
				t.Error("the draft is still there")
			}
		})
	}
}

func TestOnlyTheServersOwnLargeLogIsDeleted(t *testing.T) {
	const line = "2026-01-01 00:00:00.000 UTC [1] LOG:  starting PostgreSQL\n"
	filler := strings.Repeat("x", maxLogBytes)
	for text, kept := range map[string]bool{line: true, "notes" + filler: true, line + filler: false} {
		s := Server{opts: options(files{"postgres/log": text}.write(t, t.TempDir()))}
		s.trimLog()
		if _, err := os.Stat(s.path(homeDir, logFile)); (err == nil) != kept {
			t.Errorf("%d bytes of %.10q: %v", len(text), text, err)
		}
	}
}
