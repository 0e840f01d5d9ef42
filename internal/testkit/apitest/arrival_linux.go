package apitest

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"golang.org/x/sys/unix"
)

// askForStamps has the kernel note the time of all data for the listener's connections.
func askForStamps(listener *net.TCPListener) {
	raw, _ := listener.SyscallConn() // Only a closed listener fails.
	_ = raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) })
}

// readStamped is Read that also returns when the kernel received the data.
func readStamped(conn *net.TCPConn, p []byte) (n int, at time.Time, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, at, err
	}
	var (
		control     [64]byte
		controlSize int
		readErr     error
	)
	err = raw.Read(func(fd uintptr) (done bool) {
		n, controlSize, _, _, readErr = unix.Recvmsg(int(fd), p, control[:], 0)
		return !errors.Is(readErr, unix.EAGAIN)
	})
	switch {
	case err != nil:
		return 0, at, err
	case readErr != nil:
		return 0, at, &net.OpError{Op: "read", Net: "tcp", Err: readErr}
	case n == 0:
		return 0, at, io.EOF
	}
	return n, stampIn(control[:controlSize]), nil
}

// stampIn returns the time in a control message, or else the present time.
func stampIn(control []byte) time.Time {
	messages, _ := unix.ParseSocketControlMessage(control)
	for _, message := range messages {
		var stamp unix.Timespec
		if _, err := binary.Decode(message.Data, binary.NativeEndian, &stamp); err == nil {
			return time.Unix(stamp.Unix())
		}
	}
	return time.Now()
}
