package quota

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	openBreaker    = sql.Query("open_breaker")
	heedRetryAfter = sql.Query("heed_retry_after")
	beginProbe     = sql.Query("begin_probe")
	closeBreaker   = sql.Query("close_breaker")
	clearStrikes   = sql.Query("clear_strikes")
	readBreaker    = sql.Query("read_breaker")
)

// A Retry-After beyond this is taken for a mistake.
const longestRetryAfter = time.Hour

// Breaker is one node's handle on the breaker that all share.
type Breaker struct {
	Pool *pgxpool.Pool
	Node int64
	// Backoff is the wait before the first probe. It doubles, up to five minutes.
	Backoff time.Duration
}

// Outage is why the registry cannot be asked.
type Outage struct {
	Cause string
	// RetryAfter, if the registry gave one, replaces the backoff.
	RetryAfter time.Duration
	// Throttled also lowers the rate for a while after work has resumed.
	Throttled bool
}

// Open stops all requests until a probe passes.
func (b Breaker) Open(ctx context.Context, outage Outage) error { return b.open(ctx, outage, nil) }

func (b Breaker) open(ctx context.Context, outage Outage, prober *int64) error {
	var retryAfter *time.Duration
	if outage.RetryAfter > 0 {
		retryAfter = new(min(outage.RetryAfter, longestRetryAfter))
	}
	return b.send(ctx, "open the breaker", func(tx *postgres.Tx) {
		tx.Queue(openBreaker, outage.Cause, b.Backoff, retryAfter, prober, outage.Throttled)
		tx.Queue(heedRetryAfter, retryAfter)
		tx.Notify(postgres.Control)
	})
}

// Probe runs try if a probe is due and no other node is making one. The Gate lets
// try's requests through. The breaker closes if try finds no outage; an error from
// try leaves it as it is.
func (b Breaker) Probe(ctx context.Context, try func(context.Context) (*Outage, error)) error {
	ours := 0
	if err := b.send(ctx, "begin a probe", func(tx *postgres.Tx) { tx.Count(&ours, beginProbe, b.Node) }); err != nil || ours == 0 {
		return err
	}
	outage, err := try(Probing(ctx))
	switch {
	case err != nil:
		return err
	case outage != nil:
		return b.open(ctx, *outage, &b.Node)
	}
	return b.send(ctx, "close the breaker", func(tx *postgres.Tx) {
		tx.Queue(closeBreaker, b.Node)
		tx.Notify(postgres.Control)
	})
}

// ResetBackoff notes that real work has passed, so the next outage starts at Backoff again.
// A probe is no such proof: it may pass where every batch fails.
func (b Breaker) ResetBackoff(ctx context.Context) error {
	return b.send(ctx, "reset the breaker", func(tx *postgres.Tx) { tx.Queue(clearStrikes) })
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
	Cause     string
	Strikes   int
	ProbeAt   *time.Time
}

// Read queues a read of the breaker into s.
func (s *BreakerState) Read(tx *postgres.Tx) {
	tx.Scan([]any{&s.DownSince, &s.Cause, &s.Strikes, &s.ProbeAt}, readBreaker)
}

// IsOpen reports whether requests are stopped.
func (s BreakerState) IsOpen() bool { return s.DownSince != nil }
