package service

import (
	"cmp"
	"context"
	"os"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/lookup"
	"sverka/internal/postgres/embedded"
	"sverka/internal/queue"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/simulator"
	"sverka/internal/workers"
)

// Demo takes made-up codes through simulated days, on a database that is deleted when the service is closed.
type Demo struct {
	service *Service
	codes   int
}

// DemoSettings returns the settings for a demo's service. Of the user's, they keep nothing that could touch real data.
func DemoSettings(given config.Config) config.Config {
	c := config.Default()
	c.Database.Binaries, c.HTTP, c.Log = given.Database.Binaries, given.HTTP, given.Log
	c.API.RequestsPerSecond, c.Retry.Attempts, c.Token.INN = 1e6, 1, simulator.Owner
	return c
}

// StartDemo starts the database and the simulator. The service must have been made with Simulate and DemoSettings.
func (s *Service) StartDemo(ctx context.Context, codes int) (*Demo, error) {
	var dir string
	err := s.external.add(func() (_ func(), err error) {
		dir, err = os.MkdirTemp("", "sverka-demo-")
		return func() { _ = os.RemoveAll(dir) }, err
	})
	if err != nil {
		return nil, err
	}
	if err := s.connectEmbedded(ctx, embedded.Options{Dir: dir, Throwaway: true}); err != nil {
		return nil, err
	}
	if err := s.serveSimulator(simulator.New(simulator.Options{})); err != nil {
		return nil, err
	}
	return &Demo{s, codes}, s.openWorkers(ctx)
}

// AddCodes queues the made-up codes.
func (d *Demo) AddCodes(ctx context.Context, progress func(done, total int)) error {
	for from := 0; from < d.codes; from += queue.ChunkSize {
		chunk := make([]string, min(queue.ChunkSize, d.codes-from))
		for i := range chunk {
			chunk[i] = simulator.Code(from + i)
		}
		if _, err := queue.Add(ctx, d.service.pool, chunk, queue.AddOptions{Ref: "demo"}); err != nil {
			return err
		}
		progress(from+len(chunk), d.codes)
	}
	return nil
}

// CheckOn checks every code against the registry as it is on a simulated day, counted from 0.
func (d *Demo) CheckOn(ctx context.Context, day int, progress func(done, total int)) (RunResult, error) {
	d.service.simulator.SetDay(day)
	return d.service.run(ctx, workers.RunOptions{All: day > 0, Progress: progress})
}

// Discrepancies returns their summary.
func (d *Demo) Discrepancies(ctx context.Context) (summary reconcile.Summary, err error) {
	err = reconcile.Read(ctx, d.service.pool, reconcile.Filter{Accounts: roster.Everyone}, func(v *reconcile.View) (err error) {
		summary, err = v.Summary(ctx)
		return err
	})
	return summary, err
}

// DailyRunOn is CheckOn, recorded as a daily run.
func (d *Demo) DailyRunOn(ctx context.Context, day int, progress func(done, total int)) error {
	pool := d.service.pool
	if err := d.startDailyRun(ctx); err != nil {
		return err
	}
	if _, err := d.CheckOn(ctx, day, progress); err != nil {
		return err
	}
	runs, err := control.Runs(ctx, pool, roster.Everyone, 1)
	if err != nil {
		return err
	}
	return cmp.Or(runs[0].SetDue(ctx, pool, d.codes), runs[0].RecordProgress(ctx, pool, time.Hour, true))
}

// startDailyRun starts the run as a scheduled one, or the scheduler would add an empty run for today.
func (d *Demo) startDailyRun(ctx context.Context) error {
	now := time.Now()
	return control.Run{ScheduledFor: &now, Day: now, Deadline: now.Add(d.service.Settings.Recheck.Window)}.Start(ctx, d.service.pool)
}

// ChangedCode returns a code whose status changed from day 0 to day 1, or nil if there is none.
func (d *Demo) ChangedCode(ctx context.Context) (*lookup.Document, error) {
	for n := range d.codes {
		code := simulator.Code(n)
		if simulator.Truth(code, 0).Status == simulator.Truth(code, 1).Status {
			continue
		}
		shown, err := d.service.judge().Show(ctx, d.service.pool, roster.Everyone, code, time.Time{})
		if err != nil {
			return nil, err
		}
		changed := &lookup.Document{Code: shown}
		return changed, shown.EachVersion(ctx, func(v lookup.Version, _ *field.State) error {
			changed.Versions = append(changed.Versions, v)
			return nil
		})
	}
	return nil, nil
}

// Serve gives the web page something to show, and serves it until ctx ends: a few codes in ERROR,
// and the given day's run, which a low rate limit makes slow enough to watch.
func (d *Demo) Serve(ctx context.Context, day int) error {
	const requestsPerSecond, runSeconds = 5, 180
	s := d.service
	s.simulator.SetFault(simulator.SomeTimeOut)
	if _, err := s.engine.Run(ctx, workers.RunOptions{All: true, Limit: 50}); err != nil {
		return err
	}
	s.simulator.SetFault(simulator.NoFault)
	s.simulator.SetDay(day)
	if err := d.startDailyRun(ctx); err != nil {
		return err
	}
	s.Settings.API.RequestsPerSecond = requestsPerSecond
	s.Settings.Dispatcher.BatchSize = min(max(d.codes/(requestsPerSecond*runSeconds), 50), 1000)
	d.becomeSampleBuyer()
	s.engine, s.checker = nil, nil // Serve builds them anew.
	s.metrics = newMetrics(s.Version)
	return s.Serve(ctx, Reloads{})
}

// becomeSampleBuyer lets the page's sample be an incoming delivery. Its seller owns
// all of the simulator's goods, so the company now holds them as that seller's agent.
func (d *Demo) becomeSampleBuyer() {
	company := d.service.Settings.AllAccounts()[0]
	company.INN = simulator.Buyer
	company.SellsFor = config.Words{simulator.Owner}
	d.service.Settings.Accounts = map[string]*config.Account{company.Name: &company}
}
