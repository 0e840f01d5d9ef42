package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"sverka/batch"
	"sverka/internal/leader"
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

// Run takes in the inbox and checks the codes that are due. If it leads, it also does the upkeep.
func (s *Service) Run(ctx context.Context, opts workers.RunOptions) (RunResult, error) {
	if err := s.openWorkers(ctx); err != nil {
		return RunResult{}, err
	}
	if err := s.noteMissingAccounts(ctx); err != nil {
		return RunResult{}, err
	}
	rejected, err := s.inbox().Drain(ctx)
	if err != nil {
		return RunResult{}, err
	}
	result, err := s.run(ctx, opts)
	result.RejectedRows = rejected
	return result, err
}

func (s *Service) run(ctx context.Context, opts workers.RunOptions) (RunResult, error) {
	candidate := s.candidate(running, s.pool)
	l, err := candidate.Enter(ctx)
	if err != nil {
		return RunResult{}, err
	}
	defer candidate.Resign(ctx)
	defer s.stayCandidate(ctx, running, candidate)()
	s.noteOverruled(candidate.Settings, l)
	if l.Is(s.node) {
		if err := s.upkeepBeforeRun(ctx, opts); err != nil {
			return RunResult{}, err
		}
	}
	began := time.Now()
	result, err := s.runAndReview(ctx, opts)
	if err == nil {
		s.upkeepAfterRun(s.WithStatementTimeout(ctx), candidate)
	}
	return RunResult{Result: result, Elapsed: time.Since(began)}, err
}

// runAndReview also checks the codes that the reviews find in boxes, one level of boxes at a time.
func (s *Service) runAndReview(ctx context.Context, opts workers.RunOptions) (total batch.Result, err error) {
	checksNew := opts.Limit == 0 && (len(opts.Lanes) == 0 || slices.Contains(opts.Lanes, batch.New))
	for {
		result, err := s.engine.Run(ctx, opts)
		total.Add(result)
		if err != nil {
			return total, err
		}
		queued, err := s.Review(ctx, reconcile.Everything, nil)
		if err != nil || queued == 0 || !checksNew {
			return total, err
		}
		opts.Lanes = []batch.Lane{batch.New}
		opts.All = false
	}
}

// upkeepBeforeRun applies the settings that decide which codes are due.
func (s *Service) upkeepBeforeRun(ctx context.Context, opts workers.RunOptions) error {
	if err := s.applyCadences(ctx); err != nil {
		return err
	}
	if len(opts.Lanes) > 0 && !slices.Contains(opts.Lanes, batch.Recheck) {
		return nil
	}
	return s.forgetter().ForgetOld(ctx)
}

// upkeepAfterRun does the rest of the upkeep, if the process leads now. The run has succeeded in any case.
func (s *Service) upkeepAfterRun(ctx context.Context, candidate leader.Candidate) {
	l, err := candidate.Renew(ctx)
	s.warnOfFailure(ctx, "do the upkeep", err)
	if l.Is(s.node) {
		s.warnOfFailure(ctx, "bring the indexes up to date", s.CatchUpIndexes(ctx))
		s.warnOfFailure(ctx, "delete expired data", s.deleteExpired(ctx))
	}
}

// noteMissingAccounts tells the user whose codes a run leaves alone.
func (s *Service) noteMissingAccounts(ctx context.Context) error {
	all, err := s.Roster().All(ctx)
	if missing := slices.DeleteFunc(all, roster.SetOf(s.Settings.AccountNames()...).Has); len(missing) > 0 {
		s.Note("These accounts are missing from the settings, so this run leaves their codes alone: " + strings.Join(missing, ", ") + ".")
	}
	return err
}
