package workers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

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

// PlanOptions describe a run for one account.
type PlanOptions struct {
	Run     RunOptions
	Account string
	// Timezone is that of "today".
	Timezone *time.Location
	// Every is the recheck.every to assume. With nil, the codes keep the cadences that are stored.
	// An empty map that is not nil makes every status daily.
	Every map[string]int
}

// PlanRun counts what a run would check. It asks the registry nothing, and writes nothing.
func PlanRun(ctx context.Context, pool *pgxpool.Pool, opts PlanOptions) (Plan, error) {
	state, err := control.Read(ctx, pool)
	if err != nil {
		return Plan{}, err
	}
	return planAt(ctx, pool, opts, state.Of(opts.Account))
}

// planAt counts the codes that are due in the given state of the account.
func planAt(ctx context.Context, pool *pgxpool.Pool, opts PlanOptions, state *control.AccountState) (Plan, error) {
	var plan Plan
	for _, lane := range opts.Run.lanes() {
		backlog := batch.Backlog{Lane: lane, At: state.Now}
		if lane == batch.Recheck {
			backlog.Due = opts.due(state)
		}
		plan.backlogs = append(plan.backlogs, backlog)

		due, err := opts.count(ctx, pool, backlog)
		if err != nil {
			return Plan{}, err
		}
		if lane == batch.New {
			plan.New = due
			continue
		}
		failed, err := queue.CountTransientErrors(ctx, pool, opts.Account, backlog.Due.Since)
		if err != nil {
			return Plan{}, err
		}
		plan.Recheck = due + failed
	}
	return plan, nil
}

// due says which known codes a run that starts now re-checks. It never opens one of
// the day's later runs, so it is cheap to repeat.
func (o PlanOptions) due(state *control.AccountState) batch.Due {
	if o.Run.All {
		return batch.Due{Since: state.Now, All: true}
	}
	return batch.Due{Since: state.DueSince(o.Timezone)}
}

// count returns the size that the backlog has under the cadences to assume.
func (o PlanOptions) count(ctx context.Context, pool *pgxpool.Pool, backlog batch.Backlog) (int, error) {
	codes := batch.NewQueue(pool, batch.Options{Account: o.Account})
	if o.Every == nil || backlog.Lane != batch.Recheck || backlog.Due.All {
		return codes.Count(ctx, backlog)
	}
	applied, err := queue.HasCadences(ctx, pool, o.Every)
	if err != nil {
		return 0, err
	}
	if applied {
		return codes.Count(ctx, backlog)
	}
	retries, err := codes.Count(ctx, batch.Backlog{Lane: batch.Recheck, At: backlog.At})
	if err != nil {
		return 0, err
	}
	due, err := queue.CountUnder(ctx, pool, o.Account, o.Every, backlog.Due.Since)
	return retries + due, err
}
