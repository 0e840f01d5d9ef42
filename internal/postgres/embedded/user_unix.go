//go:build unix

package embedded

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// detach keeps a terminal's Ctrl-C from the program, and under root drops its privileges.
func detach(cmd *exec.Cmd) error {
	credential, err := serverUser()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: credential}
	return err
}

// alive reports whether a process runs that this one may signal.
func alive(pid int) bool { return syscall.Kill(pid, 0) == nil && !zombie(pid) }

// ChownToServerUser gives files to the user that the server runs as.
func ChownToServerUser(paths ...string) error {
	credential, err := serverUser()
	if credential == nil {
		return err
	}
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, int(credential.Uid), int(credential.Gid)))
	}
	return err
}

// serverUser returns the user that the server runs as, or nil if that is this process's own, which is not root.
func serverUser() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	// Always the same user, so that installing a package later changes nothing.
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL does not run as root: %w", err)
	}
	uid, _ := strconv.ParseInt(nobody.Uid, 10, 64)
	gid, _ := strconv.ParseInt(nobody.Gid, 10, 64)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
}
