package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"sverka/api"
	"sverka/internal/code/cis"
)

// mostRequests is what one batch may cost, witnesses included.
const mostRequests = 50

// causeOf names, for a code in ERROR, the failure of the request that held it.
func causeOf(fault *api.Error) string {
	switch {
	case fault.Kind == api.TimedOut:
		return api.CauseTimeout
	case fault.Kind == api.Unavailable:
		return "server_error"
	case fault.Kind == api.TooLarge:
		return "too_large"
	case fault.Status == http.StatusForbidden:
		return api.CauseForbidden
	case fault.Status == http.StatusUnprocessableEntity:
		return "hidden_by_owner"
	case fault.Status == 0:
		return "panic"
	}
	return "bad_request"
}

// suspect is a code of a refused request.
type suspect struct {
	index int // in the inquiry
	gtin  string
}

// A group is suspects, in the order of their GTINs, that hold at least one code that fails its request.
type group struct {
	suspects []suspect
	fault    *api.Error
}

// bisect narrows a refusal down to the codes that cause it, and gets the others' answers.
func (in *inquiry) bisect(ctx context.Context, refusal *api.Error) error {
	err := in.vouch(ctx)
	if err != nil && !errors.Is(err, errNoWitness) {
		return err
	}
	passing := err == nil // whether the last request passed

	groups := []group{{in.suspects(), refusal}}
	for in.requests+2+mostWitnesses <= mostRequests && len(groups) > 0 {
		slices.SortFunc(groups, func(a, b group) int { return b.promise() - a.promise() })
		worst := groups[0]
		if len(worst.suspects) == 1 {
			break
		}
		groups = groups[1:]
		for i, half := range worst.halves() {
			if i == 1 && passing && len(half) > 1 {
				groups = append(groups, group{half, worst.fault}) // It must be in this half.
				break
			}
			err := in.try(ctx, half)
			if fault := asBreakdown(err); fault != nil {
				err = in.findPoison(ctx, half, fault)
			}
			if refusal := asRefusal(err, len(half)); refusal != nil {
				groups = append(groups, group{half, refusal})
			} else if err != nil {
				return err
			}
			passing = err == nil
		}
	}

	// The registry may have begun to refuse everything meanwhile.
	if !passing {
		if err := in.vouch(ctx); errors.Is(err, errNoWitness) {
			return refusal
		} else if err != nil {
			return err
		}
	}
	for _, g := range groups {
		in.blame(g)
	}
	return nil
}

func (in *inquiry) suspects() []suspect {
	suspects := make([]suspect, len(in.codes))
	for i, code := range in.codes {
		suspects[i] = suspect{i, cis.GTIN(code.CIS)}
	}
	slices.SortFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.gtin, b.gtin) })
	return suspects
}

// try asks about some of the codes, and keeps their answers.
func (in *inquiry) try(ctx context.Context, suspects []suspect) error {
	codes := make([]api.Code, len(suspects))
	for i, s := range suspects {
		codes[i] = in.codes[s.index]
	}
	answers, err := in.lookup(ctx, codes)
	if err == nil {
		in.narrowed.Add(1)
	}
	for i, answer := range answers {
		in.answers[suspects[i].index] = answer
	}
	return err
}

// blame fails a group. A code that fails by itself goes to ERROR. A larger group may hold
// innocent codes, which get their answers when it is retried.
func (in *inquiry) blame(g group) {
	failure := &api.Failure{
		Cause:  causeOf(g.fault),
		Detail: g.fault.Message,
		Final:  len(g.suspects) == 1,
	}
	for _, s := range g.suspects {
		in.answers[s.index] = api.Answer{Failure: failure}
	}
}

// promise says which group to split next: one of several products before any other,
// since a refusal often concerns a whole product, and then the largest.
func (g group) promise() int {
	if n := len(g.suspects); g.suspects[0].gtin != g.suspects[n-1].gtin {
		return api.MaxCodes + n
	}
	return len(g.suspects)
}

// halves splits the group between two products, as near its middle as can be.
func (g group) halves() [2][]suspect {
	s, middle := g.suspects, len(g.suspects)/2
	for away := range middle + 1 {
		for _, at := range []int{middle - away, middle + away} {
			if at > 0 && at < len(s) && s[at-1].gtin != s[at].gtin {
				return [2][]suspect{s[:at], s[at:]}
			}
		}
	}
	return [2][]suspect{s[:middle], s[middle:]}
}
