package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sverka/batch"
	"sverka/internal/account"
	"sverka/internal/control"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/workers"
)

// RunResult is what one run did, also if it ended in an error.
type RunResult struct {
	batch.Result
	// RejectedRows are those of the inbox that held no valid code.
	RejectedRows int
	Elapsed      time.Duration
}

// Run takes in the inbox, checks the codes that are due, and does the upkeep that a daemon would.
func (s *Service) Run(ctx context.Context, opts workers.RunOptions) (RunResult, error) {
	if err := s.openWorkers(ctx); err != nil {
		return RunResult{}, err
	}
	if err := cmp.Or(s.noteOverruledSettings(ctx), s.noteMissingAccounts(ctx)); err != nil {
		return RunResult{}, err
	}
	rejected, err := s.inbox().Drain(ctx)
	if err != nil {
		return RunResult{}, err
	}
	if err := s.forgetOld(ctx, opts); err != nil {
		return RunResult{}, err
	}
	result, err := s.run(ctx, opts)
	result.RejectedRows = rejected
	return result, err
}

func (s *Service) run(ctx context.Context, opts workers.RunOptions) (RunResult, error) {
	began := time.Now()
	stopLoops := s.startLoops(ctx, running, "")
	result, err := s.runAndReview(ctx, opts)
	stopLoops()
	if err == nil {
		s.finishUpkeep(s.WithStatementTimeout(ctx))
	}
	return RunResult{Result: result, Elapsed: time.Since(began)}, err
}

// runAndReview also checks the codes that the reviews find in boxes, one level of boxes at a time.
func (s *Service) runAndReview(ctx context.Context, opts workers.RunOptions) (total batch.Result, err error) {
	checksNew := opts.Limit == 0 && (len(opts.Lanes) == 0 || slices.Contains(opts.Lanes, batch.New))
	for {
		result, err := s.engine.Run(ctx, opts)
		if total.Add(result); err != nil {
			return total, err
		}
		if queued, err := s.Review(ctx, reconcile.Everything, nil); err != nil || queued == 0 || !checksNew {
			return total, err
		}
		opts.Lanes, opts.All = []batch.Lane{batch.New}, false
	}
}

// forgetOld applies retention.forget_after before a re-check. A daemon does so by its own settings.
func (s *Service) forgetOld(ctx context.Context, opts workers.RunOptions) error {
	state, err := control.Read(ctx, s.pool)
	if err != nil || state.HasDaemon() || len(opts.Lanes) > 0 && !slices.Contains(opts.Lanes, batch.Recheck) {
		return err
	}
	return s.forgetter().ForgetOld(ctx)
}

func (s *Service) finishUpkeep(ctx context.Context) {
	if err := s.CatchUpIndexes(ctx); err != nil && ctx.Err() == nil {
		s.Log.Warn("could not bring the indexes up to date", "error", err)
	}
	// A daemon deletes expired data by its own settings.
	if state, err := control.Read(ctx, s.pool); err == nil && !state.HasDaemon() {
		s.cleaner().deleteExpired(ctx)
	}
}

// Plan is what a run would do.
type Plan struct {
	workers.Plan
	Due      int `json:"due"`
	Requests int `json:"requests"`
	// AtLeast is the time that the rate limits allow.
	AtLeast time.Duration `json:"-"`
}

// Plan counts what Run would check. It needs no registry.
func (s *Service) Plan(ctx context.Context, opts workers.RunOptions) (plan Plan, err error) {
	pool, err := s.Database(ctx, MustExist)
	if err == nil {
		err = s.noteOverruledSettings(ctx)
	}
	if err != nil {
		return Plan{}, err
	}
	shared, size := account.Options{Pool: pool, Settings: s.Settings, Log: s.Log}, s.Settings.Dispatcher.BatchSize
	for _, a := range s.Settings.AllAccounts() {
		own, err := workers.New(shared, account.WithRegistry(shared, a, nil)).Plan(ctx, opts)
		if err != nil {
			return Plan{}, err
		}
		due := own.New + own.Recheck
		if opts.Limit > 0 {
			due = min(due, opts.Limit-plan.Due)
		}
		requests := (due + size - 1) / size
		plan.New, plan.Recheck, plan.Due, plan.Requests = plan.New+own.New, plan.Recheck+own.Recheck, plan.Due+due, plan.Requests+requests
		plan.AtLeast = max(plan.AtLeast, time.Duration(float64(requests)/a.RequestsPerSecond*float64(time.Second)))
	}
	return plan, nil
}

// noteMissingAccounts tells the user whose codes a run leaves alone.
func (s *Service) noteMissingAccounts(ctx context.Context) error {
	all, err := s.Roster().All(ctx)
	if missing := slices.DeleteFunc(all, roster.Set(s.Settings.AccountNames()).Has); len(missing) > 0 {
		s.Note("These accounts are missing from the settings, so this run leaves their codes alone: " + strings.Join(missing, ", ") + ".")
	}
	return err
}

// sharedSettings are those that reschedule or delete the data of all processes.
func (s *Service) sharedSettings() control.Settings {
	c := s.Settings
	var every, forgetAfter []string
	for _, status := range slices.Sorted(maps.Keys(c.Retention.ForgetAfter)) {
		forgetAfter = append(forgetAfter, fmt.Sprint(status, ": ", c.Retention.ForgetAfter[status]))
	}
	for _, status := range slices.Sorted(maps.Keys(c.Recheck.Every)) {
		if days := c.Recheck.Every[status]; days == 0 {
			every = append(every, status+": never")
		} else if days > 1 {
			every = append(every, fmt.Sprint(status, ": ", days))
		}
	}
	return control.Settings{
		"recheck.every":          "{" + strings.Join(every, ", ") + "}",
		"feed.retention":         c.Feed.Retention.String(),
		"feed.max_retention":     c.Feed.MaxRetention.String(),
		"check.retention":        c.Check.Retention.String(),
		"retention.forget_after": "{" + strings.Join(forgetAfter, ", ") + "}",
	}
}

// noteOverruledSettings tells the user which shared settings differ from those of a live daemon.
func (s *Service) noteOverruledSettings(ctx context.Context) error {
	state, err := control.Read(ctx, s.pool)
	if err != nil || !state.HasDaemon() {
		return err
	}
	differences, err := s.sharedSettings().Differences(ctx, s.pool)
	if len(differences) > 0 {
		s.Note("These settings differ from those of the running `sverka serve`, whose values hold: " + strings.Join(differences, "; ") + ".")
	}
	return err
}
