package embedded

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// What the folder holds.
const (
	startStopLock = "door.lock"  // held while a process starts, joins, leaves or stops the server
	usersLock     = "users.lock" // shared by all who use the server; the system frees it if one is killed
	passwordFile  = "password"   // with a copy in homeDir, for initdb
	homeDir       = "postgres"   // belongs to the user that the server runs as

	// In homeDir.
	dataDir     = "data"
	logFile     = "log"
	draftPrefix = "sverka-draft-" // and a random text: data that initdb has yet to finish

	// In dataDir.
	versionFile = "PG_VERSION"
	pidFile     = "postmaster.pid"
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

// randomText matches what rand.Text returns.
var randomText = regexp.MustCompile(`^[A-Z2-7]{26,}$`)

// DefaultDir returns the per-user folder for data.
func DefaultDir() string {
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return filepath.Join(dir, "sverka")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "sverka")
}

// Exists reports whether dir holds a database, sound or not.
func Exists(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, homeDir, dataDir))
	return err == nil
}

// makeFolder returns the folder's real path, which stays right if a link to it is changed.
func makeFolder(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o711); err != nil {
		return "", err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// dataVersion returns the major version of PostgreSQL that made the data, or "" if there is no data.
func (s *Server) dataVersion() (string, error) {
	if !Exists(s.opts.Dir) {
		return "", nil
	}
	const fix = "restore the folder from a backup, or choose another database.dir"
	path := s.path(homeDir, dataDir, versionFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, fix)
	}
	major := strings.TrimSpace(string(text))
	if _, err := strconv.Atoi(major); err != nil {
		return "", fmt.Errorf("%s is empty or damaged: "+
			"write into it the major version of the PostgreSQL that made the data, %s", path, fix)
	}
	return major, nil
}

func (s *Server) readPassword() (string, error) {
	password, err := os.ReadFile(s.path(passwordFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w: restore that file; if sverka did not make this database, name it with database.url instead", err)
	}
	return string(password), err
}

// create makes the data as a draft and then renames it, so that a kill leaves nothing half made.
// Each draft has a name of its own, since the initdb of a killed process may still be writing.
func (s *Server) create() error {
	password, err := s.choosePassword()
	if err != nil {
		return err
	}
	if err := s.clearHome(password); err != nil {
		return err
	}
	err = errors.Join(
		os.MkdirAll(s.path(homeDir), 0o700),
		writePassword(s.path(passwordFile), password),
		writePassword(s.path(homeDir, passwordFile), password),
		ChownToServerUser(s.path(homeDir), s.path(homeDir, passwordFile)),
	)
	if err != nil {
		return err
	}
	draft := draftPrefix + rand.Text()
	args := []string{
		"-D", s.serverPath(draft),
		"--pwfile", s.serverPath(passwordFile),
		"-U", "sverka",
		"-A", "scram-sha-256",
		"-E", "UTF8",
		"--no-locale",
	}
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

// choosePassword returns the password for new data. It keeps one that sverka wrote before,
// because data that was moved away still needs it.
func (s *Server) choosePassword() (string, error) {
	old, err := os.ReadFile(s.path(passwordFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if len(old) > 0 && !randomText.Match(old) {
		return "", foreignFileError(s.path(passwordFile))
	}
	return cmp.Or(string(old), s.opts.Password, rand.Text()), nil
}

// writePassword writes the password, unless the file has it already. A kill during the write would empty the file.
func writePassword(path, password string) error {
	if old, _ := os.ReadFile(path); string(old) == password {
		return nil
	}
	return os.WriteFile(path, []byte(password), 0o600)
}

// clearHome deletes old drafts. If homeDir holds anything that sverka did not make, it refuses and deletes nothing.
func (s *Server) clearHome(password string) error {
	entries, err := os.ReadDir(s.path(homeDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	copied, err := os.ReadFile(s.path(homeDir, passwordFile))
	usedBefore := string(copied) == password
	killedEarly := err == nil && len(copied) == 0

	var drafts []string
	for _, entry := range entries {
		name := entry.Name()
		suffix, isDraft := strings.CutPrefix(name, draftPrefix)
		if isDraft && randomText.MatchString(suffix) {
			drafts = append(drafts, name)
			continue
		}
		isOurPassword := name == passwordFile && (usedBefore || killedEarly)
		isOurLog := name == logFile && usedBefore
		if !isOurPassword && !isOurLog {
			return foreignFileError(s.path(homeDir, name))
		}
	}
	for _, draft := range drafts {
		_ = os.RemoveAll(s.path(homeDir, draft)) // An initdb that still writes there fails, and removes the rest.
	}
	return nil
}

func foreignFileError(path string) error {
	return fmt.Errorf("there is no database yet, and %s is in the way: "+
		"sverka did not make it, so move it away or choose another database.dir", path)
}
