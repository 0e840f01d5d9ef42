package check

import (
	"cmp"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/inn"
	"sverka/internal/code/rules"
	"sverka/internal/history"
	"sverka/internal/message"
)

var errSellerIsNotOwner = message.New("seller_not_owner", "the seller is not the owner; if the seller is an agent, name the owner with --owner")

// judge gives the item its own verdict, unless its answer may still come.
// The reasons that depend on other codes are added at the end, by the finisher.
func (r *runner) judge(item *Item, snap snapshot, giveUp causeToGiveUp) error {
	if item.has(rules.Unreadable) {
		item.setReasons(rules.Judge(rules.Facts{Unreadable: true}))
		return nil
	}
	status := snap.of(item.CIS)
	phase := status.phase(r.check, snap.now)
	if phase != answered && phase != failed && giveUp(status) == nil {
		return nil
	}
	s := snap.stateOf(status)
	if s.err != nil {
		return s.err
	}
	if s.state != nil {
		item.Status, item.StatusEx = history.Text(s.state.Status()), s.state.Text(field.StatusEx)
		item.OwnerINN, item.Product = history.Text(s.state.Text(field.OwnerINN)), s.state.Product()
		item.CheckedAt, item.AgeSeconds = new(status.updatedAt.UTC()), new(int(snap.now.Sub(*status.updatedAt).Seconds()))
	}
	switch phase {
	case answered:
		r.judgeAnswer(item, s, snap)
		return nil
	case failed, retrying:
		item.setDetail(message.New("no_answer", "the registry gave no answer for this code: %w", message.New("cause."+status.cause, "%s", status.cause)))
	case stale, queued:
		item.setDetail(giveUp(status))
	}
	item.setReasons(rules.Judge(rules.Facts{}))
	return nil
}

func (r *runner) judgeAnswer(item *Item, s codeState, snap snapshot) {
	item.Holds = s.childCount
	item.IsBox = item.IsBox || rules.IsBox(s.state) || (item.Holds > 0 && cis.GTIN(item.CIS) == "")
	if item.Goods > 0 && cis.SSCC(item.CIS) == "" {
		item.GTIN, item.Parent = cmp.Or(cis.GTIN(item.CIS), s.state.Text(field.GTIN)), s.state.Text(field.Parent)
	}
	reasons := rules.Judge(rules.Facts{
		Policy: r.check.policy, State: s.state, Holds: item.Holds, Now: snap.now,
		ExpectedOwners: inn.Split(cmp.Or(r.check.Owner, item.ExpectedOwner)),
		Box:            item.IsBox, Duplicate: item.has(rules.Duplicate) && !item.isSharedBox(),
	})
	item.setReasons(reasons)
	if r.check.Owner == "" && reasons.Has(rules.WrongOwner) {
		item.setDetail(errSellerIsNotOwner)
	}
}
