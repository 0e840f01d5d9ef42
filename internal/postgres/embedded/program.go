package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// byDescriptor is set for root on Linux. PostgreSQL refuses to run as root, and the
// user that it runs as instead may be unable to walk down to its folder, as under
// /root. So it inherits the open folder, and reaches it through /proc.
var byDescriptor = runtime.GOOS == "linux" && os.Geteuid() == 0

// serverPath returns the path by which the server's programs reach a file in their folder.
func (s *Server) serverPath(name string) string {
	if byDescriptor {
		return "/proc/self/fd/3/" + name
	}
	return s.path(homeDir, name)
}

// run runs one of the server's programs and cannot be cancelled. An interrupted
// pg_ctl would leave a server that nobody stops.
func (s *Server) run(program string, args ...string) error {
	cmd := exec.CommandContext(context.Background(), filepath.Join(s.bin, program), args...)
	cmd.Dir = s.bin
	cmd.Env = append(cmd.Environ(), "LC_ALL=C")
	cmd.WaitDelay = time.Second // On Windows the server inherits the output pipe.
	if err := detach(cmd); err != nil {
		return err
	}
	if byDescriptor {
		home, err := os.Open(s.path(homeDir))
		if err != nil {
			return err
		}
		defer home.Close()
		cmd.ExtraFiles = []*os.File{home}
	}
	if out, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(out))
	}
	return nil
}
