package service

import (
	"context"
	"maps"
	"time"

	"sverka/internal/leader"
	"sverka/internal/workers"
)

// Plan is what a run would do.
type Plan struct {
	workers.Plan
	Due      int `json:"due"`
	Requests int `json:"requests"`
	// AtLeast is the time that the rate limits allow.
	AtLeast time.Duration `json:"-"`
}

// Plan counts what Run would check. It needs no registry.
func (s *Service) Plan(ctx context.Context, opts workers.RunOptions) (plan Plan, err error) {
	pool, err := s.Database(ctx, MustExist)
	if err != nil {
		return Plan{}, err
	}
	l, err := leader.Read(ctx, pool)
	if err != nil {
		return Plan{}, err
	}
	planned := workers.PlanOptions{Run: opts, Timezone: s.Settings.Recheck.Timezone.Location}
	if l.Alive {
		s.noteOverruled(s.sharedSettings(), l)
	} else { // A run would lead, and first apply this process's cadences.
		planned.Every = map[string]int{}
		maps.Copy(planned.Every, s.Settings.Recheck.Every)
	}
	size := s.Settings.Dispatcher.BatchSize
	for _, a := range s.Settings.AllAccounts() {
		planned.Account = a.Name
		own, err := workers.PlanRun(ctx, pool, planned)
		if err != nil {
			return Plan{}, err
		}
		due := own.New + own.Recheck
		if opts.Limit > 0 {
			due = min(due, opts.Limit-plan.Due)
		}
		requests := (due + size - 1) / size
		plan.New += own.New
		plan.Recheck += own.Recheck
		plan.Due += due
		plan.Requests += requests
		plan.AtLeast = max(plan.AtLeast, time.Duration(float64(requests)/a.RequestsPerSecond*float64(time.Second)))
	}
	return plan, nil
}
