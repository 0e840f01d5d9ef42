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
func (u Updater) Run(ctx context.Context) {
	u.lag = newLagHistogram(u.Metrics)
	for ctx.Err() == nil {
		waitForAnswers, began := u.Hub.Subscribe(postgres.Answers), time.Now()
		more, err := u.round(ctx)
		if err != nil && ctx.Err() == nil {
			u.Log.Warn("could not keep the indexes up; trying again", "error", err)
		}
		if !more || err != nil {
			waitForAnswers(ctx, pollInterval)
			wait.For(ctx, u.BatchDelay-time.Since(began))
		}
	}
}

// CatchUp does all the work that is pending now.
func (u Updater) CatchUp(ctx context.Context) error {
	for {
		if more, err := u.round(ctx); err != nil || !more {
			return err
		}
	}
}

// round gives each index that has work one step.
func (u Updater) round(ctx context.Context) (more bool, err error) {
	var (
		indexes []Index
		end     feed.Offsets
	)
	err = postgres.Send(ctx, u.Pool, func(tx *postgres.Tx) {
		postgres.Collect(tx, &indexes, readIndexes, "")
		end = feed.End(tx)
	})
	for _, x := range indexes {
		if x.pool = u.Pool; x.Built == nil && x.Backlog == 0 && x.Offsets.Lag(end) == 0 && end.Lag(x.Offsets) == 0 {
			continue
		}
		done, indexErr := x.step(ctx)
		if errors.Is(indexErr, MissingError{x.Name}) {
			continue // It has just been dropped.
		}
		more, err = more || done.more, cmp.Or(err, indexErr)
		for i := 0; u.lag != nil && i < len(done.ages); i++ {
			u.lag.Observe(done.ages[i].Seconds())
		}
	}
	return more, err
}
