package embedded

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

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
	wanted := cmp.Or(major, fmt.Sprintf("%d or later", postgres.OldestVersion))
	check := func(dir string) error {
		found, err := majorVersion(ctx, filepath.Join(dir, "postgres"))
		if err != nil {
			return err
		}
		if found < postgres.OldestVersion || major != "" && major != strconv.Itoa(found) {
			return fmt.Errorf("it is version %d", found)
		}
		return nil
	}
	if opts.Binaries != "" {
		if err := check(opts.Binaries); err != nil {
			return "", fmt.Errorf("database.binaries: %s holds no PostgreSQL %s that runs here (%w)", opts.Binaries, wanted, err)
		}
		return filepath.Abs(opts.Binaries)
	}
	for _, dir := range installed() {
		if check(dir) == nil {
			return dir, nil
		}
	}
	dir, err := fetch(ctx, opts, downloads[major])
	if err != nil {
		return "", notInstalledError(wanted, major, fmt.Errorf("it could not be downloaded (%w)", err))
	}
	if err := checkDownloaded(ctx, dir); err != nil {
		return "", notInstalledError(wanted, major, err)
	}
	return dir, nil
}

func notInstalledError(wanted, major string, whyNoDownload error) error {
	return fmt.Errorf("PostgreSQL %s is not installed, and %w: set database.url, or install it "+
		"(Debian and Ubuntu: `apt install postgresql-%[3]s`, from the PostgreSQL project's apt repository if yours lacks it; "+
		"RHEL: `dnf module install postgresql:%[3]s`; macOS: `brew install postgresql@%[3]s`)",
		wanted, whyNoDownload, cmp.Or(major, "16"))
}

// checkDownloaded makes sure that the system can run the downloaded programs.
func checkDownloaded(ctx context.Context, dir string) error {
	for _, program := range []string{"postgres", "initdb", "pg_ctl"} {
		_, err := majorVersion(ctx, filepath.Join(dir, program))
		if err != nil && strings.Contains(err.Error(), "GLIBC_") {
			return errors.New("the downloaded one needs glibc 2.36 or later, which this system lacks")
		}
		if err != nil {
			return fmt.Errorf("the downloaded one does not run here (%w)", err)
		}
	}
	return nil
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

// majorVersion runs one of PostgreSQL's programs to learn its version.
func majorVersion(ctx context.Context, program string) (int, error) {
	out, err := exec.CommandContext(ctx, program, "--version").CombinedOutput()
	if match := versionLine.FindSubmatch(out); match != nil {
		return strconv.Atoi(string(match[1]))
	}
	if err != nil && len(out) == 0 {
		return 0, err
	}
	return 0, fmt.Errorf("%s --version printed %q", program, bytes.TrimSpace(out))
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
	if err != nil { // It is not in the cache yet.
		opts.Log.Info("PostgreSQL is not installed; downloading it once", "version", version, "into", provider.CacheDir)
		provider.Offline = false
		if found, err = provider.Acquire(ctx, request); err != nil {
			return "", err
		}
		// Other users get rights only to the download. The cache's folder may hold other things, even database.dir.
		if err := errors.Join(os.Chmod(provider.CacheDir, 0o755), openToAll(filepath.Dir(found.Dir))); err != nil {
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
