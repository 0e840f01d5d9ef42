package embedded

import (
	"os"
	"os/exec"
	"syscall"
)

// detach keeps a console's Ctrl-C from the program. PostgreSQL drops an
// administrator's privileges by itself.
func detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return nil
}

// alive reports whether a process exists.
func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Release() == nil
}

// ChownToServerUser does nothing: on Windows the server runs as the same user.
func ChownToServerUser(...string) error { return nil }
