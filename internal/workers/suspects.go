package workers

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"sverka/api"
	"sverka/internal/code/cis"
)

// A suspect is a code of a request that failed.
type suspect struct {
	index int // in the batch
	gtin  string
}

// A group is suspects, in the order of their GTINs, of which at least one fails its request.
type group struct {
	suspects []suspect
	fault    *api.Error
}

// suspects returns all of the batch's codes.
func (l *batchLookup) suspects() []suspect {
	suspects := make([]suspect, len(l.codes))
	for i, code := range l.codes {
		suspects[i] = suspect{i, cis.GTIN(code.CIS)}
	}
	slices.SortFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.gtin, b.gtin) })
	return suspects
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

// try asks about some of the batch's codes, and keeps their answers.
func (l *batchLookup) try(ctx context.Context, suspects []suspect) error {
	codes := make([]api.Code, len(suspects))
	for i, s := range suspects {
		codes[i] = l.codes[s.index]
	}
	answers, err := l.request(ctx, codes)
	if err == nil {
		l.partsAnswered.Add(1)
	}
	for i, answer := range answers {
		l.answers[suspects[i].index] = answer
	}
	return err
}

// blame fails a group. A code that fails by itself goes to ERROR. A larger group only loses an
// attempt, because it may contain good codes.
func (l *batchLookup) blame(g group) {
	failure := &api.Failure{Cause: causeOf(g.fault), Detail: g.fault.Message, Final: len(g.suspects) == 1}
	for _, s := range g.suspects {
		l.answers[s.index] = api.Answer{Failure: failure}
	}
}

// These are the causes of a code in ERROR that package api does not have.
const (
	causeServerError = "server_error"
	causeTooLarge    = "too_large"
	causeHidden      = "hidden_by_owner"
	causePanic       = "panic"
	causeBadRequest  = "bad_request"
)

// causeOf names, for a code in ERROR, the failure of the request that held it.
func causeOf(fault *api.Error) string {
	switch {
	case fault.Kind == api.TimedOut:
		return api.CauseTimeout
	case fault.Kind == api.Unavailable:
		return causeServerError
	case fault.Kind == api.TooLarge:
		return causeTooLarge
	case fault.Status == http.StatusForbidden:
		return api.CauseForbidden
	case fault.Status == http.StatusUnprocessableEntity:
		return causeHidden
	case fault.Status == 0:
		return causePanic
	}
	return causeBadRequest
}
