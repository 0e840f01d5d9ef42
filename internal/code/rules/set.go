package rules

import "slices"

// A Set holds reasons as bits, so the usual operators join and subtract sets. The bits change
// when the table does: store the List of a set, never its number.
type Set uint64

var setsByReason, setsByVerdict = func() (map[Reason]Set, map[Verdict]Set) {
	byReason, byVerdict := map[Reason]Set{}, map[Verdict]Set{}
	for i, r := range bySubject {
		byReason[r.reason] = 1 << i
		byVerdict[r.verdict] |= 1 << i
	}
	return byReason, byVerdict
}()

// SetOf returns the set of some reasons.
func SetOf(reasons ...Reason) (s Set) {
	for _, reason := range reasons {
		s |= setsByReason[reason]
	}
	return s
}

// Has reports whether the set has the reason.
func (s Set) Has(reason Reason) bool { return s != 0 && s&SetOf(reason) != 0 }

// Only returns the reasons that have the verdict.
func (s Set) Only(v Verdict) Set { return s & setsByVerdict[v] }

// Any reports whether some reason has the verdict.
func (s Set) Any(v Verdict) bool { return s != 0 && s.Only(v) != 0 }

// Verdict returns the worst verdict of the reasons, and OK for an empty set.
func (s Set) Verdict() Verdict {
	for _, v := range slices.Backward(Verdicts) {
		if s.Any(v) {
			return v
		}
	}
	return OK
}

// List returns the reasons in the order of their subjects. It is never nil.
func (s Set) List() []Reason {
	list := []Reason{}
	for i, r := range bySubject {
		if s&(1<<i) != 0 {
			list = append(list, r.reason)
		}
	}
	return list
}
