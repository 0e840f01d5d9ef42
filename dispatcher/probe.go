package dispatcher

import (
	"context"
	"errors"

	"sverka/api"
	"sverka/internal/code/cis"
	"sverka/internal/quota"
)

// keepProbing tests the registry whenever the open breaker says that it is time.
func (s *shift) keepProbing(ctx context.Context) {
	for {
		select {
		case <-s.probe:
			s.complain(ctx, s.breaker.Probe(ctx, s.tryRegistry))
		case <-ctx.Done():
			return
		}
	}
}

// tryRegistry asks about one code that is known to pass. With none, "not found" for a
// made-up one is a good answer too.
func (s *shift) tryRegistry(ctx context.Context) (*quota.Outage, error) {
	s.lastPassed.Store(nil) // so that each probe picks anew, and one bad code cannot hold the breaker open
	in := inquiry{shift: s}
	witnesses, err := in.witnesses(ctx)
	if err != nil {
		return nil, err
	}
	err = in.hear(ctx, append(witnesses, cis.Example)[0])
	fault, failed := errors.AsType[*api.Error](err)
	if !failed {
		return nil, err
	}
	if s.fatal(fault) {
		s.abort(fault)
	}
	return new(outage(fault)), nil
}
