package workers

import (
	"context"
	"slices"
	"time"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/queue"
)

// Plan is the number of codes that are due, by lane.
type Plan struct {
	New     int `json:"new"`
	Recheck int `json:"recheck"`

	backlogs []batch.Backlog
}

// Plan counts what Run would check. It asks and writes nothing.
func (d *Engine) Plan(ctx context.Context, opts RunOptions) (Plan, error) {
	state, err := control.Read(ctx, d.pool)
	if err != nil {
		return Plan{}, err
	}
	var total Plan
	for _, a := range d.accounts {
		count := a.queue.Count
		if !state.HasDaemon() { // Run would first apply this process's cadences.
			count = func(ctx context.Context, backlog batch.Backlog) (int, error) {
				return a.countUnder(ctx, backlog, d.settings.Recheck.Every)
			}
		}
		plan, err := a.plan(ctx, opts, state.Now, count)
		if err != nil {
			return Plan{}, err
		}
		total.New, total.Recheck = total.New+plan.New, total.Recheck+plan.Recheck
	}
	return total, nil
}

// countUnder returns the size that the backlog would have if the codes followed the cadences in every.
func (a *accountWorkers) countUnder(ctx context.Context, backlog batch.Backlog, every map[string]int) (int, error) {
	applied, err := queue.HasCadences(ctx, a.pool, every)
	if err != nil {
		return 0, err
	}
	if applied || backlog.Lane != batch.Recheck || backlog.Due.All {
		return a.queue.Count(ctx, backlog)
	}
	retries, err := a.queue.Count(ctx, batch.Backlog{Lane: batch.Recheck, At: backlog.At})
	if err != nil {
		return 0, err
	}
	due, err := queue.CountUnder(ctx, a.pool, a.account.Name, every, backlog.Due.Since)
	return retries + due, err
}

func (a *accountWorkers) plan(ctx context.Context, opts RunOptions, now time.Time, count func(context.Context, batch.Backlog) (int, error)) (plan Plan, err error) {
	if opts.includes(batch.New) {
		backlog := batch.Backlog{Lane: batch.New, At: now}
		plan.backlogs = append(plan.backlogs, backlog)
		if plan.New, err = count(ctx, backlog); err != nil {
			return plan, err
		}
	}
	if !opts.includes(batch.Recheck) {
		return plan, nil
	}
	backlog := batch.Backlog{Lane: batch.Recheck, At: now, Due: batch.Due{Since: a.today(now)}}
	if opts.All {
		backlog.Due = batch.Due{Since: now, All: true}
	}
	plan.backlogs = append(plan.backlogs, backlog)
	if plan.Recheck, err = count(ctx, backlog); err != nil {
		return plan, err
	}
	failed, err := queue.CountTransientErrors(ctx, a.pool, a.account.Name, backlog.Due.Since)
	plan.Recheck += failed
	return plan, err
}

func (o RunOptions) includes(lane batch.Lane) bool {
	return len(o.Lanes) == 0 || slices.Contains(o.Lanes, lane)
}
