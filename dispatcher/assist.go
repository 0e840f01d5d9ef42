package dispatcher

import (
	"context"

	"sverka/batch"
)

// Assist works on urgent codes alone until ctx ends, and then releases what it has in
// hand. It is for a process that needs some answers while no other serves. Like Run, it
// fails at once on a refusal that waiting cannot mend.
func (d *Dispatcher) Assist(ctx context.Context) error {
	if err := d.bindHost(ctx); err != nil {
		return err
	}
	hasty := *d
	hasty.opts.Grace = 0
	s := hasty.newShift([]batch.Lane{batch.New}, false)
	s.ordinary.urgentOnly = true
	return s.work(ctx, func(ctx context.Context) error {
		<-ctx.Done()
		return nil
	})
}
