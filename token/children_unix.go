//go:build unix

package token

import (
	"os"
	"os/exec"
	"syscall"
)

// groupWithChildren makes the command start a process group, which its children then join.
func groupWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func killWithChildren(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }

// killOrphans kills the children of a process that has ended.
func killOrphans(p *os.Process) {
	_ = killWithChildren(p) // It fails if there are none.
}
