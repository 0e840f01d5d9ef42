package quota

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	openBreaker  = sql.Query("open_breaker")
	extendWait   = sql.Query("extend_breaker_wait")
	beginProbe   = sql.Query("begin_probe")
	closeBreaker = sql.Query("close_breaker")
	resetBackoff = sql.Query("reset_breaker_backoff")
)

// maxRetryAfter is the longest Retry-After that is obeyed. A longer one is taken for a mistake.
const maxRetryAfter = time.Hour

// Breaker is an account's circuit breaker, which all nodes share. While it is open, only probes go to the registry.
type Breaker struct {
	Pool    *pgxpool.Pool
	Account string
	// Backoff is the wait before the first probe. It doubles, up to five minutes.
	Backoff time.Duration
}

// An OutageKind tells a person what is wrong, and whether waiting will help.
type OutageKind string

// The kinds of outage.
const (
	OutageUnreachable OutageKind = "unreachable"
	// OutageThrottled also lowers the rate for a while after work has resumed.
	OutageThrottled OutageKind = "throttled"
	OutageSignIn    OutageKind = "sign_in"
	OutageRefused   OutageKind = "refused"
	OutageSettings  OutageKind = "settings"
)

// NeedsAction reports whether the outage lasts until an administrator does something.
func (k OutageKind) NeedsAction() bool { return k != OutageUnreachable && k != OutageThrottled }

// Outage is why the registry cannot be asked.
type Outage struct {
	Kind  OutageKind
	Cause string
	// RetryAfter, if the registry gave one, replaces the backoff.
	RetryAfter time.Duration
}

// Open stops all requests until a probe succeeds.
func (b Breaker) Open(ctx context.Context, outage Outage) error { return b.open(ctx, outage, nil) }

func (b Breaker) open(ctx context.Context, outage Outage, prober *int64) error {
	var retryAfter *time.Duration
	if outage.RetryAfter > 0 {
		retryAfter = new(min(outage.RetryAfter, maxRetryAfter))
	}
	return b.send(ctx, "open the breaker", func(tx *postgres.Tx) {
		tx.Queue(openBreaker, pgx.StrictNamedArgs{
			"account": b.Account, "backoff": b.Backoff, "retry_after": retryAfter, "prober": prober,
			"cause": outage.Cause, "kind": string(cmp.Or(outage.Kind, OutageUnreachable)),
			"throttled": outage.Kind == OutageThrottled,
		})
		tx.Queue(extendWait, b.Account, retryAfter)
		tx.Notify(postgres.Control)
	})
}

// Probe runs try for the node, if a probe is due and no other node is making one. The requests of try
// need the priority Probe. The breaker closes if try finds no outage, and stays as it is if try fails.
func (b Breaker) Probe(ctx context.Context, node int64, try func(context.Context) (*Outage, error)) error {
	ours := 0
	err := b.send(ctx, "begin a probe", func(tx *postgres.Tx) { tx.Count(&ours, beginProbe, b.Account, node) })
	if err != nil || ours == 0 {
		return err
	}
	outage, err := try(ctx)
	switch {
	case err != nil:
		return err
	case outage != nil:
		return b.open(ctx, *outage, &node)
	}
	return b.send(ctx, "close the breaker", func(tx *postgres.Tx) {
		tx.Queue(closeBreaker, b.Account, node)
		tx.Notify(postgres.Control)
	})
}

// ResetBackoff notes that a real batch was answered, so the next outage starts at Backoff again.
// A probe is no such proof: it may succeed while every batch fails.
func (b Breaker) ResetBackoff(ctx context.Context) error {
	return b.send(ctx, "reset the breaker", func(tx *postgres.Tx) { tx.Queue(resetBackoff, b.Account) })
}

func (b Breaker) send(ctx context.Context, doing string, queue func(*postgres.Tx)) error {
	if err := postgres.Send(ctx, b.Pool, queue); err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}

// BreakerState is the breaker as it was last read.
type BreakerState struct {
	DownSince *time.Time
	Kind      OutageKind
	Cause     string
	Failures  int // failures since a batch was last answered
	ProbeAt   *time.Time
	// Slowdown is what the rate limit is divided by. It is above 1 for a while after a 429.
	Slowdown int
}

// IsOpen reports whether requests are stopped.
func (s BreakerState) IsOpen() bool { return s.DownSince != nil }
