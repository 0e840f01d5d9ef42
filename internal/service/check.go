package service

import (
	"cmp"
	"context"
	"iter"
	"sync"
	"time"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/files"
	"sverka/internal/leader"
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
	// Move, if set, moves the goods of the finished check while the workers still run. It returns the check as it then is.
	Move func(context.Context, *receipt.Desk, *check.Check) (*check.Check, error)
	// Done reads the finished check, which is deleted afterwards.
	Done func(*check.Checker, *check.Check) error
}

// Check gives a verdict on each entry. While no daemon leads, it asks the registry itself.
func (s *Service) Check(ctx context.Context, job CheckJob) error {
	if err := s.openForCheck(ctx); err != nil {
		return err
	}
	if err := s.Roster().Validate(ctx, job.Account); err != nil {
		return err
	}
	working, fail := context.WithCancelCause(s.WithStatementTimeout(ctx))
	defer fail(nil)
	stopWorkers := func() {}
	defer func() { stopWorkers() }()
	startWorkers := sync.OnceFunc(func() { stopWorkers = s.startAsking(working, fail) })
	if job.Scans == nil && job.Move == nil {
		job.Waiter = &check.Waiter{StartWorkers: startWorkers, Progress: job.Progress}
	}

	c, err := s.checks().Submit(working, job.Request, job.Entries)
	if err != nil {
		return cmp.Or(context.Cause(working), err)
	}
	defer s.checks().Delete(context.WithoutCancel(working), c.ID) //nolint:errcheck // If this fails, check.retention deletes it.
	defer c.Close()
	if job.Waiter == nil || !c.Done() {
		startWorkers()
		if c, err = s.awaitCheck(working, c, job); err != nil {
			return cmp.Or(context.Cause(working), err)
		}
	}
	stopWorkers()
	return job.Done(s.checks(), c)
}

func (s *Service) checks() *check.Checker {
	if s.checker == nil {
		c := s.Settings.Check
		s.checker = check.New(s.pool, s.hub, check.Options{
			Policy:    s.Policy(),
			Companies: s.companies(),
			Accounts:  s.Settings.AccountNames(), Timeout: c.Timeout, Simulated: s.Simulate, Metrics: s.metrics, Log: s.Log,
		})
	}
	return s.checker
}

// openForCheck opens the database. The settings for the registry are required only if no daemon
// leads, because this process must then ask the registry itself.
func (s *Service) openForCheck(ctx context.Context) error {
	var settingsErr error
	if !s.Simulate {
		settingsErr = s.Settings.RequireRegistry()
	}
	if settingsErr == nil {
		_, err := s.Database(ctx, CreateIfMissing)
		return err
	}
	pool, err := s.Database(ctx, MustExist)
	if err != nil {
		return err
	}
	l, err := leader.Read(ctx, pool)
	if err != nil || l.IsLiveDaemon() {
		return err
	}
	return settingsErr
}

// startAsking returns once there are workers, a daemon's or this process's. Before that, a check could find that nobody works for its account.
func (s *Service) startAsking(ctx context.Context, fail func(error)) (stop func()) {
	ready := wait.NewSignal()
	stopWorkers := wait.Go(ctx, func(ctx context.Context) {
		if err := s.assistWithoutDaemon(ctx, ready.Raise); ctx.Err() == nil {
			fail(err)
		}
	})
	select {
	case <-ready:
	case <-ctx.Done():
	}
	stopLoops := s.start(ctx, asking, s.loops(""))
	return func() {
		stopLoops()
		stopWorkers()
	}
}

// awaitCheck works on a stored check until it is done.
func (s *Service) awaitCheck(ctx context.Context, c *check.Check, job CheckJob) (*check.Check, error) {
	defer s.start(ctx, checking, s.loops(c.ID))()
	desk := receipt.NewDesk(s.pool, s.checks())
	c, err := waitAndScan(ctx, desk, c.ID, job)
	if err == nil && job.Move != nil {
		return job.Move(ctx, desk, c)
	}
	return c, err
}

func waitAndScan(ctx context.Context, desk *receipt.Desk, id string, job CheckJob) (*check.Check, error) {
	c, err := waitWithProgress(ctx, desk, id, job.Progress)
	if err != nil || job.Scans == nil {
		return c, err
	}
	if err := desk.ScanFile(ctx, id, job.Scans); err != nil {
		return nil, err
	}
	return waitWithProgress(ctx, desk, id, job.Progress)
}

func waitWithProgress(ctx context.Context, desk *receipt.Desk, id string, progress func(done, total int)) (*check.Check, error) {
	for {
		waiting, cancel := context.WithTimeout(ctx, progressInterval)
		c, err := desk.Wait(ctx, waiting, id)
		cancel()
		if err != nil || c.Done() {
			return c, err
		}
		progress(c.Judged, c.Lines)
	}
}

// assistWithoutDaemon waits until no daemon leads, and then works on urgent codes in this process
// until ctx ends. It calls ready once there are workers, a daemon's or its own.
func (s *Service) assistWithoutDaemon(ctx context.Context, ready func()) error {
	for {
		l, err := leader.Read(ctx, s.pool)
		if err == nil && !l.IsLiveDaemon() {
			break
		}
		ready()
		if !wait.For(ctx, time.Second) {
			return nil
		}
	}
	if err := s.prepareRegistry(); err != nil {
		return err
	}
	if err := s.buildWorkers(); err != nil {
		return err
	}
	return s.engine.Assist(ctx, ready)
}
