package workers

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"sverka/api"
	"sverka/internal/code/cis"
)

// Some codes make the whole request that holds them fail, in one of two ways:
//
//   - A refusal is a 400, 403 or 422. It comes every time, and often concerns a whole product.
//   - A breakdown is a 5xx, a broken reply or a timeout. It looks like an outage, and may come by chance.

// asCodeFault returns the error if some of a request's n codes may have caused it, and otherwise nil.
func asCodeFault(err error, n int) *api.Error {
	fault, ok := errors.AsType[*api.Error](err)
	if !ok {
		return nil
	}
	switch fault.Kind {
	case api.Refused:
		return fault
	case api.TooLarge:
		if n == 1 { // For more codes, the batch size is lowered.
			return fault
		}
	case api.Unavailable, api.TimedOut:
		if fault.RetryAfter == 0 { // With a Retry-After, the registry itself says that it is down.
			return fault
		}
	}
	return nil
}

// isRefusal tells a refusal from a breakdown, for a fault that asCodeFault has returned.
func isRefusal(fault *api.Error) bool { return fault.Kind == api.Refused || fault.Kind == api.TooLarge }

// A suspect is a code of a request that failed.
type suspect struct {
	index int // in the batch
	gtin  string
}

// suspectsOf returns all the codes, in the order of their GTINs.
func suspectsOf(codes []api.Code) []suspect {
	suspects := make([]suspect, len(codes))
	for i, code := range codes {
		suspects[i] = suspect{index: i, gtin: cis.GTIN(code.CIS)}
	}
	slices.SortFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.gtin, b.gtin) })
	return suspects
}

// A group is suspects, in the order of their GTINs, whose request has failed.
type group struct {
	suspects []suspect
	fault    *api.Error
	// breakdowns is the number of requests with these codes that have broken down in a row. It is 0 for a refusal.
	breakdowns int
}

// part returns the group of some of g's suspects, whose own request has failed too.
func (g group) part(suspects []suspect, fault *api.Error) group {
	part := group{suspects: suspects, fault: fault}
	if !isRefusal(fault) {
		part.breakdowns = g.breakdowns + 1
	}
	return part
}

// halves splits the group between two products, as near its middle as can be.
func (g group) halves() [2][]suspect {
	s := g.suspects
	middle := len(s) / 2
	for away := range middle + 1 {
		for _, at := range []int{middle - away, middle + away} {
			if at > 0 && at < len(s) && s[at-1].gtin != s[at].gtin {
				return [2][]suspect{s[:at], s[at:]}
			}
		}
	}
	return [2][]suspect{s[:middle], s[middle:]}
}

// splitPriority says which refused group to split next: one of several products before any other,
// and then the largest.
func (g group) splitPriority() int {
	n := len(g.suspects)
	if g.suspects[0].gtin != g.suspects[n-1].gtin {
		return api.MaxCodes + n
	}
	return n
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
