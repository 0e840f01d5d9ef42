package service

import (
	"context"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/leader"
	"sverka/internal/lookup"
	"sverka/internal/reconcile"
)

// Policy returns the settings that the rules depend on.
func (s *Service) Policy() rules.Policy {
	c := s.Settings.Check
	return rules.Policy{MinShelfLife: c.Expiring, MinShelfLifeByGroup: c.ExpiringByGroup, OwnerUntrackedGroups: c.OwnerUntrackedGroups}
}

func (s *Service) judge() lookup.Judge {
	c := s.Settings.Recheck
	return lookup.Judge{
		Policy:   s.Policy(),
		Schedule: known.Schedule{Times: c.Schedule.Schedule, Timezone: c.Timezone.Location, Window: c.Window},
	}
}

func (s *Service) reviewer(progress func(codes int)) reconcile.Reviewer {
	return reconcile.Reviewer{Pool: s.pool, Log: s.Log, Progress: progress}
}

// Review brings the discrepancies up to date, and returns how many codes it found in boxes and queued.
// The leader's settings hold, or this process's if nobody leads. The database must be open, and progress may be nil.
func (s *Service) Review(ctx context.Context, depth reconcile.Depth, progress func(codes int)) (queued int, err error) {
	ctx = s.WithStatementTimeout(ctx)
	ours := s.sharedSettings()
	ours.Upkeep = nil
	l, err := leader.Offer(ctx, s.pool, ours)
	if err != nil {
		return 0, err
	}
	if depth == reconcile.Everything {
		s.noteOverruled(ours, l)
	}
	return s.reviewer(progress).CatchUp(ctx, depth)
}
