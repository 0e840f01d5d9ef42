package service

import (
	"cmp"
	"context"
	"iter"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/internal/check"
	"sverka/internal/control"
	"sverka/internal/files"
	"sverka/internal/wait"
)

// progressInterval is how often a running check reports its progress.
const progressInterval = 500 * time.Millisecond

// CheckJob is one check that a command waits for.
type CheckJob struct {
	check.Request
	Entries iter.Seq2[files.Entry, error]
	// Scans, if set, are matched against the entries.
	Scans iter.Seq2[files.Entry, error]
	// Progress is called regularly with the number of lines that have a verdict, and the number of all lines.
	Progress func(done, total int)
	// Done reads the finished check, which is deleted afterwards.
	Done func(*check.Checker, *check.Check) error
}

// Check gives a verdict on each entry. While no daemon is alive, it asks the registry itself.
func (s *Service) Check(ctx context.Context, job CheckJob) error {
	if err := s.openForCheck(ctx); err != nil {
		return err
	}
	if err := s.Roster().Validate(ctx, job.Account); err != nil {
		return err
	}
	c, err := s.checks().Submit(ctx, job.Request, job.Entries)
	if err != nil {
		return err
	}
	defer s.checks().Delete(s.WithStatementTimeout(context.WithoutCancel(ctx)), c.ID) //nolint:errcheck // If this fails, check.retention deletes it.

	if c, err = s.awaitCheck(s.WithStatementTimeout(ctx), c, job); err != nil {
		return err
	}
	return job.Done(s.checks(), c)
}

func (s *Service) checks() *check.Checker {
	if s.checker == nil {
		c := s.Settings.Check
		s.checker = check.New(s.pool, s.hub, check.Options{
			Policy:   s.Policy(),
			Accounts: s.Settings.AccountNames(), Timeout: c.Timeout, Simulated: s.Simulate, Metrics: s.metrics, Log: s.Log,
		})
	}
	return s.checker
}

// openForCheck opens the database. The settings for the registry are required only if no daemon
// is running, because this process must then ask the registry itself.
func (s *Service) openForCheck(ctx context.Context) error {
	var settingsErr error
	if !s.Simulate {
		settingsErr = s.Settings.RequireRegistry()
	}
	mode := CreateIfMissing
	if settingsErr != nil {
		mode = MustExist
	}
	if _, err := s.Database(ctx, mode); err != nil {
		return err
	}
	state, err := control.Read(ctx, s.pool)
	if err != nil || state.HasDaemon() {
		return err
	}
	return settingsErr
}

func (s *Service) awaitCheck(ctx context.Context, c *check.Check, job CheckJob) (_ *check.Check, err error) {
	ctx, stop := context.WithCancel(ctx)
	workers, ctx := errgroup.WithContext(ctx)
	stopLoops := s.start(ctx, checking, s.loops(c.ID))
	workers.Go(func() error { return s.assistWithoutDaemon(ctx) })
	c, err = s.waitWithProgress(ctx, c, job.Progress)
	if err == nil && job.Scans != nil {
		var scanned *check.Receiving
		if scanned, err = s.checks().Scan(ctx, c.ID, job.Scans, check.ScanOptions{KeepUnreadable: true}); err == nil {
			c, err = s.waitWithProgress(ctx, &scanned.Check, job.Progress)
		}
	}
	stop()
	stopLoops()
	if workersErr := workers.Wait(); err != nil {
		return nil, cmp.Or(workersErr, err)
	}
	return c, nil
}

func (s *Service) waitWithProgress(ctx context.Context, c *check.Check, progress func(done, total int)) (_ *check.Check, err error) {
	for err == nil && !c.Done() {
		progress(c.Counts.Total(), c.Lines)
		waiting, cancel := context.WithTimeout(ctx, progressInterval)
		c, err = s.checks().Wait(ctx, waiting, c.ID)
		cancel()
	}
	return c, err
}

// assistWithoutDaemon waits until no daemon is running, and then works on urgent codes in this process.
func (s *Service) assistWithoutDaemon(ctx context.Context) error {
	for ok := true; ok; ok = wait.For(ctx, time.Second) {
		if state, err := control.Read(ctx, s.pool); err != nil || state.HasDaemon() {
			continue
		}
		if err := s.prepareRegistry(); err != nil {
			return err
		}
		if err := s.buildWorkers(); err != nil {
			return err
		}
		return s.engine.Assist(ctx, nil)
	}
	return nil
}
