package embedded

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	download "github.com/fergusstrange/embedded-postgres/v2"

	"sverka/internal/postgres"
)

// usualFolders are where Debian, Red Hat, Homebrew and the Windows installer put the server.
var usualFolders = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	`C:\Program Files\PostgreSQL\*\bin`,
}

// downloads are the builds to fetch, by the major version that the data needs.
var downloads = map[string]download.PostgresVersion{
	"": download.V17, "15": download.V15, "16": download.V16, "17": download.V17, "18": download.V18,
}

// findBinaries returns a folder with the server's programs, of the given major
// version if the data needs one.
func findBinaries(ctx context.Context, opts Options, major string) (string, error) {
	suits := func(dir string) bool {
		found := majorVersion(ctx, dir)
		return found >= postgres.OldestVersion && (major == "" || major == strconv.Itoa(found))
	}
	wanted := major
	if wanted == "" {
		wanted = fmt.Sprintf("%d or later", postgres.OldestVersion)
	}
	if opts.Binaries != "" {
		if !suits(opts.Binaries) {
			return "", fmt.Errorf("database.binaries: %s holds no PostgreSQL %s", opts.Binaries, wanted)
		}
		return filepath.Abs(opts.Binaries)
	}
	folders := installed()
	if i := slices.IndexFunc(folders, suits); i >= 0 {
		return folders[i], nil
	}
	dir, err := fetch(ctx, opts, downloads[major])
	if err != nil {
		return "", fmt.Errorf("PostgreSQL %s is not installed and could not be downloaded (%w): "+
			"install it (`apt install postgresql`, `brew install postgresql@17`) or set database.url", wanted, err)
	}
	return dir, nil
}

// installed lists the folders that may hold a server: that on PATH, then the newest first.
func installed() []string {
	var folders []string
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			folders = append(folders, filepath.Dir(path))
		}
	}
	for _, pattern := range usualFolders {
		found, _ := filepath.Glob(pattern)
		slices.Reverse(found)
		folders = append(folders, found...)
	}
	return folders
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// majorVersion returns 0 when dir holds no server.
func majorVersion(ctx context.Context, dir string) int {
	out, _ := exec.CommandContext(ctx, filepath.Join(dir, "postgres"), "--version").Output()
	match := versionLine.FindSubmatch(out)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(string(match[1]))
	return major
}

func fetch(ctx context.Context, opts Options, version download.PostgresVersion) (string, error) {
	cache := "/var/cache" // Root's own cache is closed to the user that the server runs as.
	if os.Geteuid() != 0 {
		var err error
		if cache, err = os.UserCacheDir(); err != nil {
			return "", err
		}
	}
	provider := download.DownloadProvider{CacheDir: filepath.Join(cache, "sverka"), Offline: true}
	request := download.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
	found, err := provider.Acquire(ctx, request)
	if err != nil {
		opts.Log.Info("PostgreSQL is not installed; downloading it once", "version", version, "into", provider.CacheDir)
		provider.Offline = false
		if found, err = provider.Acquire(ctx, request); err != nil {
			return "", err
		}
		if err := openToAll(provider.CacheDir); err != nil {
			return "", err
		}
	}
	return filepath.Join(found.Dir, "bin"), found.Release()
}

// openToAll gives everyone the owner's rights to read and run what is under dir.
func openToAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink != 0 {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		owner := info.Mode().Perm() & 0o500
		return os.Chmod(path, info.Mode().Perm()|owner>>3|owner>>6)
	})
}
