package main

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

type job struct {
	CIS string `json:"cis"`
}

func (job) Kind() string { return "check" }

// measureRiver measures River with one job for each code. It does not count the time
// to insert the jobs, although a daily run would need that every day.
func (e *env) measureRiver() []sample {
	d := e.database("river")
	defer d.drop()
	driver := riverpgxv5.New(d.pool)
	must(must(rivermigrate.New(driver, nil)).Migrate(e.ctx, rivermigrate.DirectionUp, nil))
	client := must(river.NewClient(driver, &river.Config{}))
	return d.repeat(func() sample {
		d.exec("TRUNCATE river_job")
		var jobs []river.InsertManyParams
		for i := range e.codes {
			jobs = append(jobs, river.InsertManyParams{Args: job{nthCode(i)}})
			if len(jobs) == 10_000 || i == e.codes-1 {
				must(client.InsertManyFast(e.ctx, jobs))
				jobs = jobs[:0]
			}
		}
		d.exec("VACUUM ANALYZE river_job")
		run, _ := d.measure(d.baseline("river", strconv.Itoa(e.codes)), e.codes)
		expect("jobs completed", queryValue[int](d, "SELECT count(*) FROM river_job WHERE state = 'completed'"), e.codes)
		return run
	})
}

// runRiver runs jobs that do nothing, with the settings of River's own benchmark.
func runRiver(ctx context.Context, databaseURL, count string) {
	pool := must(pgxpool.New(ctx, databaseURL+"&pool_max_conns=10"))
	defer pool.Close()
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[job]) error { return nil }))
	client := must(river.NewClient(riverpgxv5.New(pool), &river.Config{
		FetchCooldown: 2 * time.Millisecond, FetchPollInterval: 20 * time.Millisecond,
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2000}}, Workers: workers,
	}))
	completed, unsubscribe := client.SubscribeConfig(&river.SubscribeConfig{
		ChanSize: 75_000, Kinds: []river.EventKind{river.EventKindJobCompleted},
	})
	defer unsubscribe()
	mustSucceed(client.Start(ctx))
	for range must(strconv.Atoi(count)) {
		<-completed
	}
	mustSucceed(client.Stop(ctx))
}
