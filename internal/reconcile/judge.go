package reconcile

import (
	"cmp"
	"slices"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
)

// needsPast reports whether the judgment of the code, or its contents, depend on its earlier versions.
func (r *round) needsPast(c *code) bool {
	mayHaveHeld := c.IsBox() || c.isUnpacked() || rules.IsPack(c.State) || len(c.contents) > 0
	mayBeOurSale := rules.IsSold(c.State) && !c.lastWhereabouts().IsNone()
	hasLostContents := c.Holds == 0 && mayHaveHeld
	return c.Version > 1 && (mayBeOurSale || c.Position != nil && (hasLostContents || r.mayAwaitSignature(c)))
}

func (c *code) isUnpacked() bool { return rules.IsDisaggregated(c.State.Status()) }

func (r *round) facts(c *code) rules.Facts {
	facts := c.Facts(r.scope.Policy, r.now, r.scope.ownersOf(c)...)
	facts.Box = facts.Box || c.Holds == 0 && len(c.lastContents()) > 0
	facts.AwaitsSignature = c.Position != nil && r.awaitsSignature(c, c.State)
	facts.Shipped = c.Position == nil && c.Journal.Shipment != nil
	return facts
}

// judge returns the code's discrepancies.
func (r *round) judge(c *code) (found []Discrepancy) {
	unfit, isUnfit := r.unfitSale(c)
	if isUnfit {
		found = append(found, unfit)
	}
	for _, reason := range r.findReasons(c) {
		if reason != rules.SoldSinceLoad || !isUnfit {
			found = append(found, r.discrepancy(c, reason))
		}
	}
	return found
}

func (r *round) findReasons(c *code) []rules.Reason {
	if c.Position == nil {
		return r.findReasonsOutOfStock(c)
	}
	if _, wasNotFound := c.find(rules.NotFound); c.State == nil || c.isUnsettled && !wasNotFound {
		return []rules.Reason{rules.NotChecked}
	}
	reasons := rules.JudgeInPlace(r.facts(c), r.scope.ours)
	if c.isSoldSinceLoad() {
		reasons = []rules.Reason{rules.SoldSinceLoad}
	}
	if r.scope.isUnchecked(c.Record, r.now) { // What was last known still stands: a failure must not hide a block.
		reasons = append(reasons, rules.NotChecked)
	}
	return reasons
}

func (r *round) findReasonsOutOfStock(c *code) []rules.Reason {
	if c.Forgotten || c.Imported {
		return nil
	}
	reason := rules.JudgeOutOfStock(r.facts(c))
	canBeMissed := slices.Contains(r.scope.complete, c.Account) && !r.awaitsAnswer(c) && !r.dueToArrive(c).After(r.now)
	if reason == "" || reason == rules.NotInStock && !canBeMissed {
		return nil
	}
	return []rules.Reason{reason}
}

// find returns what the last review of the code found for one of the reasons.
func (c *code) find(reasons ...rules.Reason) (_ Discrepancy, isOpen bool) {
	for _, d := range c.discrepancies {
		if slices.Contains(reasons, d.Reason) {
			return d, true
		}
	}
	return Discrepancy{}, false
}

// describe returns a new discrepancy of the code.
func (r *round) describe(c *code, reason rules.Reason) Discrepancy {
	d := Discrepancy{
		CIS: c.CIS, Reason: reason, Alarm: reason.IsAlarm(), Since: r.now, Account: c.account(),
		Status: c.State.Status(), OwnerINN: c.State.Text(field.OwnerINN), GTIN: cmp.Or(c.State.Text(field.GTIN), cis.GTIN(c.CIS)),
		Product: c.State.Product(), ProductGroup: c.State.Text(field.ProductGroup), Document: c.cameBy(),
	}
	if c.State != nil {
		d.Version = c.Version
	}
	if at := rules.ExpiresAt(c.State); !at.IsZero() {
		d.ExpiresAt = new(at.Truncate(time.Microsecond))
	}
	if c.Position != nil {
		d.Place, d.Box = c.Position.Place, c.Position.Box
	} else if c.Journal.Shipment != nil {
		d.Document = c.Journal.Shipment.Document
	}
	return d
}

// discrepancy describes one of the code's reasons. If that was open before, it keeps its age. It also
// stays accepted, until the state or the place changes, or the acceptance ends.
func (r *round) discrepancy(c *code, reason rules.Reason) Discrepancy {
	since := r.now
	if reason == rules.InTransit {
		since = r.inTransitSince(c)
		if r.now.Sub(since) > r.scope.transferWithin() {
			reason = rules.OverdueTransfer
		}
	}
	d := r.describe(c, reason)
	old, wasOpen := c.find(reason)
	if reason == rules.InTransit {
		d.Since = since
	} else if wasOpen && old.Since.Before(r.now) { // It is later only if the clock was set back.
		d.Since = old.Since
	}
	hasEnded := old.AcceptedUntil != nil && !old.AcceptedUntil.After(r.now)
	if wasOpen && old.Version == d.Version && old.PlaceID() == d.PlaceID() && !hasEnded {
		d.Acceptance = old.Acceptance
	}
	return d
}

// inTransitSince returns when the code was shipped or received. If only the registry says that it is
// on its way, that is when a review first found it so.
func (r *round) inTransitSince(c *code) time.Time {
	old, wasOpen := c.find(rules.InTransit, rules.OverdueTransfer)
	switch {
	case c.Position == nil && c.Journal.Shipment != nil:
		return c.Journal.Shipment.Since
	case c.Position != nil && r.awaitsSignature(c, c.State):
		return r.unsignedSince(c, c.State)
	case wasOpen && old.Reason == rules.OverdueTransfer:
		return old.Since.Add(-r.scope.transferWithin())
	case wasOpen && old.Since.Before(r.now):
		return old.Since
	}
	return r.now
}

// nextReview returns the first time at which the code's discrepancies may change by themselves, or the zero time.
func (r *round) nextReview(c *code) time.Time {
	times := []time.Time{r.dueToArrive(c)}
	if c.Position != nil {
		times = append(times, new(r.facts(c)).NextChange())
	}
	if c.isSoldSinceLoad() {
		times = append(times, c.soldOutAt())
	}
	for _, d := range c.found {
		if d.Reason == rules.InTransit {
			times = append(times, d.Since.Add(r.scope.transferWithin()+time.Microsecond))
		}
		if d.AcceptedUntil != nil {
			times = append(times, *d.AcceptedUntil)
		}
	}
	times = slices.DeleteFunc(times, func(t time.Time) bool { return !t.After(r.now) })
	if len(times) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}
