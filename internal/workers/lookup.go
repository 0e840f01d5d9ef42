package workers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"sverka/api"
	"sverka/internal/code/cis"
)

// registry asks about one account's codes, and remembers which of them got answers.
type registry struct {
	// lookup makes one request.
	lookup func(context.Context, api.Limits, []api.Code) ([]api.Answer, error)
	// passing returns some stored codes that the registry has answered for.
	passing func(context.Context) ([]string, error)
	size    *batchSize
	log     *slog.Logger

	lastAnswered atomic.Pointer[string] // the first choice for a canary
	// partsAnswered counts the parts of failed batches that got answers. That is progress, though
	// nothing is written until the whole batch is done.
	partsAnswered atomic.Int64
}

// A batchLookup gets one batch's answers. That is usually one request. When it fails, further
// requests find out whether the cause is the registry or some of the codes.
type batchLookup struct {
	registry *registry
	limits   api.Limits
	codes    []api.Code
	answers  []api.Answer
	requests int // so far, canaries included
}

// ask returns an answer for each code. It returns an error too if the codes did not cause a failure.
// Some or all answers are then the zero value: their codes go back to the queue, and lose no attempt.
func (r *registry) ask(ctx context.Context, limits api.Limits, codes []api.Code) ([]api.Answer, error) {
	l := &batchLookup{registry: r, limits: limits, codes: codes, answers: make([]api.Answer, len(codes))}
	answers, err := l.request(ctx, codes)
	if fault := asCodeFault(err, len(codes)); fault != nil {
		s := search{lookup: l}
		err := s.run(ctx, fault)
		return l.answers, err
	}
	if err != nil {
		return l.answers, err
	}
	if !slices.ContainsFunc(answers, wasLookedUp) {
		err := l.verifyRegistry(ctx)
		if err != nil && !errors.Is(err, errNoCanary) {
			return l.answers, err
		}
	}
	return answers, nil
}

// probe asks about one canary. If there is none, "not found" for a made-up code is a good answer too.
func (r *registry) probe(ctx context.Context, limits api.Limits) error {
	r.lastAnswered.Store(nil) // Each probe picks anew, so that one bad code cannot hold the breaker open.
	l := &batchLookup{registry: r, limits: limits}
	canaries, err := l.canaries(ctx)
	if err != nil {
		return err
	}
	if len(canaries) == 0 {
		return l.askCanary(ctx, cis.Example)
	}
	return l.askCanary(ctx, canaries[0])
}

// wasLookedUp reports whether the answer shows that the registry really looked the code up.
func wasLookedUp(answer api.Answer) bool { return answer.Failure == nil || answer.Failure.Permanent }

// request makes one request. A panic in it counts as a refusal, so it too is narrowed down to the
// code that causes it.
func (l *batchLookup) request(ctx context.Context, codes []api.Code) (answers []api.Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			l.registry.log.Error("panic in a look-up", "cause", cause, "stack", string(debug.Stack()))
			answers = nil
			err = &api.Error{Kind: api.Refused, Message: fmt.Sprintf("panic: %.200q", fmt.Sprint(cause))}
		}
	}()
	l.requests++
	answers, err = l.registry.lookup(ctx, l.limits, codes)
	if i := slices.IndexFunc(answers, func(a api.Answer) bool { return a.Failure == nil }); i >= 0 {
		l.registry.lastAnswered.Store(new(codes[i].CIS))
	}
	return answers, err
}
