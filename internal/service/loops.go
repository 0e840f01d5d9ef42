package service

import (
	"context"
	"sync"
	"time"

	"sverka/internal/feed/index"
	"sverka/internal/queue"
	"sverka/internal/queue/inbox"
	"sverka/internal/retention"
)

// A job is what a process is doing. Jobs can be combined with |.
type job int

const (
	serving   job = 1 << iota // `serve`
	running                   // `run`
	checking                  // `check`
	following                 // `feed read --follow`
)

// These say how long events are collected, so that one transaction indexes many of them. Nobody waits for the index of a single run.
const daemonIndexDelay, runIndexDelay = 50 * time.Millisecond, 500 * time.Millisecond

// A loop is background work that ends only with its context.
type loop struct {
	neededFor job
	run       func(context.Context)
}

// loops is the list of all background loops. To add one, give its type a file and add a row here.
// (The loops that the workers themselves need are in package workers, so that other programs get them too.)
func (s *Service) loops(j job, onlyCheck string) []loop {
	loops := []loop{
		{serving | checking | following, func(ctx context.Context) { s.hub.Listen(ctx, s.pool) }},
		{serving | checking, func(ctx context.Context) { s.checks().Run(ctx, onlyCheck) }},
		{serving | running, s.indexUpdater(j).Run},
		{serving, func(ctx context.Context) { s.inbox().Run(ctx) }},
		{serving, s.cleaner().Run},
		{serving, s.forgetter().Run},
		{serving, s.reviewer(nil).Run},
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

// startLoops starts the loops that the job needs. They run until ctx ends or stop is called; stop
// waits for them to end. If onlyCheck is not empty, the process works only on the check with that id.
func (s *Service) startLoops(ctx context.Context, j job, onlyCheck string) (stop func()) {
	ctx, cancel := context.WithCancel(s.WithStatementTimeout(ctx))
	var started sync.WaitGroup
	for _, l := range s.loops(j, onlyCheck) {
		if l.neededFor&j != 0 {
			started.Go(func() { l.run(ctx) })
		}
	}
	return func() {
		cancel()
		started.Wait()
	}
}

func (s *Service) indexUpdater(j job) index.Updater {
	updater := index.Updater{Pool: s.pool, Hub: s.hub, Log: s.Log, BatchDelay: runIndexDelay}
	if j == serving {
		updater.BatchDelay, updater.Metrics = daemonIndexDelay, s.metrics
	}
	return updater
}

func (s *Service) inbox() inbox.Inbox {
	return inbox.Inbox{Pool: s.pool, Accounts: s.Settings.AccountNames(), Metrics: queue.NewMetrics(s.metrics, "inbox"), Log: s.Log}
}

func (s *Service) forgetter() retention.Forgetter {
	return retention.Forgetter{Pool: s.pool, After: s.Settings.Retention.ForgetAfter, Log: s.Log}
}
