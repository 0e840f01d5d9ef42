package dispatcher

import (
	"context"
	"errors"

	"sverka/api"
	"sverka/internal/code/cis"
)

// A poison code makes the whole request that holds it fail with a 5xx, break off or hang. That
// looks like an outage, except that a request without the code passes.

const (
	// maxPoisonRequests is enough to find about five poison codes among 1000.
	maxPoisonRequests = 100
	// failuresToBlame is how many requests with a code must fail in a row, so that a registry
	// that fails at random hardly ever puts a sound code in ERROR.
	failuresToBlame = 6
)

// errSmallerBatches ends a batch that was too large for the registry. The batch size is already lowered.
var errSmallerBatches = errors.New("the batch was too large")

// partsPassedError means that a request failed, and each of its codes then passed.
type partsPassedError struct{ codes int }

func (partsPassedError) Error() string { return "the parts of a failed request passed" }

// asBreakdown returns the error if it may come either from an outage or from a poison code.
// A Retry-After is the registry's own word that it is down.
func asBreakdown(err error) *api.Error {
	fault, ok := errors.AsType[*api.Error](err)
	if ok && (fault.Kind == api.Unavailable || fault.Kind == api.TimedOut) && fault.RetryAfter == 0 {
		return fault
	}
	return nil
}

// findPoison follows a breakdown of the request for the suspects. If the registry is up, it
// fails the poison codes and gets the others' answers.
func (in *inquiry) findPoison(ctx context.Context, suspects []suspect, fault *api.Error) error {
	if err := in.askCanary(ctx); err != nil {
		return err
	}
	err := in.narrow(ctx, group{suspects, fault}, 1)
	passed, noPoison := errors.AsType[partsPassedError](err)
	if !noPoison {
		return err
	}
	allAnswered, large := passed.codes == len(suspects), passed.codes/2 >= smallestOnTimeout
	switch {
	case large && (fault.Kind == api.TimedOut || !allAnswered):
		in.log.Warn("sending smaller batches", "size", in.size.shrink(passed.codes), "cause", fault)
		return errSmallerBatches
	case allAnswered:
		in.log.Warn("a request failed, and passed when it was repeated", "cause", fault)
		return nil
	}
	return fault // A registry that answers only for a few codes at a time is down.
}

// narrow halves a group that has failed so many times in a row, until a poison code is alone.
func (in *inquiry) narrow(ctx context.Context, g group, failures int) error {
	if len(g.suspects) == 1 {
		return in.confirmPoison(ctx, g, failures)
	}
	if in.requests >= maxPoisonRequests {
		return in.blameIfUp(ctx, g)
	}
	var outcome error = partsPassedError{len(g.suspects)}
	for _, half := range g.halves() {
		err := in.try(ctx, half)
		if fault := asCodeFault(err, len(half)); fault != nil {
			outcome, err = nil, in.narrow(ctx, group{half, fault}, failures+1)
		}
		if err != nil {
			return err
		}
	}
	return outcome
}

// confirmPoison repeats the request for one code, each time after the canary has passed.
func (in *inquiry) confirmPoison(ctx context.Context, g group, failures int) error {
	for range max(1, failuresToBlame-failures) {
		if err := in.askCanary(ctx); err != nil {
			return err
		}
		err := in.try(ctx, g.suspects)
		if err == nil {
			return partsPassedError{1}
		} else if g.fault = asCodeFault(err, 1); g.fault == nil {
			return err
		}
	}
	return in.blameIfUp(ctx, g)
}

func (in *inquiry) blameIfUp(ctx context.Context, g group) error {
	if err := in.askCanary(ctx); err != nil {
		return err
	}
	in.blame(g)
	return nil
}

// asCodeFault returns the error if some of a request's n codes may have caused it, in any way.
func asCodeFault(err error, n int) *api.Error {
	if refusal := asRefusal(err, n); refusal != nil {
		return refusal
	}
	return asBreakdown(err)
}

// askCanary returns nil if the registry is up. Where no code has passed yet, "not found" for a
// made-up one is a good answer too.
func (in *inquiry) askCanary(ctx context.Context) error {
	err := in.vouch(ctx)
	if errors.Is(err, errNoWitness) {
		return in.hear(ctx, cis.Example)
	}
	return err
}
