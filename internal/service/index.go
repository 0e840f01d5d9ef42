package service

import (
	"context"

	"sverka/internal/feed/index"
	"sverka/internal/leader"
	"sverka/internal/queue/bucket"
)

// quickCatchUp is a number of events that are applied faster than a user reads a warning about them.
const quickCatchUp = 2000

// IndexForSearch opens an index, and brings it up to date unless the leader is busy doing so. In that
// case it also returns how far the index has come.
func (s *Service) IndexForSearch(ctx context.Context, name string, progress func(done, total int)) (_ index.Index, behind *index.Progress, err error) {
	pool, err := s.Database(ctx, MustExist)
	if err != nil {
		return index.Index{}, nil, err
	}
	x, err := index.Open(ctx, pool, name)
	if err != nil {
		return x, nil, err
	}
	l, err := leader.Read(ctx, pool)
	if err != nil {
		return x, nil, err
	}
	p, err := x.Progress(ctx)
	switch {
	case err != nil:
		return x, nil, err
	case !p.Building && p.Events == 0:
		return x, nil, nil
	case l.Alive && (p.Building || p.Events > quickCatchUp):
		return x, &p, nil
	}
	err = s.CatchUpIndex(ctx, &x, progress)
	return x, nil, err
}

// CatchUpIndex finishes the build of an index, and applies the events that it has not seen.
func (s *Service) CatchUpIndex(ctx context.Context, x *index.Index, progress func(done, total int)) error {
	total, err := bucket.Total(ctx, s.pool)
	if err != nil {
		return err
	}
	return x.CatchUp(ctx, func(built int64) { progress(int(built), int(max(built, total.Codes()))) })
}

// CatchUpIndexes does the same for all indexes.
func (s *Service) CatchUpIndexes(ctx context.Context) error {
	return s.indexUpdater(running).CatchUp(ctx)
}
