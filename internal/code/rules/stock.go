package rules

import (
	"slices"

	"sverka/internal/code/field"
)

// The reasons that only a discrepancy has. A Set cannot hold them.
const (
	SoldSinceLoad   Reason = "sold_since_load"
	NotInStock      Reason = "not_in_stock"
	InTransit       Reason = "in_transit"
	OtherCompany    Reason = "other_company"
	OverdueTransfer Reason = "overdue_transfer"
	SoldUnfit       Reason = "sold_unfit"
)

// inPlace are the reasons of a verdict that are also discrepancies of a code in a place.
var inPlace = setsByVerdict[Bad]&^ofInput | SetOf(Expiring, ContentsUnknown, NotChecked)

// Discrepancies lists the reasons of discrepancies, the worst first.
var Discrepancies = slices.Concat(
	[]Reason{SoldUnfit},
	slices.DeleteFunc(slices.Clone(Reasons), func(r Reason) bool { return !inPlace.Has(r) || !r.IsAlarm() }),
	[]Reason{OtherCompany, OverdueTransfer, NotInStock},
	notices,
)

// notices are the discrepancies that sound business has too.
var notices = []Reason{Expiring, InTransit, SoldSinceLoad}

// IsAlarm reports whether a discrepancy with the reason calls for action. Otherwise it is a notice.
func (r Reason) IsAlarm() bool { return !slices.Contains(notices, r) }

// IsAboutOwner reports whether a discrepancy with the reason says that the goods in a place are someone else's.
func IsAboutOwner(r Reason) bool { return r == WrongOwner || r == OtherCompany }

// UnfitForSale returns those of a code's discrepancies that made its sale unlawful. Those about its owner do not if the code is ours by now.
func UnfitForSale(before []Reason, isOurs bool) (unfit []Reason) {
	for _, r := range before {
		if r == Blocked || r == CertificateRevoked || r == Expired || IsAboutOwner(r) && !isOurs {
			unfit = append(unfit, r)
		}
	}
	return unfit
}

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
	case IsInTransit(facts.State) || facts.AwaitsSignature:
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
	case facts.Shipped && !facts.isOwnerTracked():
		return "" // No signature will ever show in the registry.
	case IsInTransit(facts.State) || facts.Shipped:
		return InTransit
	case facts.Box || IsBox(state) || facts.Holds > 0:
		return ""
	case facts.status() == "INTRODUCED" && !state.Flag(field.MarkWithdraw) && !state.IsFalse(field.IsTracking):
		return NotInStock
	}
	return ""
}

// saleReasons are the reasons for withdrawal that mean a sale to a consumer.
var saleReasons = []string{"RETAIL", "DISTANCE", "VENDING", "BY_SAMPLES"}

// IsSold reports whether the code was sold to a consumer.
func IsSold(state *field.State) bool {
	return state.Flag(field.MarkWithdraw) || IsRetired(state.Status()) && slices.Contains(saleReasons, state.Text(field.WithdrawReason))
}

// HasLeftCirculation reports whether the code was sold or withdrawn, or is a box that was unpacked.
func HasLeftCirculation(state *field.State) bool {
	return IsSold(state) || IsRetired(state.Status()) || IsDisaggregated(state.Status())
}

// IsInTransit reports whether the registry itself says that the code is on its way to another owner.
func IsInTransit(state *field.State) bool {
	return slices.Contains([]string{"WAIT_SHIPMENT", "WAIT_TRANSFER_TO_OWNER", "MOVING_BY_UD"}, state.Text(field.StatusEx))
}
