package reconcile

import (
	"context"
	"slices"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/stock"
)

// isShipped reports whether the code's shipment lasts. It ends when the owner changes, when the
// code leaves circulation, or when the goods come back into a place.
func (r *round) isShipped(c *code) bool {
	s := c.Journal.Shipment
	if s == nil || c.Position != nil && c.Position.Since.After(s.Since) {
		return false
	}
	owner := c.State.Text(field.OwnerINN)
	hasNewOwner := owner != "" && owner != s.Owner && !slices.Contains(r.scope.ownersIn(s.Account), owner)
	return !hasNewOwner && !rules.HasLeftCirculation(c.State)
}

// endShipments deletes those that are over. The journal keeps their documents with the stays that they ended.
func (r *round) endShipments() {
	var ended []string
	for _, c := range r.codes {
		if c.Journal.Shipment != nil && !r.isShipped(c) {
			c.Journal.Shipment = nil
			ended = append(ended, c.CIS)
		}
	}
	stock.EndShipments(r.tx, ended)
}

// awaitsAnswer reports whether the code has left its place with no shipment, and the registry was not asked since.
// It was most likely sold.
func (r *round) awaitsAnswer(c *code) bool {
	last := c.Journal.LastStay()
	hasLeft := c.Position == nil && c.Journal.Shipment == nil && !last.IsNone() && last.LeftBy == ""
	// A time in the future is from a clock that was wrong. No answer could follow it.
	return hasLeft && c.CheckedAt.Before(last.Until) && last.Until.Before(r.now) && !c.Forgotten && !rules.HasLeftCirculation(c.State)
}

// dueToArrive returns by when goods must be in a place, which one of our companies has shipped and another has signed for.
// Until then they are on the road, and not missing. It returns the zero time for any other code.
func (r *round) dueToArrive(c *code) time.Time {
	if !c.isOnTheRoad() {
		return time.Time{}
	}
	return c.Journal.LastStay().Until.Add(r.scope.transferWithin())
}

func (c *code) isOnTheRoad() bool {
	last := c.Journal.LastStay()
	return c.Position == nil && last.LeftBy != "" && last.Account != c.Account
}

// ownName stands in the journal for the changes of the stock that a review makes.
const ownName = "sverka"

// openBoxesOfSales opens each box that the registry has unpacked, if one of its items was sold since the place's last load.
// The shop has taken that item out, so the unpacking is no discrepancy.
func (r *round) openBoxesOfSales(ctx context.Context) error {
	var boxes []string
	for _, c := range r.codes {
		if c.isPostponed || !c.isSoldSinceLoad() || c.Position.Distance < formerDistance {
			continue
		}
		boxes = append(boxes, c.Position.Box)
		r.next = append(r.next, c.CIS)
	}
	if len(boxes) == 0 {
		return nil
	}
	r.postpone(boxes...)
	return stock.OpenBoxes(ctx, r.tx, boxes, ownName)
}

// keepSoldFor is how long a sold code stays in a place whose next load does not come.
const keepSoldFor = 48 * time.Hour

// soldOutAt returns when a code that was sold since its place's last load leaves the stock without one.
// Where there has never been a load, that is at once.
func (c *code) soldOutAt() time.Time {
	if c.loadedAt.IsZero() {
		return c.sale().seenAt
	}
	return c.sale().seenAt.Add(keepSoldFor)
}

// removeSoldOut takes the codes out of stock whose time has come.
func (r *round) removeSoldOut(ctx context.Context) error {
	var codes []string
	for _, c := range r.codes {
		if c.isSoldSinceLoad() && !c.soldOutAt().After(r.now) {
			codes = append(codes, c.CIS)
		}
	}
	if len(codes) == 0 {
		return nil
	}
	r.next = append(r.next, codes...)
	return stock.RemoveStored(ctx, r.tx, codes, ownName)
}
