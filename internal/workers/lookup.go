package workers

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"sverka/api"
)

// A batchLookup gets one batch's answers. That is usually one request. When it fails, further
// requests find out whether the cause is the registry or some of the codes.
type batchLookup struct {
	*registryClient
	codes    []api.Code
	answers  []api.Answer
	requests int
}

func (r *registryClient) newLookup(codes []api.Code) *batchLookup {
	return &batchLookup{registryClient: r, codes: codes, answers: make([]api.Answer, len(codes))}
}

// run fills the answers. It returns an error if the codes did not cause the failure. Codes without
// an answer then go back to the queue, and this does not count as an attempt.
func (l *batchLookup) run(ctx context.Context) error {
	answers, err := l.request(ctx, l.codes)
	if refusal := asRefusal(err, len(l.codes)); refusal != nil {
		return l.findRefused(ctx, refusal)
	}
	if fault := asPossibleOutage(err); fault != nil {
		return l.findPoison(ctx, group{l.suspects(), fault})
	}
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(answers, wasLookedUp) {
		if err := l.verifyRegistry(ctx); err != nil && !errors.Is(err, errNoCanary) {
			return err
		}
	}
	l.answers = answers
	return nil
}

// wasLookedUp reports whether the answer shows that the registry really looked the code up.
func wasLookedUp(answer api.Answer) bool { return answer.Failure == nil || answer.Failure.Permanent }

// request makes one request. A panic in it counts as a refusal, so it too is narrowed down to the
// code that causes it.
func (l *batchLookup) request(ctx context.Context, codes []api.Code) (answers []api.Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			l.log.Error("panic in a look-up", "cause", cause, "stack", string(debug.Stack()))
			answers, err = nil, &api.Error{Kind: api.Refused, Message: fmt.Sprintf("panic: %.200q", fmt.Sprint(cause))}
		}
	}()
	l.requests++
	answers, err = l.account.Lookup(ctx, codes)
	if i := slices.IndexFunc(answers, func(a api.Answer) bool { return a.Failure == nil }); i >= 0 {
		l.lastAnswered.Store(new(codes[i].CIS))
	}
	return answers, err
}
