//go:build unix

package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// replaceFile starts a file that takes the name when it is committed. It has the mode
// of the old file, if there is one, and its owner as far as this user may give that.
func replaceFile(name string, old os.FileInfo) (outputFile, error) {
	dir, _ := filepath.Split(name)
	dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
	if err != nil {
		return outputFile{}, err
	}
	file, err := renameio.NewPendingFile(name, renameio.WithTempDir(dir), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return outputFile{}, err
	}
	if old != nil {
		owner := old.Sys().(*syscall.Stat_t)
		_ = file.Chown(-1, int(owner.Gid))
		_ = file.Chown(int(owner.Uid), -1)
	}
	return outputFile{file, file.CloseAtomicallyReplace, file.Cleanup}, nil
}
