package workers

import (
	"context"
	"errors"
	"slices"

	"sverka/api"
)

// maxRefusalRequests is what one refused batch may cost, canaries included.
const maxRefusalRequests = 50

// asRefusal returns the error if it is a refusal that some of a request's n codes may have caused.
func asRefusal(err error, n int) *api.Error {
	fault, ok := errors.AsType[*api.Error](err)
	if ok && (fault.Kind == api.Refused || fault.Kind == api.TooLarge && n == 1) {
		return fault
	}
	return nil
}

// findRefused bisects a refused batch down to the codes that cause the refusal, and gets the others' answers.
func (l *batchLookup) findRefused(ctx context.Context, refusal *api.Error) error {
	err := l.verifyRegistry(ctx)
	if err != nil && !errors.Is(err, errNoCanary) {
		return err
	}
	lastSucceeded := err == nil

	groups := []group{{l.suspects(), refusal}}
	for l.requests+2+maxCanaries <= maxRefusalRequests && len(groups) > 0 {
		slices.SortFunc(groups, func(a, b group) int { return b.splitPriority() - a.splitPriority() })
		next := groups[0]
		if len(next.suspects) == 1 {
			break
		}
		groups = groups[1:]
		for i, half := range next.halves() {
			if i == 1 && lastSucceeded && len(half) > 1 {
				groups = append(groups, group{half, next.fault}) // The refused code must be in this half.
				break
			}
			err := l.try(ctx, half)
			if fault := asPossibleOutage(err); fault != nil {
				err = l.findPoison(ctx, group{half, fault})
			}
			if refusal := asRefusal(err, len(half)); refusal != nil {
				groups = append(groups, group{half, refusal})
			} else if err != nil {
				return err
			}
			lastSucceeded = err == nil
		}
	}

	// The registry may have begun to refuse everything meanwhile.
	if !lastSucceeded {
		if err := l.verifyRegistry(ctx); errors.Is(err, errNoCanary) {
			return refusal
		} else if err != nil {
			return err
		}
	}
	for _, g := range groups {
		l.blame(g)
	}
	return nil
}

// splitPriority says which group to split next: one of several products before any other, since
// a refusal often concerns a whole product, and then the largest.
func (g group) splitPriority() int {
	if n := len(g.suspects); g.suspects[0].gtin != g.suspects[n-1].gtin {
		return api.MaxCodes + n
	}
	return len(g.suspects)
}
