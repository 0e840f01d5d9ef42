package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// QuickRead is about how long a small read takes. A batch of such reads waits at most this long for
// the batch before it. A longer wait would leave cores idle.
const QuickRead = time.Millisecond

type statementTimeoutKey struct{}

// WithStatementTimeout makes every round trip under ctx give up after limit. That is how a
// long-lived process gets rid of a connection that has gone silent.
func WithStatementTimeout(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, statementTimeoutKey{}, limit)
}

// roundTripContext applies the limit of WithStatementTimeout, if ctx has one.
func roundTripContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if limit, ok := ctx.Value(statementTimeoutKey{}).(time.Duration); ok {
		return context.WithTimeout(ctx, limit)
	}
	return ctx, func() {}
}

func withTimeout(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return do(ctx)
}

// execBriefly runs a statement that a healthy server answers at once.
func execBriefly(ctx context.Context, conn *pgconn.PgConn, statement string) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return conn.Exec(ctx, statement).Close()
}
