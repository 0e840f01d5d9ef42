package cli

import (
	"errors"
	"os"
	"path/filepath"
)

// replaceFile starts a file that takes the name when it is committed. renameio has no Windows build.
func replaceFile(name string, _ os.FileInfo) (outputFile, error) {
	file, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name))
	if err != nil {
		return outputFile{}, err
	}
	commit := func() error {
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
		return os.Rename(file.Name(), name)
	}
	discard := func() error { return errors.Join(file.Close(), os.Remove(file.Name())) }
	return outputFile{file, commit, discard}, nil
}
