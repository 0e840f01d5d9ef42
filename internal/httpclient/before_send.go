package httpclient

import (
	"context"
	"crypto/tls"
	"net"
	"net/http/httptrace"
	"sync/atomic"
)

// BeforeSend returns a context whose request calls the hook once its connection is ready, right before
// its first byte goes to the network. The hook may wait. If it fails, nothing is sent.
func BeforeSend(ctx context.Context, hook func() error) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { setHook(info.Conn, hook) },
	})
}

func setHook(conn net.Conn, hook func() error) {
	switch conn := conn.(type) {
	case *tls.Conn:
		setHook(conn.NetConn(), hook)
	case *hookedConn:
		conn.hook.Store(&hook)
	}
}

// hookedConn is a connection that calls a hook before its next write.
type hookedConn struct {
	net.Conn
	hook atomic.Pointer[func() error]
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: connectTimeout}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &hookedConn{Conn: conn}, nil
}

func (c *hookedConn) Write(p []byte) (int, error) {
	if hook := c.hook.Swap(nil); hook != nil {
		if err := (*hook)(); err != nil {
			return 0, err
		}
	}
	return c.Conn.Write(p)
}
