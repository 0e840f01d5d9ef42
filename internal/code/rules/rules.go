// Package rules judges a code: from its state and from what the user expects, it finds the
// reasons that apply and the resulting verdict. It reads no database and no clock.
// The table of reasons is in reasons.go.
package rules

import (
	"cmp"
	"slices"
)

// A rule is a row of the table of reasons.
type rule struct {
	reason  Reason
	verdict Verdict
	group   group
	applies func(*Facts) bool
}

// A group decides the order of one code's reasons. They are listed in the order of these constants.
type group int

const (
	// The first reason of this group that applies is the code's only reason. NotChecked is one of
	// them, so the rules of all other groups can rely on Facts.State.
	standsAlone group = iota
	aboutStatus
	aboutOwner
	aboutDate
	aboutOther
)

var byGroup = slices.SortedStableFunc(slices.Values(table), func(a, b rule) int { return cmp.Compare(a.group, b.group) })

// Judge returns every reason that applies, and the worst of their verdicts. With no reason,
// the verdict is OK and the list is empty but not nil.
func Judge(facts Facts) (Verdict, []Reason) {
	verdict, reasons := OK, []Reason{}
	for _, r := range byGroup {
		if !r.applies(&facts) {
			continue
		}
		verdict, reasons = Worse(verdict, r.verdict), append(reasons, r.reason)
		if r.group == standsAlone {
			break
		}
	}
	return verdict, reasons
}

// Reasons lists all reasons, the worst first. Summaries use this order.
var Reasons = func() (all []Reason) {
	for _, r := range table {
		all = append(all, r.reason)
	}
	return all
}()

// SortReasons sorts reasons, the worst first.
func SortReasons(reasons []Reason) {
	slices.SortFunc(reasons, func(a, b Reason) int { return slices.Index(Reasons, a) - slices.Index(Reasons, b) })
}
