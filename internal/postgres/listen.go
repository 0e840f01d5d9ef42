package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/wait"
)

// A Topic is what a notification is about. A notification tells other processes to read the
// database now, and not at their next poll. It can be lost, so nothing may depend on it.
type Topic string

// The topics.
const (
	Work    Topic = "work"    // codes were queued
	Control Topic = "control" // a pause, a run or the circuit breaker has changed
	Answers Topic = "answers" // answers, and perhaps events, were written
	// Anything is delivered when notifications of any topic may have been missed.
	Anything Topic = "anything"
)

const (
	channel = "sverka"
	// After this long without a notification, the listener pings its connection, which may be dead or read-only.
	defaultPingInterval = 10 * time.Second
	// Polling covers the gap, so there is no hurry to reconnect.
	reconnectWait = 2 * time.Second
	// No notification comes through a pooler, so there the listener delivers Anything this often.
	poolerPollInterval = 500 * time.Millisecond
)

// Notify sends a notification when the transaction commits.
func (tx *Tx) Notify(topic Topic) {
	tx.Queue("SELECT pg_notify($1, $2)", channel, string(topic))
}

// Notify sends a notification in a transaction of its own.
func Notify(ctx context.Context, pool *pgxpool.Pool, topic Topic) error {
	return Send(ctx, pool, func(tx *Tx) { tx.Notify(topic) })
}

// Listen calls deliver for each notification until ctx ends.
func Listen(ctx context.Context, pool *pgxpool.Pool, deliver func(Topic)) {
	listenAndReconnect(ctx, pool, defaultPingInterval, deliver)
}

func listenAndReconnect(ctx context.Context, pool *pgxpool.Pool, pingInterval time.Duration, deliver func(Topic)) {
	for {
		listen(ctx, pool.Config(), pingInterval, deliver)
		if !wait.For(ctx, reconnectWait) {
			return
		}
	}
}

// listen delivers the notifications of one connection. It returns when that fails, or becomes
// read-only: after a failover, notifications are sent on another host.
func listen(ctx context.Context, config *pgxpool.Config, pingInterval time.Duration, deliver func(Topic)) {
	config.ConnConfig.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) { deliver(Topic(n.Payload)) }
	conn, err := connectOutsidePool(ctx, config)
	if err != nil {
		return
	}
	defer closeConn(ctx, conn)

	pooled, err := behindPooler(ctx, conn)
	if err != nil {
		return
	}
	for pooled && wait.For(ctx, poolerPollInterval) {
		deliver(Anything)
	}
	err = execBriefly(ctx, conn, "LISTEN "+channel)
	deliver(Anything)
	for err == nil && ctx.Err() == nil && !reportsReadOnly(conn) {
		err = withTimeout(ctx, pingInterval, conn.WaitForNotification)
		if pgconn.Timeout(err) {
			err = withTimeout(ctx, pingTimeout, conn.Ping)
		}
	}
}
