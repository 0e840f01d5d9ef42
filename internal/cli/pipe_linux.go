package cli

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// pipeTimeout is how long to wait for a pipe to be emptied. A slower reader that is alive is trusted to read the rest.
const pipeTimeout = 5 * time.Second

// writeAndAwaitReader writes text, and if out is a pipe, waits until its reader has taken it all.
// A write alone succeeds once the text is in the pipe, and that text is lost if the reader then dies.
func writeAndAwaitReader(out *stream, text []byte) error {
	if _, err := out.Write(text); err != nil {
		return err
	}
	_, err := out.await(func() (int, error) { return 0, awaitDrained(out.file) })
	return err
}

func awaitDrained(out *os.File) error {
	if info, err := out.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return err
	}
	pipe := []unix.PollFd{{Fd: int32(out.Fd())}}
	for deadline := time.Now().Add(pipeTimeout); time.Now().Before(deadline); {
		if unread, err := unix.IoctlGetInt(int(out.Fd()), unix.TIOCINQ); err != nil || unread == 0 {
			return err
		}
		if pipe[0].Revents&unix.POLLERR != 0 {
			return syscall.EPIPE
		}
		_, _ = unix.Poll(pipe, 1)
	}
	return nil
}
