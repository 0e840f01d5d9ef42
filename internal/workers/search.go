package workers

import (
	"context"
	"errors"
	"slices"

	"sverka/api"
)

const (
	// maxRefusalRequests is what one refused batch may cost, canaries included.
	maxRefusalRequests = 50
	// maxBreakdownRequests is enough to find about five codes among 1000 that break their requests.
	maxBreakdownRequests = 100
	// breakdownsToBlame is how many requests with a code must break down in a row, so that a registry
	// that fails at random very rarely puts a good code in ERROR.
	breakdownsToBlame = 6
	// minShrunkSize is the smallest batch size that breakdowns lead to. A registry that cannot answer
	// for so many codes at once is down, not slow.
	minShrunkSize = 10
)

// errSmallerBatches ends a batch that was too large for the registry. The batch size is already lowered.
var errSmallerBatches = errors.New("the batch was too large")

// noCulpritError means that a request for so many codes broke down, and each of them then got an answer.
type noCulpritError struct{ codes int }

func (noCulpritError) Error() string { return "the parts of a failed request succeeded" }

// A search finds the codes that made a batch's request fail, and gets the others' answers. It splits
// each failing group in two, and asks about the halves.
//
// A breakdown is followed down to one code at once, because that soon shows whether it is an outage. Refused
// groups wait, and the largest is split first, so that the requests clear as many good codes as they can.
type search struct {
	lookup  *batchLookup
	refused []group
}

// run fills the look-up's answers, after the request for all its codes has failed.
// It returns an error if the fault is the registry's.
func (s *search) run(ctx context.Context, fault *api.Error) error {
	if isRefusal(fault) {
		err := s.lookup.verifyRegistry(ctx)
		if err != nil && !errors.Is(err, errNoCanary) {
			return err
		}
	}
	all := group{}.part(suspectsOf(s.lookup.codes), fault)
	if err := s.follow(ctx, all); err != nil {
		return err
	}
	// A split takes two requests, and the canaries must still be asked after it.
	for len(s.refused) > 0 && s.lookup.requests+2+maxCanaries <= maxRefusalRequests {
		slices.SortFunc(s.refused, func(a, b group) int { return b.splitPriority() - a.splitPriority() })
		next := s.refused[0]
		if len(next.suspects) == 1 {
			break
		}
		s.refused = s.refused[1:]
		if err := s.split(ctx, next); err != nil {
			return err
		}
	}
	return s.blameRefused(ctx)
}

// follow deals with a group whose request has just failed.
func (s *search) follow(ctx context.Context, g group) error {
	if isRefusal(g.fault) {
		s.refused = append(s.refused, g)
		return nil
	}
	if g.breakdowns > 1 {
		return s.narrow(ctx, g)
	}
	// This is the first breakdown in a row, so it is most likely an outage.
	if err := s.lookup.verifyRegistryIsUp(ctx); err != nil {
		return err
	}
	err := s.narrow(ctx, g)
	if passed, ok := errors.AsType[noCulpritError](err); ok {
		return s.explainBreakdown(g, passed.codes)
	}
	return err
}

// narrow takes the next step for a group that has broken down.
func (s *search) narrow(ctx context.Context, g group) error {
	switch {
	case len(g.suspects) == 1:
		return s.confirm(ctx, g)
	case s.lookup.requests >= maxBreakdownRequests:
		return s.blameIfUp(ctx, g)
	}
	return s.split(ctx, g)
}

// split asks about each half of a group, and follows the halves that fail.
func (s *search) split(ctx context.Context, g group) error {
	passed := 0
	for _, half := range g.halves() {
		if isRefusal(g.fault) && passed == 1 && len(half) > 1 {
			return s.follow(ctx, g.part(half, g.fault)) // The refused code must be in this half, so it needs no request.
		}
		fault, err := s.try(ctx, half)
		if err != nil {
			return err
		}
		if fault == nil {
			passed++
			continue
		}
		if err := s.follow(ctx, g.part(half, fault)); err != nil {
			return err
		}
	}
	if passed == 2 && !isRefusal(g.fault) {
		return noCulpritError{codes: len(g.suspects)}
	}
	return nil
}

// confirm repeats the request for one code that has broken down, each time after a canary has got its answer.
func (s *search) confirm(ctx context.Context, g group) error {
	for range max(1, breakdownsToBlame-g.breakdowns) {
		if err := s.lookup.verifyRegistryIsUp(ctx); err != nil {
			return err
		}
		fault, err := s.try(ctx, g.suspects)
		if err != nil {
			return err
		}
		if fault == nil {
			return noCulpritError{codes: 1}
		}
		g.fault = fault
	}
	return s.blameIfUp(ctx, g)
}

// explainBreakdown says why a group broke down, when no code is at fault: a part of it with so many
// codes broke down too, and then got its answers in smaller requests. That part may be the whole group.
func (s *search) explainBreakdown(g group, partSize int) error {
	registry := s.lookup.registry
	allAnswered := partSize == len(g.suspects)
	halvesAreLarge := partSize/2 >= minShrunkSize
	switch {
	case halvesAreLarge && (g.fault.Kind == api.TimedOut || !allAnswered):
		registry.size.shrink(partSize, g.fault)
		return errSmallerBatches
	case allAnswered:
		registry.log.Warn("a request failed, and succeeded when it was repeated", "cause", g.fault)
		return nil
	}
	return g.fault // A registry that answers only for a few codes at a time is down.
}

// try asks about some of the batch's codes, and keeps their answers. If the request fails, it returns
// either the fault that the codes may have caused, or an error that ends the search.
func (s *search) try(ctx context.Context, suspects []suspect) (*api.Error, error) {
	l := s.lookup
	codes := make([]api.Code, len(suspects))
	for i, suspect := range suspects {
		codes[i] = l.codes[suspect.index]
	}
	answers, err := l.request(ctx, codes)
	if fault := asCodeFault(err, len(codes)); fault != nil {
		return fault, nil
	}
	if err != nil {
		return nil, err
	}
	l.registry.partsAnswered.Add(1)
	for i, answer := range answers {
		l.answers[suspects[i].index] = answer
	}
	return nil, nil
}

// blameIfUp fails a group that has broken down, unless an outage has begun meanwhile.
func (s *search) blameIfUp(ctx context.Context, g group) error {
	if err := s.lookup.verifyRegistryIsUp(ctx); err != nil {
		return err
	}
	s.blame(g)
	return nil
}

// blameRefused fails the groups that are still refused, unless the registry refuses everything.
func (s *search) blameRefused(ctx context.Context) error {
	if len(s.refused) == 0 {
		return nil
	}
	err := s.lookup.verifyRegistry(ctx)
	if errors.Is(err, errNoCanary) {
		return s.refused[0].fault
	}
	if err != nil {
		return err
	}
	for _, g := range s.refused {
		s.blame(g)
	}
	return nil
}

// blame fails a group. A code that fails by itself goes to ERROR. A larger group only loses an
// attempt, because it may contain good codes.
func (s *search) blame(g group) {
	failure := &api.Failure{Cause: causeOf(g.fault), Detail: g.fault.Message, Final: len(g.suspects) == 1}
	for _, suspect := range g.suspects {
		s.lookup.answers[suspect.index] = api.Answer{Failure: failure}
	}
}
