package apitest

import (
	"context"
	"net"
	"net/http"
	"time"
)

type connKey struct{}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// arrivedAt returns when the kernel received a request. A busy test may read evenly spaced
// requests all at once, and its own clock would then blame the sender for a burst.
func arrivedAt(r *http.Request) time.Time {
	var waited time.Duration
	if conn, ok := r.Context().Value(connKey{}).(*net.TCPConn); ok {
		waited = sinceLastData(conn)
	}
	return time.Now().Add(-waited)
}
