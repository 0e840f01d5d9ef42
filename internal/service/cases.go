package service

import (
	"context"

	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/usecase"
)

// Cases returns the use cases for a command. They open the database when they first need it,
// and call review to bring the discrepancies up to date.
func (s *Service) Cases(review func(context.Context, reconcile.Depth) error) *usecase.Cases {
	return &usecase.Cases{
		Open: func(ctx context.Context, create bool) (roster.Roster, error) {
			if _, err := s.Database(ctx, OpenMode(create)); err != nil {
				return roster.Roster{}, err
			}
			return s.Roster(), nil
		},
		Review:        review,
		TaxNumbers:    s.Settings.TaxNumbers,
		TaxNumbersOf:  s.Settings.TaxNumbersOf,
		Judge:         s.judge(),
		StatusOptions: s.statusOptions(),
	}
}
