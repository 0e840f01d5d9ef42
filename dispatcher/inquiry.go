package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"slices"

	"sverka/api"
	"sverka/internal/code/cis"
)

// mostWitnesses are tried before the registry is blamed: one may have gone bad itself.
const mostWitnesses = 3

var errNoWitness = errors.New("no code has passed yet")

// An inquiry gets one batch's answers. When a request fails, it finds out whether the
// codes are to blame, by asking about a witness: a code that is known to pass.
type inquiry struct {
	*shift
	codes    []api.Code
	answers  []api.Answer
	requests int
}

// run fills the answers. It returns an error if the fault is not in the codes; those
// without an answer then go back at no cost.
func (in *inquiry) run(ctx context.Context) error {
	answers, err := in.lookup(ctx, in.codes)
	if refusal := asRefusal(err, len(in.codes)); refusal != nil {
		return in.bisect(ctx, refusal)
	}
	if fault := asBreakdown(err); fault != nil {
		return in.findPoison(ctx, in.suspects(), fault)
	}
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(answers, settled) {
		if err := in.vouch(ctx); err != nil && !errors.Is(err, errNoWitness) {
			return err
		}
	}
	in.answers = answers
	return nil
}

// settled reports whether the registry really looked the code up.
func settled(answer api.Answer) bool { return answer.Failure == nil || answer.Failure.Permanent }

// asRefusal returns the error if some of a request's n codes may have caused it.
func asRefusal(err error, n int) *api.Error {
	fault, ok := errors.AsType[*api.Error](err)
	if ok && (fault.Kind == api.Refused || fault.Kind == api.TooLarge && n == 1) {
		return fault
	}
	return nil
}

// lookup makes one request. A panic in it counts as a refusal, so it too is narrowed
// down to the code that causes it.
func (in *inquiry) lookup(ctx context.Context, codes []api.Code) (answers []api.Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			in.log.Error("panic in a look-up", "cause", cause, "stack", string(debug.Stack()))
			answers, err = nil, &api.Error{Kind: api.Refused, Message: fmt.Sprintf("panic: %.200q", fmt.Sprint(cause))}
		}
	}()
	in.requests++
	answers, err = in.registry.Lookup(ctx, codes)
	if i := slices.IndexFunc(answers, func(a api.Answer) bool { return a.Failure == nil }); i >= 0 {
		in.lastPassed.Store(new(codes[i].CIS))
	}
	return answers, err
}

// vouch returns nil if the registry answers for a witness, and errNoWitness if there is none.
func (in *inquiry) vouch(ctx context.Context) error {
	witnesses, err := in.witnesses(ctx)
	if err != nil {
		return err
	}
	err = errNoWitness
	for _, witness := range witnesses {
		if err = in.hear(ctx, witness); asRefusal(err, 1) == nil {
			break
		}
	}
	return err
}

// hear returns nil if the registry answers for the code.
func (in *inquiry) hear(ctx context.Context, code string) error {
	answers, err := in.lookup(ctx, []api.Code{{CIS: code}})
	switch {
	case err != nil || settled(answers[0]):
		return err
	case answers[0].Failure.Cause == api.CauseForbidden:
		return &api.Error{Kind: api.Refused, Status: http.StatusForbidden, Message: "the registry refuses even a code that is known to pass: " + answers[0].Failure.Detail}
	default:
		return &api.Error{
			Kind: api.Unavailable, Status: 504,
			Message: "the registry gives no answer even for a code that is known to pass (" + answers[0].Failure.Cause + ")",
		}
	}
}

// witnesses prefers codes from outside the batch, and of different products.
func (in *inquiry) witnesses(ctx context.Context) ([]string, error) {
	candidates, err := in.queue.Passing(ctx)
	if err != nil {
		return nil, err
	}
	if last := in.lastPassed.Load(); last != nil {
		i := slices.IndexFunc(in.codes, func(c api.Code) bool { return c.CIS == *last })
		if i < 0 || in.answers[i].Hash != 0 {
			candidates = slices.Insert(candidates, 0, *last)
		}
	}
	if len(candidates) == 0 {
		for _, code := range in.codes {
			if code.Hash != 0 {
				candidates = append(candidates, code.CIS)
			}
		}
		// One of them may be what fails the batch, so the same must not be picked each time.
		rand.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	}
	var varied, rest []string
	for _, code := range candidates {
		if slices.ContainsFunc(varied, func(other string) bool { return cis.GTIN(other) == cis.GTIN(code) }) {
			rest = append(rest, code)
		} else if varied = append(varied, code); len(varied) == mostWitnesses {
			break
		}
	}
	varied = append(varied, rest...)
	return varied[:min(len(varied), mostWitnesses)], nil
}
