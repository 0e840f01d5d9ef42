package service

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/check"
	"sverka/internal/config"
	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/wait"
)

const cleanInterval = 10 * time.Minute

// cleaner deletes the events and checks that are past their retention, and dead index entries.
type cleaner struct {
	pool     *pgxpool.Pool
	settings config.Config
	log      *slog.Logger
}

func (s *Service) cleaner() cleaner { return cleaner{s.pool, s.Settings, s.Log} }

func (c cleaner) Run(ctx context.Context) {
	for ok := true; ok; ok = wait.For(ctx, cleanInterval) {
		c.deleteExpired(ctx)
	}
}

func (c cleaner) deleteExpired(ctx context.Context) {
	_, err := feed.Retention{Min: c.settings.Feed.Retention, Max: c.settings.Feed.MaxRetention}.Trim(ctx, c.pool)
	err = errors.Join(err, index.DeleteDeadEntries(ctx, c.pool), check.DeleteExpired(ctx, c.pool, c.settings.Check.Retention))
	if err != nil && ctx.Err() == nil {
		c.log.Warn("could not delete expired data", "error", err)
	}
}
