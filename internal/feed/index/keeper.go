package index

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// Without a hint, the feed is looked at this often.
const pollInterval = 2 * time.Second

// Updater keeps every index up. Any number may run at once; they take turns.
type Updater struct {
	Pool *pgxpool.Pool
	Hub  *postgres.Hub
	// BatchDelay is the least time between two rounds. More of it makes fewer and cheaper ones.
	BatchDelay time.Duration
	Log        *slog.Logger
	// Metrics, if set, is where Keep registers them.
	Metrics prometheus.Registerer

	lag prometheus.Histogram
}

// Run works until ctx ends.
func (k Updater) Run(ctx context.Context) {
	k.lag = newLagHistogram(k.Metrics)
	for ctx.Err() == nil {
		news, began := k.Hub.Subscribe(postgres.Answers), time.Now()
		more, err := k.round(ctx)
		if err != nil && ctx.Err() == nil {
			k.Log.Warn("could not keep the indexes up; trying again", "error", err)
		}
		if !more || err != nil {
			news(ctx, pollInterval)
			wait.For(ctx, k.BatchDelay-time.Since(began))
		}
	}
}

// CatchUp does all the work that is pending now.
func (k Updater) CatchUp(ctx context.Context) error {
	for {
		if more, err := k.round(ctx); err != nil || !more {
			return err
		}
	}
}

// round gives each index that has work one step.
func (k Updater) round(ctx context.Context) (more bool, err error) {
	var (
		indexes []Index
		end     feed.Offsets
	)
	err = postgres.Send(ctx, k.Pool, func(tx *postgres.Tx) {
		postgres.Collect(tx, &indexes, readIndexes, "")
		end = feed.End(tx)
	})
	for _, x := range indexes {
		if x.pool = k.Pool; x.Built == nil && x.Backlog == 0 && x.Offsets.Lag(end) == 0 && end.Lag(x.Offsets) == 0 {
			continue
		}
		done, fault := x.advance(ctx)
		if errors.Is(fault, MissingError{x.Name}) {
			continue // It has just been dropped.
		}
		more, err = more || done.more, cmp.Or(err, fault)
		for i := 0; k.lag != nil && i < len(done.ages); i++ {
			k.lag.Observe(done.ages[i].Seconds())
		}
	}
	return more, err
}
