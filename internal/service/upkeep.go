package service

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/check"
	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/leader"
	"sverka/internal/queue"
	"sverka/internal/reconcile"
	"sverka/internal/retention"
	"sverka/internal/wait"
)

// candidate returns this process as one that may lead, and so do the upkeep.
func (s *Service) candidate(j job, pool *pgxpool.Pool) leader.Candidate {
	return leader.Candidate{
		Pool:     pool,
		Node:     s.node,
		Daemon:   j == serving,
		Lease:    s.Settings.Dispatcher.Lease,
		Settings: s.sharedSettings(),
		Log:      s.Log,
	}
}

// companies returns ours by account. Unless every account has a tax number, it returns none, and no owner is judged.
func (s *Service) companies() map[string]leader.Company {
	if _, err := s.Settings.TaxNumbers(); err != nil {
		return nil
	}
	companies := map[string]leader.Company{}
	for _, a := range s.Settings.AllAccounts() {
		companies[a.Name] = leader.Company{TaxNumber: a.INN, SellsFor: a.SellsFor}
	}
	return companies
}

// sharedSettings returns this process's values of the settings that all processes share.
func (s *Service) sharedSettings() leader.Settings {
	c := s.Settings
	return leader.Settings{
		Upkeep: &leader.UpkeepSettings{
			Every:            c.Recheck.Every,
			ForgetAfter:      c.Retention.ForgetAfter,
			FeedRetention:    c.Feed.Retention,
			FeedMaxRetention: c.Feed.MaxRetention,
			CheckRetention:   c.Check.Retention,
		},
		Review: leader.ReviewSettings{
			Companies: s.companies(), Expiring: c.Check.Expiring, TransferWithin: c.Stock.TransferWithin, Policy: s.Policy(),
		},
		Recheck: leader.RecheckSettings{
			Schedule: c.Recheck.Schedule.String(), Timezone: c.Recheck.Timezone.String(), Window: c.Recheck.Window,
		},
	}
}

// noteOverruled tells the user once which of the given settings do not hold.
func (s *Service) noteOverruled(ours leader.Settings, l leader.Leader) {
	differences := ours.Differences(l.Settings)
	if len(differences) == 0 || s.hasNotedOverruled.Swap(true) {
		return
	}
	whose := s.Lang.Format("terminal.overruled.last")
	switch {
	case l.IsLiveDaemon():
		whose = s.Lang.Format("terminal.overruled.running", "sverka serve")
	case l.Alive && !l.Is(s.node):
		whose = s.Lang.Format("terminal.overruled.running", "sverka run")
	}
	s.Note(s.Lang.Format("terminal.overruled", whose, strings.Join(differences, "; ")))
}

// repeat returns a loop that does a task of the upkeep at once, and again after each interval.
func (s *Service) repeat(interval time.Duration, what string, task func(context.Context) error) func(context.Context) {
	return func(ctx context.Context) {
		for alive := true; alive; alive = wait.For(ctx, interval) {
			s.warnOfFailure(ctx, what, task(ctx))
		}
	}
}

// warnOfFailure logs the error of a task that will be done again later.
func (s *Service) warnOfFailure(ctx context.Context, what string, err error) {
	if err != nil && ctx.Err() == nil {
		s.Log.Warn("could not "+what, "error", err)
	}
}

// applyCadences makes the codes of all accounts follow recheck.every. Unless that has changed, it is one read.
func (s *Service) applyCadences(ctx context.Context) error {
	return queue.SetCadences(ctx, s.pool, s.Settings.Recheck.Every)
}

// deleteExpired deletes the events and checks that are past their retention,
// dead index entries and old questions.
func (s *Service) deleteExpired(ctx context.Context) error {
	c := s.Settings
	_, trimErr := feed.Retention{Min: c.Feed.Retention, Max: c.Feed.MaxRetention}.Trim(ctx, s.pool)
	return errors.Join(
		trimErr,
		index.DeleteDeadEntries(ctx, s.pool),
		check.DeleteExpired(ctx, s.pool, c.Check.Retention),
		reconcile.DeleteOldQuestions(ctx, s.pool),
	)
}

func (s *Service) forgetter() retention.Forgetter {
	return retention.Forgetter{Pool: s.pool, After: s.Settings.Retention.ForgetAfter, Log: s.Log}
}
