package workers

import (
	"context"
	"errors"

	"sverka/api"
)

// A poison code makes the whole request that holds it fail with a 5xx, break off or hang. That
// looks like an outage, except that a request without the code succeeds.

const (
	// maxPoisonRequests is enough to find about five poison codes among 1000.
	maxPoisonRequests = 100
	// failuresToBlame is how many requests with a code must fail in a row, so that a registry
	// that fails at random very rarely puts a good code in ERROR.
	failuresToBlame = 6
	// A registry that cannot answer for this many codes at once is down, not slow.
	minShrunkSize = 10
)

// errSmallerBatches ends a batch that was too large for the registry. The batch size is already lowered.
var errSmallerBatches = errors.New("the batch was too large")

// partsSucceededError means that a request failed, and each of its codes then succeeded.
type partsSucceededError struct{ codes int }

func (partsSucceededError) Error() string { return "the parts of a failed request succeeded" }

// asPossibleOutage returns the error if it may come either from an outage or from a poison code.
// A Retry-After means that the registry itself says that it is down.
func asPossibleOutage(err error) *api.Error {
	fault, ok := errors.AsType[*api.Error](err)
	if ok && (fault.Kind == api.Unavailable || fault.Kind == api.TimedOut) && fault.RetryAfter == 0 {
		return fault
	}
	return nil
}

// findPoison is called when the request for a group has failed as in an outage. If the registry is up, it
// fails the poison codes and gets the others' answers.
func (l *batchLookup) findPoison(ctx context.Context, g group) error {
	if err := l.verifyRegistryIsUp(ctx); err != nil {
		return err
	}
	err := l.narrow(ctx, g, 1)
	parts, noPoison := errors.AsType[partsSucceededError](err)
	if !noPoison {
		return err
	}
	allAnswered, large := parts.codes == len(g.suspects), parts.codes/2 >= minShrunkSize
	switch {
	case large && (g.fault.Kind == api.TimedOut || !allAnswered):
		l.shrinkBatches(parts.codes, g.fault)
		return errSmallerBatches
	case allAnswered:
		l.log.Warn("a request failed, and succeeded when it was repeated", "cause", g.fault)
		return nil
	}
	return g.fault // A registry that answers only for a few codes at a time is down.
}

// narrow halves a group that has failed so many times in a row, until a poison code is alone.
func (l *batchLookup) narrow(ctx context.Context, g group, failures int) error {
	if len(g.suspects) == 1 {
		return l.confirmPoison(ctx, g, failures)
	}
	if l.requests >= maxPoisonRequests {
		return l.blameIfUp(ctx, g)
	}
	var outcome error = partsSucceededError{len(g.suspects)}
	for _, half := range g.halves() {
		err := l.try(ctx, half)
		if fault := asCodeFault(err, len(half)); fault != nil {
			outcome, err = nil, l.narrow(ctx, group{half, fault}, failures+1)
		}
		if err != nil {
			return err
		}
	}
	return outcome
}

// confirmPoison repeats the request for one code, each time after the canary has succeeded.
func (l *batchLookup) confirmPoison(ctx context.Context, g group, failures int) error {
	for range max(1, failuresToBlame-failures) {
		if err := l.verifyRegistryIsUp(ctx); err != nil {
			return err
		}
		err := l.try(ctx, g.suspects)
		if err == nil {
			return partsSucceededError{1}
		} else if g.fault = asCodeFault(err, 1); g.fault == nil {
			return err
		}
	}
	return l.blameIfUp(ctx, g)
}

func (l *batchLookup) blameIfUp(ctx context.Context, g group) error {
	if err := l.verifyRegistryIsUp(ctx); err != nil {
		return err
	}
	l.blame(g)
	return nil
}

// asCodeFault returns the error if some of a request's n codes may have caused it, in any way.
func asCodeFault(err error, n int) *api.Error {
	if refusal := asRefusal(err, n); refusal != nil {
		return refusal
	}
	return asPossibleOutage(err)
}
