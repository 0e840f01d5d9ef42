package postgres

import (
	"context"
	"time"
)

// QuickRead is about how long a small read takes. The next batch of such reads waits no longer for it, or cores would stand idle.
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
