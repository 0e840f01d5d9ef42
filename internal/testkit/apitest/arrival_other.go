//go:build !linux

package apitest

import (
	"net"
	"time"
)

func askForStamps(*net.TCPListener) {}

// readStamped returns the time of the read. Only on Linux does it know the kernel's.
func readStamped(conn *net.TCPConn, p []byte) (n int, at time.Time, err error) {
	n, err = conn.Read(p)
	return n, time.Now(), err
}
