//go:build !linux

package apitest

import (
	"net"
	"time"
)

// sinceLastData is known only on Linux.
func sinceLastData(*net.TCPConn) time.Duration { return 0 }
