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
	subject subject
	applies func(*Facts) bool
}

// A subject decides the order of one code's reasons. They are listed in the order of these constants.
type subject int

const (
	// The first reason of this subject that applies is the code's only reason. NotChecked is one of
	// them, so the rules of the next subjects can rely on Facts.State.
	standsAlone subject = iota
	aboutStatus
	aboutOwner
	aboutDate
	aboutOther
	// These rules read the Surroundings. Amend applies them again, with no Facts.State.
	aboutOtherCodes
	// These reasons come from comparing scans with a document, and are added to any others. They have no rule.
	aboutScans
)

var bySubject = slices.SortedStableFunc(slices.Values(table), func(a, b rule) int { return cmp.Compare(a.subject, b.subject) })

// Judge returns a code's own reasons. Amend adds those that depend on other codes.
// NotFound, Unreadable and NotChecked each come alone. Empty Facts give NotChecked.
func Judge(facts Facts) (reasons Set) {
	for i, r := range bySubject {
		if r.subject == aboutScans || !r.applies(&facts) {
			continue
		}
		reasons |= 1 << i
		if r.subject == standsAlone {
			break
		}
	}
	return reasons
}

// OfState lists the reasons that a code's own state can give, with no list or document around it. The worst come first.
var OfState = slices.DeleteFunc(slices.Clone(Reasons), (ofInput | SetOf(NotChecked)).Has)

// ofInput are the reasons that come from a list, a document, scans or the stock.
var ofInput = SetOf(
	Miswritten, WrongProduct, BadContents, Missing, Extra, Unreadable, AlreadySigned, OtherBuyer, QuantityDiffers, NoCodes, Duplicate,
	NotInPlace, AlreadyInStock,
)

// AboutOwner are the reasons that apply only if some owner is expected.
var AboutOwner = SetOf(WrongOwner, OwnerUntracked, "owner_unknown")

// Amend adds to a code's own reasons those that its surroundings give. A box also takes on the
// warnings of its contents. Duplicate is the exception: it is about the list, not about the box.
func Amend(own Set, around Surroundings) Set {
	facts := Facts{
		around:        around,
		badInside:     around.Contents.Any(Bad),
		unknownInside: around.Contents.Any(Unknown),
	}
	reasons := own | (around.Contents.Only(Warn) &^ SetOf(Duplicate))
	for i, r := range bySubject {
		switch {
		case r.subject == standsAlone && own&(1<<i) != 0:
			return own
		case r.subject == aboutOtherCodes && r.applies(&facts):
			reasons |= 1 << i
		}
	}
	return reasons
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

// Verdict returns the verdict that the reason gives.
func (r Reason) Verdict() Verdict { return SetOf(r).Verdict() }
