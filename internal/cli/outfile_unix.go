//go:build unix

package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// replaceFile starts a temporary file, which gets the name when it is committed. If there is an old file,
// the new one has its mode, and also its owner and group where this user may set them.
func replaceFile(name string, old os.FileInfo) (outputFile, error) {
	dir, _ := filepath.Split(name)
	dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
	if err != nil {
		return outputFile{}, err
	}
	file, err := renameio.NewPendingFile(name, renameio.WithTempDir(dir),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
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
