package service

import (
	"context"

	"sverka/internal/code/rules"
	"sverka/internal/control"
	"sverka/internal/reconcile"
)

// Policy returns the settings that the rules depend on.
func (s *Service) Policy() rules.Policy {
	c := s.Settings.Check
	return rules.Policy{MinShelfLife: c.Expiring, MinShelfLifeByGroup: c.ExpiringByGroup, OwnerUntrackedGroups: c.OwnerUntrackedGroups}
}

func (s *Service) reconcileSettings() reconcile.Settings {
	owners, _ := s.Settings.TaxNumbers() // Without them all, no owner is judged.
	return reconcile.Settings{Owners: owners, Expiring: s.Settings.Check.Expiring, Policy: s.Policy()}
}

func (s *Service) reviewer(progress func(codes int)) reconcile.Reviewer {
	return reconcile.Reviewer{Pool: s.pool, Log: s.Log, Progress: progress}
}

// Review brings the discrepancies up to date, and returns how many codes it found in boxes and queued.
// A live daemon's settings hold. The database must be open, and progress may be nil.
func (s *Service) Review(ctx context.Context, depth reconcile.Depth, progress func(codes int)) (queued int, err error) {
	ctx = s.WithStatementTimeout(ctx)
	state, err := control.Read(ctx, s.pool)
	if err != nil {
		return 0, err
	}
	inForce, err := s.reconcileSettings().Store(ctx, s.pool, !state.HasDaemon())
	if err != nil {
		return 0, err
	} else if !inForce && depth == reconcile.Always {
		s.Note("The tax numbers or the settings under `check` differ from those of the running `sverka serve`, whose values hold.")
	}
	return s.reviewer(progress).CatchUp(ctx, depth)
}
