package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/wait"
)

// A Topic tells other processes to look now rather than at their next poll. It can
// be lost, so nothing may depend on it.
type Topic string

// What there is to look at.
const (
	Work    Topic = "work"    // codes were queued
	Control Topic = "control" // the shared state has changed
	Answers Topic = "answers" // outcomes, and perhaps events, were written
	// Anything stands for hints that may have been missed.
	Anything Topic = "anything"
)

const (
	channel = "sverka"
	// After this long without a hint, the connection is pinged: it may have gone silent, or read-only.
	quietTime = 10 * time.Second
	// Polling covers the gap, so there is no hurry to reconnect.
	reconnectWait = 2 * time.Second
	// Behind a pooler no hint arrives, so everything is looked at this often.
	pooledPoll = 500 * time.Millisecond
)

// Notify sends a hint when the transaction commits.
func (tx *Tx) Notify(hint Topic) {
	tx.Queue("SELECT pg_notify($1, $2)", channel, string(hint))
}

// Notify sends a hint by itself.
func Notify(ctx context.Context, pool *pgxpool.Pool, hint Topic) error {
	return Send(ctx, pool, func(tx *Tx) { tx.Notify(hint) })
}

// Listen passes hints on until ctx ends.
func Listen(ctx context.Context, pool *pgxpool.Pool, heard func(Topic)) {
	for ok := true; ok; ok = wait.For(ctx, reconnectWait) {
		listen(ctx, pool.Config().ConnConfig, heard)
	}
}

// listen returns when its connection fails or turns read-only: hints are then sent on another host.
func listen(ctx context.Context, config *pgx.ConnConfig, heard func(Topic)) {
	config.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) { heard(Topic(n.Payload)) }
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err != nil {
		return
	}
	defer hangUp(ctx, conn)

	behind, err := pooled(ctx, conn)
	if err != nil {
		return
	}
	for behind && wait.For(ctx, pooledPoll) {
		heard(Anything)
	}
	err = within(ctx, pingTimeout, func(ctx context.Context) error { return conn.Exec(ctx, "LISTEN "+channel).Close() })
	heard(Anything)
	for err == nil && ctx.Err() == nil && !reportsReadOnly(conn) {
		if err = within(ctx, quietTime, conn.WaitForNotification); pgconn.Timeout(err) {
			err = within(ctx, pingTimeout, conn.Ping)
		}
	}
}

func within(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return do(ctx)
}
