package embedded

import (
	"os/exec"
	"syscall"
)

// detach keeps a console's Ctrl-C from the program. PostgreSQL drops an
// administrator's privileges by itself.
func detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return nil
}

func HandOver(...string) error { return nil }
