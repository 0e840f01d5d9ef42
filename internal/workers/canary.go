package workers

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"

	"sverka/api"
	"sverka/internal/code/cis"
)

// A canary is a code that the registry has answered for before. If it fails too, the fault is the
// registry's and not that of a batch's codes.

// maxCanaries is how many canaries must be refused before the registry counts as faulty. One is not
// enough, because the registry may now refuse just that code.
const maxCanaries = 3

var errNoCanary = errors.New("the registry has not answered for any code yet")

// verifyRegistry returns nil if the registry answers for a canary, and errNoCanary if there is none.
func (l *batchLookup) verifyRegistry(ctx context.Context) error {
	canaries, err := l.canaries(ctx)
	if err != nil {
		return err
	}
	err = errNoCanary
	for _, canary := range canaries {
		err = l.askCanary(ctx, canary)
		if fault := asCodeFault(err, 1); fault == nil || !isRefusal(fault) {
			break
		}
	}
	return err
}

// verifyRegistryIsUp is verifyRegistry, but with no canary it takes "not found" for a made-up code as proof.
func (l *batchLookup) verifyRegistryIsUp(ctx context.Context) error {
	err := l.verifyRegistry(ctx)
	if errors.Is(err, errNoCanary) {
		return l.askCanary(ctx, cis.Example)
	}
	return err
}

// askCanary returns nil if the registry answers for the code.
func (l *batchLookup) askCanary(ctx context.Context, code string) error {
	answers, err := l.request(ctx, []api.Code{{CIS: code}})
	if err != nil || wasLookedUp(answers[0]) {
		return err
	}
	failure := answers[0].Failure
	if failure.Cause == api.CauseForbidden {
		return &api.Error{
			Kind: api.Refused, Status: http.StatusForbidden,
			Message: "the registry refuses even a code that it has answered for before: " + failure.Detail,
		}
	}
	return &api.Error{
		Kind: api.Unavailable, Status: http.StatusGatewayTimeout,
		Message: "the registry gives no answer even for a code that it has answered for before (" + failure.Cause + ")",
	}
}

// canaries returns up to maxCanaries codes. It prefers codes from outside the batch, and of different products.
func (l *batchLookup) canaries(ctx context.Context) ([]string, error) {
	candidates, err := l.registry.passing(ctx)
	if err != nil {
		return nil, err
	}
	if last := l.registry.lastAnswered.Load(); last != nil {
		// A code of this batch is no canary until this look-up has got its answer.
		i := slices.IndexFunc(l.codes, func(c api.Code) bool { return c.CIS == *last })
		if i < 0 || l.answers[i].Hash != 0 {
			candidates = slices.Insert(candidates, 0, *last)
		}
	}
	if len(candidates) == 0 {
		for _, code := range l.codes {
			if code.Hash != 0 {
				candidates = append(candidates, code.CIS)
			}
		}
		// One of these codes may be the cause of the failure, so pick different ones each time.
		rand.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	}
	return pickCanaries(candidates), nil
}

// pickCanaries returns the first maxCanaries candidates of different products.
// If there are fewer products, it adds other candidates.
func pickCanaries(candidates []string) []string {
	var varied, rest []string
	for _, code := range candidates {
		if slices.ContainsFunc(varied, func(other string) bool { return cis.GTIN(other) == cis.GTIN(code) }) {
			rest = append(rest, code)
			continue
		}
		varied = append(varied, code)
		if len(varied) == maxCanaries {
			return varied
		}
	}
	picked := slices.Concat(varied, rest)
	return picked[:min(len(picked), maxCanaries)]
}
