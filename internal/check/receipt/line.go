package receipt

import (
	"time"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A line is a code as a check has judged it: enough to tell whether that verdict still holds.
type line struct {
	by        *check.Check
	cis       string
	owner     string // the expected one
	buyer     string
	reasons   rules.Set
	checkedAt int64 // in Unix seconds
	version   int32
	goods     int32 // its line of goods, or 0 in a list
	isBox     bool
	holdsAny  bool
	// otherBuyer and miswritten are as in check.Item.
	otherBuyer, miswritten bool
	// mayBeOtherProduct is set if its line of goods names another GTIN, which may yet be that of a pack around it.
	mayBeOtherProduct bool
}

func lineOf(item *check.Item, by *check.Check) line {
	l := line{
		by: by, cis: item.CIS, owner: item.ExpectedOwner, reasons: rules.SetOf(item.Reasons...),
		version: int32(item.Version), isBox: item.IsBox, holdsAny: item.Holds > 0,
		goods: int32(item.Goods), buyer: item.Buyer, otherBuyer: item.OtherBuyer, miswritten: item.Miswritten,
	}
	if item.CheckedAt != nil {
		l.checkedAt = item.CheckedAt.Unix()
	}
	return l
}

func (l *line) wasChecked() bool { return !l.reasons.Has(rules.NotChecked) }

var notChecked = rules.SetOf(rules.NotChecked)

// judgeNow returns the line's reasons by the code's newest record, and whether the stored line is out of date.
func (l *line) judgeNow(r *known.Record, now time.Time) (reasons rules.Set, isOutdated bool) {
	fresh := l.by.FreshForReceiving(now)
	if r.Doubt(fresh, now) != nil {
		return notChecked, l.wasChecked()
	}
	input := check.Item{
		ExpectedOwner: l.owner, IsBox: l.isBox,
		Goods: int(l.goods), Buyer: l.buyer, OtherBuyer: l.otherBuyer, Miswritten: l.miswritten,
	}
	own := l.by.ReasonsOf(&input, r, now)
	if l.wasChecked() && r.Version == l.version {
		// With the same state, only time can add a reason.
		return l.reasons | own, own&^l.reasons != 0 || l.checkedAt < fresh.After.Unix()
	}
	reasons = own | l.reasons&rules.SetOf(rules.WrongProduct, rules.Miswritten, rules.Duplicate, rules.NotInPlace, rules.AlreadyInStock)
	dependsOnOthers := r.Holds > 0 || l.mayBeOtherProduct
	if dependsOnOthers && !reasons.Any(rules.Bad) {
		return notChecked, true
	}
	return reasons, true
}
