package balance

import (
	"context"
	"log/slog"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/postgres"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	readLastScheduled = sql.Query("read_last_scheduled")
	takeScheduledPull = sql.Query("take_scheduled_pull")
)

// Scheduler pulls at the times of a schedule. Of several daemons, one takes up each time.
type Scheduler struct {
	Puller
	Sources  []Source
	Schedule *calendar.Schedule // nil for never
	Timezone *time.Location
	Log      *slog.Logger
}

// Run pulls until ctx ends. At its start, it also goes on with the pulls that were cut off.
func (s Scheduler) Run(ctx context.Context) {
	if s.Schedule == nil {
		return
	}
	starting := true
	for {
		due, err := s.takeDue(ctx, starting)
		if err == nil {
			starting = false
		} else if ctx.Err() == nil {
			s.Log.Warn("database fault; trying again", "error", err)
		}
		for _, o := range s.Pull(ctx, due) {
			if o.Err == nil {
				s.Log.Info("pulled the balance", "group", o.Group, "inn", o.INN,
					"read", o.Read, "added", o.Added, "rejected", o.Rejected)
			} else if ctx.Err() == nil {
				s.Log.Warn("could not pull the balance", "group", o.Group, "inn", o.INN, "error", o.Err)
			}
		}
		next := s.Schedule.Next(time.Now().In(s.Timezone))
		if !wait.For(ctx, min(time.Until(next), time.Minute)) {
			return
		}
	}
}

func (s Scheduler) takeDue(ctx context.Context, withUnfinished bool) ([]Source, error) {
	var (
		now        = time.Now().In(s.Timezone)
		today      = time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, s.Timezone)
		due        []Source
		unfinished bool
	)
	for _, source := range s.Sources {
		taken := 0
		err := postgres.Transact(ctx, s.Pool, func(tx *postgres.Tx) error {
			var last time.Time
			tx.Scan([]any{&last, &unfinished}, readLastScheduled, source.Account, source.Group, s.Schedule.Start(today))
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			if latest := s.Schedule.Latest(last.In(s.Timezone), now); !latest.IsZero() {
				tx.Count(&taken, takeScheduledPull, source.Account, source.Group, latest)
			}
			return nil
		})
		if err != nil {
			return due, err
		}
		if taken > 0 || withUnfinished && unfinished {
			due = append(due, source)
		}
	}
	return due, nil
}
