package check

import (
	"cmp"
	"strconv"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/inn"
	"sverka/internal/code/rules"
	"sverka/internal/history"
	"sverka/internal/known"
	"sverka/internal/message"
)

var errSellerIsNotOwner = message.New("seller_not_owner", "the seller is not the owner; if the seller is an agent, name the owner with --owner")

// judge gives a line its own verdict, from an answer that is trusted.
// The reasons that depend on other codes are added at the end, by the finisher.
func (c *Check) judge(item *Item, r *known.Record, now time.Time) {
	item.setLastAnswer(r, now)
	item.Holds = r.Holds
	item.IsBox = item.IsBox || r.IsBox()
	if item.Goods > 0 && cis.SSCC(item.CIS) == "" {
		item.GTIN = cmp.Or(cis.GTIN(item.CIS), r.State.Text(field.GTIN))
		item.Parent = r.State.Text(field.Parent)
		item.Pieces, _ = strconv.Atoi(r.State.Text(field.QuantityInPack))
	}
	reasons := c.ReasonsOf(item, r, now)
	item.SetReasons(reasons)
	if c.Owner == "" && item.Goods > 0 && reasons.Has(rules.WrongOwner) {
		item.setDetail(errSellerIsNotOwner)
	}
}

// ReasonsOf returns the reasons that an answer gives a line of this check, apart from those that depend on other codes.
func (c *Check) ReasonsOf(item *Item, r *known.Record, now time.Time) rules.Set {
	facts := r.Facts(c.policy, now, inn.Split(cmp.Or(c.Owner, item.ExpectedOwner))...)
	facts.Box = facts.Box || item.IsBox
	facts.Duplicate = item.Has(rules.Duplicate) && !item.isSharedBox()
	if item.Goods > 0 {
		facts.Document = rules.DocumentFacts{Lists: true, Buyers: inn.Split(item.Buyer), OtherBuyer: item.OtherBuyer, Miswritten: item.Miswritten}
	}
	return rules.Judge(facts)
}

// giveUp gives a line the verdict unknown, and shows its last known state.
func (i *Item) giveUp(cause error, r *known.Record, now time.Time) {
	i.setLastAnswer(r, now)
	i.setDetail(cause)
	i.SetReasons(rules.SetOf(rules.NotChecked))
}

func (i *Item) setLastAnswer(r *known.Record, now time.Time) {
	if r.State == nil {
		return
	}
	i.Status = history.Text(r.State.Status())
	i.StatusEx = r.State.Text(field.StatusEx)
	i.OwnerINN = history.Text(r.State.Text(field.OwnerINN))
	i.Product = r.State.Product()
	i.Version = int(r.Version)
	i.CheckedAt = new(calendar.Clamp(r.CheckedAt).UTC())
	i.AgeSeconds = r.AgeSeconds(now)
}

// recordOf returns the record of a line's code. Once it is settled which reading of the user's text
// the registry knows, the line takes that reading. The codes inside a box are the registry's own,
// and what a document names as a box is no item.
func (i *Item) recordOf(records known.Records, fresh known.Fresh) (r *known.Record, settled bool) {
	if i.Depth > 0 || i.IsBox && cis.SSCC(i.CIS) == "" {
		return records.Of(i.CIS), true
	}
	r, settled = records.Choose(i.CIS, fresh.After)
	i.Miswritten = i.Miswritten || i.Goods > 0 && r.CIS == cis.AsBeer(i.CIS)
	i.CIS = r.CIS
	return r, settled
}
