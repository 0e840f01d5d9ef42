package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sverka/dispatcher"
	"sverka/internal/control"
	"sverka/internal/simulator"
)

// stage gives the web page something to show, and serves it: past runs, a few codes in
// ERROR, and a run that a low quota makes slow enough to watch.
func (d *demo) stage(ctx context.Context) (err error) {
	const days, minutes = 6, 3
	d.tell("\nPlaying a few more days for the web page.")
	for day := 2; day < days && err == nil; day++ {
		err = d.playDay(ctx, day)
	}
	if err != nil {
		return err
	}
	today := control.Run{Day: time.Now(), Deadline: time.Now().Add(d.settings.Recheck.Window)}
	d.registry.SetFault(simulator.SomeTimeOut)
	if _, err := d.service.dispatcher.Run(ctx, dispatcher.RunOptions{All: true, Limit: 50}); err != nil {
		return err
	}
	d.registry.SetFault(simulator.NoFault)
	d.registry.SetDay(days)
	if err := today.Start(ctx, d.service.pool); err != nil {
		return err
	}

	settings := d.settings
	settings.Log = d.given.Log
	settings.API.RequestsPerSecond = 5
	settings.Dispatcher.BatchSize = min(max(d.Codes/(5*60*minutes), 50), 1000)
	d.use(settings)
	d.metrics, d.sample = newMetrics(), d.registry.Delivery()
	s, err := d.wire(d.service.pool)
	if err != nil {
		return err
	}
	d.tell("Open the address below in a browser, and try the sample delivery there. Ctrl-C ends the demo.")
	return d.serve(ctx, s)
}

// playDay is a daily run that does not wait for midnight.
func (d *demo) playDay(ctx context.Context, day int) error {
	pool := d.service.pool
	d.registry.SetDay(day)
	if err := (control.Run{Day: time.Now(), Deadline: time.Now().Add(d.settings.Recheck.Window)}).Start(ctx, pool); err != nil {
		return err
	}
	if _, _, err := d.timedRun(ctx, d.service, fmt.Sprint("day ", day), dispatcher.RunOptions{All: true}); err != nil {
		return err
	}
	runs, err := control.Runs(ctx, pool, 1)
	if err != nil {
		return err
	}
	return cmp.Or(runs[0].SetDue(ctx, pool, d.Codes), runs[0].RecordProgress(ctx, pool, time.Hour, true))
}
