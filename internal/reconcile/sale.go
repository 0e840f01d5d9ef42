package reconcile

import (
	"slices"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A sale is a change of a code's state to sold.
type sale struct {
	seenAt time.Time
	// before is the last version in which the code was unsold.
	before version
}

// sale returns the zero value for a code that is not sold, or that was sold when sverka first saw it.
func (c *code) sale() sale {
	if !rules.IsSold(c.State) {
		return sale{}
	}
	at := c.FirstSeenAt
	for _, v := range c.earlier {
		if !rules.IsSold(v.state) {
			return sale{at, v}
		}
		at = v.seenAt
	}
	return sale{}
}

func (c *code) isSoldSinceLoad() bool {
	soldAt := c.sale().seenAt
	return c.Position != nil && soldAt.After(c.loadedAt) && soldAt.After(c.Position.Since)
}

// lastWhereabouts returns the stay that lasts, whose Until is zero, or else the last one. For a shipped code it returns none.
func (c *code) lastWhereabouts() known.Stay {
	if p := c.Position; p != nil {
		return known.Stay{PlaceID: p.PlaceID, Since: p.Since, CameBy: p.Document}
	}
	if last := c.Journal.LastStay(); last.LeftBy == "" && !c.wasShipped {
		return last
	}
	return known.Stay{}
}

// unfitSale returns the discrepancy sold_unfit if the code has it. Once it is open, only a later unfit sale replaces it.
func (r *round) unfitSale(c *code) (_ Discrepancy, isUnfit bool) {
	old, isOpen := c.find(rules.SoldUnfit)
	if d, isUnfit := r.judgeSale(c); isUnfit && d.Version > old.Version {
		return d, true
	}
	return old, isOpen
}

// judgeSale looks at the code's last sale. The discrepancy's version is the first that showed it.
func (r *round) judgeSale(c *code) (_ Discrepancy, isUnfit bool) {
	sold, stay := c.sale(), c.lastWhereabouts()
	if sold.seenAt.IsZero() || stay.IsNone() || stay.Since.After(sold.seenAt) {
		return Discrepancy{}, false
	}
	owners := r.scope.ownersIn(stay.Account)
	facts := known.InState(c.CIS, sold.before.state).Facts(r.scope.Policy, sold.before.checkedAt, owners...)
	facts.AwaitsSignature = r.awaitsSignature(c, sold.before.state)
	reasons := rules.JudgeInPlace(facts, r.scope.ours)

	changedAfterLeaving := !stay.Until.IsZero() && sold.before.seenAt.After(stay.Until)
	if changedAfterLeaving && slices.ContainsFunc(reasons, rules.IsAboutOwner) {
		return Discrepancy{}, false // Its new owner has sold it.
	}
	was := rules.UnfitForSale(reasons, slices.Contains(owners, c.State.Text(field.OwnerINN)))
	d := r.describe(c, rules.SoldUnfit)
	d.Place, d.Account, d.Was = stay.Place, stay.Account, was
	d.Version = sold.before.number + 1
	return d, len(was) > 0
}

// hasExpiredUnseen reports whether a code in a place has expired since its last answer. It needs a new
// one: only if that shows it unsold can a sale on its first day past the date be known as unfit.
func (r *round) hasExpiredUnseen(c *code) bool {
	if c.Position == nil {
		return false
	}
	at := rules.ExpiresAt(c.State)
	return !at.IsZero() && !c.CheckedAt.After(at) && at.Before(r.now) && !rules.HasLeftCirculation(c.State)
}
