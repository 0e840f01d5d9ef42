package index

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// pollInterval is how often the feed is read if no notification comes.
const pollInterval = 2 * time.Second

// Updater keeps every index up to date. Several may run at once, since each step locks its index.
type Updater struct {
	Pool *pgxpool.Pool
	Hub  *postgres.Hub
	// BatchDelay is the minimum time between two rounds. A longer one makes fewer rounds, which cost less per event.
	BatchDelay time.Duration
	Log        *slog.Logger
	// Lag, if set, is told the age of each event when an index has it.
	Lag prometheus.Observer
}

// Run works until ctx ends.
func (u Updater) Run(ctx context.Context) {
	for ctx.Err() == nil {
		waitForAnswers := u.Hub.Subscribe(postgres.Answers)
		began := time.Now()
		more, err := u.round(ctx)
		if err != nil && ctx.Err() == nil {
			u.Log.Warn("could not update the indexes; trying again", "error", err)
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
		if x.Built == nil && x.Backlog == 0 && slices.Equal(x.Offsets, end) {
			continue
		}
		x.pool = u.Pool
		done, indexErr := x.step(ctx)
		if errors.Is(indexErr, MissingError{x.Name}) {
			continue // It has just been dropped.
		}
		more = more || done.more
		err = cmp.Or(err, indexErr)
		if u.Lag != nil {
			for _, age := range done.ages {
				u.Lag.Observe(age.Seconds())
			}
		}
	}
	return more, err
}
