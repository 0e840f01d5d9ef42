package service

import (
	"context"
	"time"

	"sverka/internal/feed/index"
	"sverka/internal/leader"
	"sverka/internal/queue"
	"sverka/internal/queue/inbox"
	"sverka/internal/wait"
)

// A job is what a process is doing. Jobs can be combined with |.
type job int

const (
	serving   job = 1 << iota // `serve`
	running                   // `run`
	asking                    // `check`, from the first answer that it needs
	checking                  // `check`, once it is stored
	following                 // `feed read --follow`
)

const (
	// cadenceInterval limits how long a bucket can keep the setting that an earlier leader was still writing.
	cadenceInterval = time.Minute
	cleanInterval   = 10 * time.Minute
	// These say how long events are collected, so that one transaction indexes many of them.
	// Nobody waits for the index of a single run.
	daemonIndexDelay = 50 * time.Millisecond
	runIndexDelay    = 500 * time.Millisecond
)

// A loop is background work that ends only with its context. To add one, add a row to loops or
// to leaderLoops. The loops that the workers themselves need are started by the workers.
type loop struct {
	neededFor job
	run       func(context.Context)
}

// loops are those that every process runs for its job. Any number of processes may run them at once.
// If onlyCheck is not empty, the process works only on the check with that id.
func (s *Service) loops(onlyCheck string) []loop {
	loops := []loop{
		{serving | asking | following, func(ctx context.Context) { s.hub.Listen(ctx, s.pool) }},
		{serving | checking, func(ctx context.Context) { s.checks().Run(ctx, onlyCheck) }},
		{serving, func(ctx context.Context) { s.inbox().Run(ctx) }},
		{serving, func(ctx context.Context) { s.balanceScheduler().Run(ctx) }},
	}
	for _, a := range s.accounts {
		loops = append(loops, loop{serving, a.RefreshToken})
	}
	for _, sender := range s.webhooks {
		loops = append(loops, loop{serving, func(ctx context.Context) { sender.Run(ctx, s.pool, s.hub) }})
	}
	return loops
}

// leaderLoops are the upkeep, which a process does only while it leads. A `run` does most of it
// once, before or after its work: see Service.run.
func (s *Service) leaderLoops(j job) []loop {
	return []loop{
		{serving | running, s.indexUpdater(j).Run},
		{serving, s.repeat(cadenceInterval, "apply recheck.every", s.applyCadences)},
		{serving, s.repeat(cleanInterval, "delete expired data", s.deleteExpired)},
		{serving, s.forgetter().Run},
		{serving, s.reviewer(nil).Run},
	}
}

// start starts those of the loops that the job needs. They run until ctx ends or stop is called;
// stop waits for them to end.
func (s *Service) start(ctx context.Context, j job, loops []loop) (stop func()) {
	var needed []func(context.Context)
	for _, l := range loops {
		if l.neededFor&j != 0 {
			needed = append(needed, l.run)
		}
	}
	return wait.Go(s.WithStatementTimeout(ctx), needed...)
}

// stayCandidate keeps the process in the election, and runs the leader's loops whenever it leads.
func (s *Service) stayCandidate(ctx context.Context, j job, c leader.Candidate) (stop func()) {
	loops := s.leaderLoops(j)
	return wait.Go(ctx, func(ctx context.Context) {
		c.Run(ctx, func(leading context.Context) {
			stopLoops := s.start(leading, j, loops)
			<-leading.Done()
			stopLoops()
		})
	})
}

func (s *Service) indexUpdater(j job) index.Updater {
	updater := index.Updater{Pool: s.pool, Hub: s.hub, Log: s.Log, BatchDelay: runIndexDelay}
	if j == serving {
		updater.BatchDelay = daemonIndexDelay
		updater.Lag = index.NewLagHistogram(s.metrics)
	}
	return updater
}

func (s *Service) inbox() inbox.Inbox {
	return inbox.Inbox{Pool: s.pool, Accounts: s.Settings.AccountNames(), Metrics: queue.NewMetrics(s.metrics, "inbox"), Log: s.Log}
}
