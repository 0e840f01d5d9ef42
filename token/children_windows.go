package token

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// groupWithChildren does nothing, because Windows finds the children by their parent.
func groupWithChildren(*exec.Cmd) {}

func killWithChildren(p *os.Process) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if exec.CommandContext(ctx, "taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() != nil {
		return p.Kill()
	}
	return nil
}

// killOrphans does nothing, because Windows may already have given the parent's id to another process.
func killOrphans(*os.Process) {}
