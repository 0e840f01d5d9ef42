package rules

import (
	"slices"

	"sverka/internal/code/field"
)

// The reasons that only a discrepancy has. A Set cannot hold them.
const (
	SoldSinceLoad Reason = "sold_since_load"
	NotInStock    Reason = "not_in_stock"
	InTransit     Reason = "in_transit"
	OtherCompany  Reason = "other_company"
)

// inPlace are the reasons of a verdict that are also discrepancies of a code in a place.
var inPlace = setsByVerdict[Bad]&^ofInput | SetOf(Expiring, ContentsUnknown, NotChecked)

// Discrepancies lists the reasons of discrepancies, the worst first.
var Discrepancies = append(
	slices.DeleteFunc(slices.Clone(Reasons), func(r Reason) bool { return !inPlace.Has(r) }),
	OtherCompany, NotInStock, InTransit, SoldSinceLoad,
)

// CompareDiscrepancies orders the reasons of discrepancies, the worst first.
func CompareDiscrepancies(a, b Reason) int {
	return slices.Index(Discrepancies, a) - slices.Index(Discrepancies, b)
}

// JudgeInPlace returns the discrepancies of a code that is in a place. The expected owners are
// those of the place's company, and ours are the tax numbers of all our companies.
func JudgeInPlace(facts Facts, ours []string) []Reason {
	reasons := (Judge(facts) & inPlace).List()
	switch i := slices.Index(reasons, WrongOwner); {
	case i < 0:
	case facts.isInTransit():
		reasons[i] = InTransit
	case slices.Contains(ours, facts.owner()):
		reasons[i] = OtherCompany
	}
	return reasons
}

// JudgeOutOfStock returns the discrepancy of a code that is in no place, or "". The expected owner is the company of its account.
func JudgeOutOfStock(facts Facts) Reason {
	state := facts.State
	switch {
	case !slices.Contains(facts.ExpectedOwners, facts.owner()):
		return ""
	case facts.isInTransit():
		return InTransit
	case facts.Box || IsBox(state) || facts.Holds > 0:
		return ""
	case facts.status() == "INTRODUCED" && !state.Flag(field.MarkWithdraw) && !state.IsFalse(field.IsTracking):
		return NotInStock
	}
	return ""
}

// IsSold reports whether a till has sold the code.
func IsSold(state *field.State) bool {
	return state.Flag(field.MarkWithdraw) || IsRetired(state.Status()) && state.Text(field.WithdrawReason) == "RETAIL"
}

func (f *Facts) isInTransit() bool {
	return slices.Contains([]string{"WAIT_SHIPMENT", "WAIT_TRANSFER_TO_OWNER", "MOVING_BY_UD"}, f.statusEx())
}
