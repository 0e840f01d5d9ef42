package apitest

import (
	"net"
	"time"

	"golang.org/x/sys/unix"
)

// sinceLastData returns how long ago the connection last received data, or 0 if it is closed.
func sinceLastData(conn *net.TCPConn) (since time.Duration) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Control(func(fd uintptr) {
		if info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO); err == nil {
			since = time.Duration(info.Last_data_recv) * time.Millisecond
		}
	})
	return since
}
