package apitest

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// A stampedConn knows when the kernel received the data that was read last. A busy test may read
// evenly spaced requests all at once, and its own clock would then blame the sender for a burst.
type stampedConn struct {
	*net.TCPConn
	receivedAt atomic.Int64 // in Unix nanoseconds
}

func (c *stampedConn) Read(p []byte) (int, error) {
	n, at, err := readStamped(c.TCPConn, p)
	if n > 0 {
		c.receivedAt.Store(at.UnixNano())
	}
	return n, err
}

type stampedListener struct{ *net.TCPListener }

func withStamps(listener net.Listener) net.Listener {
	tcp := listener.(*net.TCPListener)
	askForStamps(tcp)
	return stampedListener{tcp}
}

func (l stampedListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &stampedConn{TCPConn: conn}, nil
}

type (
	connKey    struct{}
	arrivalKey struct{}
)

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// withArrival notes when a request arrived. It must be called before the body is read.
func withArrival(r *http.Request) *http.Request {
	conn, ok := r.Context().Value(connKey{}).(*stampedConn)
	if !ok {
		return r
	}
	return r.WithContext(context.WithValue(r.Context(), arrivalKey{}, time.Unix(0, conn.receivedAt.Load())))
}

func arrivedAt(r *http.Request) time.Time {
	if at, ok := r.Context().Value(arrivalKey{}).(time.Time); ok {
		return at
	}
	return time.Now()
}
