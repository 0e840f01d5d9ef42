package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// outputFile is a file that a command is writing.
type outputFile struct {
	io.Writer
	// Call commit once everything is written. Call discard at the end in any case: it deletes a file that was not committed.
	commit, discard func() error
}

// writeFile writes the file that a flag names.
func (a *app) writeFile(name string, fill func(io.Writer) error) error {
	file, err := a.createFile(name)
	if err != nil {
		return err
	}
	defer file.discard() //nolint:errcheck // At worst, a temporary file is left.
	if err := fill(file); err != nil {
		return err
	}
	return file.commit()
}

// createFile starts the file that a flag names. A regular file appears only when it is complete, so nobody
// can mistake a part for the whole. A device or a pipe is written to directly.
func (a *app) createFile(name string) (outputFile, error) {
	file, err := a.openOutput(name)
	if fault, ok := errors.AsType[*fs.PathError](err); ok { // Its path may be the temporary file's.
		return file, worded("terminal.error.cannot_write", name, fault.Err)
	}
	return file, err
}

func (a *app) openOutput(name string) (outputFile, error) {
	nothing := func() error { return nil }
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replaceFile(followLinks(name), nil)
	case err != nil:
		return outputFile{}, err
	case a.stdout.isFile(old): // /dev/stdout, which the shell may have opened to append
		return outputFile{a.stdout, nothing, nothing}, nil
	case a.stderr.out.isFile(old):
		return outputFile{a.stderr.out, nothing, nothing}, nil
	}
	out, err := a.open(name, os.O_WRONLY) // This also refuses a file that is read-only.
	if err != nil {
		return outputFile{}, err
	}
	if !old.Mode().IsRegular() {
		return outputFile{out, nothing, out.file.Close}, nil
	}
	out.file.Close()
	return replaceFile(followLinks(name), old)
}

// isStream reports whether an output is a device, a pipe or the like of /dev/stdout. It takes nil for one that does not exist.
func (a *app) isStream(output os.FileInfo) bool {
	return output != nil && !output.IsDir() && (!output.Mode().IsRegular() || a.stdout.isFile(output) || a.stderr.out.isFile(output))
}

// followLinks returns the name that symbolic links lead to. Unlike filepath.EvalSymlinks, it
// accepts a link to a file that does not exist yet. The links must not form a loop.
func followLinks(name string) string {
	for {
		target, err := os.Readlink(name)
		if err != nil {
			return name
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(name)
			target = dir + target // Join would drop a ".." that follows a linked folder.
		}
		name = target
	}
}
