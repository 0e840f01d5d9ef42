package workers

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"sverka/api"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// failureHandler decides what the failure of a whole look-up means for an account: smaller batches,
// an open circuit breaker, or the end of a run.
type failureHandler struct {
	breaker quota.Breaker
	size    *batchSize
	view    accountView
	// abort ends the account's work. It is nil if the work goes on after the faults that waiting cannot fix.
	abort func(error)
	// retryWait is how long a worker waits after an error of the database.
	retryWait time.Duration
	faults    faultLog
}

// succeeded notes that a batch of so many codes was answered.
func (h failureHandler) succeeded(ctx stages, codes int) {
	h.size.succeeded(codes)
	if h.view.state().Breaker.Failures > 0 {
		h.faults.note(ctx.writing, h.breaker.ResetBackoff(ctx.writing))
	}
}

// failed acts on the error of a look-up of so many codes.
func (h failureHandler) failed(ctx stages, codes int, err error) {
	fault, fromRegistry := errors.AsType[*api.Error](err)
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, errSmallerBatches):
		// The batch is only released.
	case fromRegistry && fault.Kind == api.TooLarge && codes > 1:
		h.size.shrink(codes, fault)
	case fromRegistry && h.isFatal(fault):
		h.abort(fault)
	case fromRegistry:
		h.faults.note(ctx.writing, h.breaker.Open(ctx.writing, outageOf(fault)))
		h.view.refresh(ctx.asking)
	case errors.Is(err, quota.ErrBreakerOpen):
		h.view.refresh(ctx.asking)
	default: // An error of the database, which the rate limiter and the token use.
		h.faults.note(ctx.asking, err)
		wait.For(ctx.asking, h.retryWait)
	}
}

// isFatal reports whether the fault ends the work for the account.
func (h failureHandler) isFatal(fault *api.Error) bool {
	waitingCannotFix := fault.Kind == api.Refused || fault.Kind == api.TooLarge || fault.Kind == api.Misconfigured
	return waitingCannotFix && h.abort != nil
}

// signInRefusals are the HTTP statuses with which a sign-in or a token is refused.
var signInRefusals = []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity}

func outageOf(fault *api.Error) quota.Outage {
	outage := quota.Outage{Kind: quota.OutageUnreachable, Cause: fault.Message, RetryAfter: fault.RetryAfter}
	switch {
	case fault.Kind == api.Throttled:
		outage.Kind = quota.OutageThrottled
	case fault.Kind == api.Misconfigured && slices.Contains(signInRefusals, fault.Status):
		outage.Kind = quota.OutageSignIn
	case fault.Kind == api.Misconfigured:
		outage.Kind = quota.OutageSettings
	case fault.Kind == api.Refused, fault.Kind == api.TooLarge:
		outage.Kind = quota.OutageRefused
	}
	return outage
}
