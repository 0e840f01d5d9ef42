package workers

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// registryClient asks the registry about an account's batches, and decides what a failure means:
// smaller batches, an open circuit breaker, or the end of a run.
type registryClient struct {
	*accountSession

	inFlight     sync.Map               // from each *batch.Batch being asked about to its context.CancelFunc
	lastAnswered atomic.Pointer[string] // the first choice for a canary
	// partsAnswered counts the parts of failed batches that got answers. That is progress, though
	// nothing is written until the whole batch is done.
	partsAnswered atomic.Int64
}

// lookUp returns an answer for each code. After an error, some or all are the zero value.
func (r *registryClient) lookUp(ctx context.Context, b *batch.Batch) ([]api.Answer, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.inFlight.Store(b, cancel)
	defer r.inFlight.Delete(b)
	r.cancelPaused(r.state()) // The lane may have been paused since the claim.
	if b.Urgent() > 0 {
		ctx = quota.Urgent(ctx)
	}
	l := r.newLookup(b.Codes())
	err := l.run(ctx)
	return l.answers, err
}

// cancelPaused cancels the requests for codes of a paused lane, so that their batches are released.
func (r *registryClient) cancelPaused(now *control.AccountState) {
	for _, pause := range now.Pauses {
		for b, cancel := range r.inFlight.Range {
			if b.(*batch.Batch).Holds(batch.Lane(pause.Lane)) {
				cancel.(context.CancelFunc)()
			}
		}
	}
}

// handleOutcome acts on the error of a batch's look-up, or on its success if that is nil.
func (r *registryClient) handleOutcome(asking, writing context.Context, b *batch.Batch, err error) {
	fault, fromRegistry := errors.AsType[*api.Error](err)
	switch {
	case err == nil:
		r.size.succeeded(b.Len())
		if r.state().Breaker.Failures > 0 {
			r.logError(writing, r.account.Breaker.ResetBackoff(writing))
		}
	case fromRegistry && fault.Kind == api.TooLarge && b.Len() > 1:
		r.shrinkBatches(b.Len(), fault)
	case fromRegistry && r.isFatal(fault):
		r.abort(fault)
	case fromRegistry:
		r.logError(writing, r.account.Breaker.Open(writing, outageOf(fault)))
		r.session.heartbeat.beatNow(asking)
	case errors.Is(err, quota.ErrBreakerOpen):
		r.session.heartbeat.beatNow(asking)
	case errors.Is(err, context.Canceled), errors.Is(err, errSmallerBatches):
	default: // An error of the database, which the rate limiter and the token use.
		r.logError(asking, err)
		wait.For(asking, r.heartbeatInterval())
	}
}

func (r *registryClient) shrinkBatches(failedSize int, cause *api.Error) {
	r.log.Warn("sending smaller batches", "size", r.size.shrink(failedSize), "cause", cause)
}

// isFatal reports whether the fault ends the work for the account.
func (r *registryClient) isFatal(fault *api.Error) bool {
	return !r.session.opts.outlastFaults && (fault.Kind == api.Refused || fault.Kind == api.TooLarge || fault.Kind == api.Misconfigured)
}

func outageOf(fault *api.Error) quota.Outage {
	outage := quota.Outage{Kind: quota.OutageUnreachable, Cause: fault.Message, RetryAfter: fault.RetryAfter}
	signInRefused := slices.Contains([]int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity}, fault.Status)
	switch {
	case fault.Kind == api.Throttled:
		outage.Kind = quota.OutageThrottled
	case fault.Kind == api.Misconfigured && signInRefused:
		outage.Kind = quota.OutageSignIn
	case fault.Kind == api.Misconfigured:
		outage.Kind = quota.OutageSettings
	case fault.Kind == api.Refused, fault.Kind == api.TooLarge:
		outage.Kind = quota.OutageRefused
	}
	return outage
}
