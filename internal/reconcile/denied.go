package reconcile

import (
	"context"
	"slices"

	"sverka/internal/code/field"
	"sverka/internal/known"
)

// findDenied finds the codes that do not come with their boxes, because whoever put those in a place may not take them.
func (r *round) findDenied(ctx context.Context) error {
	newIn := map[*code][]string{}
	var codes []string
	for _, box := range r.codes {
		if box.Position == nil || box.Position.PutBy == "" {
			continue
		}
		for _, inside := range box.lastContents() {
			if box.contents[inside].Account != box.Position.Account {
				newIn[box] = append(newIn[box], inside)
				codes = append(codes, inside)
			}
		}
	}
	if len(codes) == 0 {
		return nil
	}
	records, err := known.ReadIn(ctx, r.tx, known.Query{Codes: codes, Places: true, Journals: true})
	if err != nil {
		return err
	}
	for box, contents := range newIn {
		taker := r.scope.taker(box.Position)
		box.denied = map[string]bool{}
		for _, inside := range contents {
			box.denied[inside] = !taker.MayTake(asWhenCame(box.Position, records.Of(inside)))
		}
	}
	return nil
}

// asWhenCame gives a code the place that it has lost since its box came to a position. Otherwise a code
// that one review of the box must leave, and that is then in no place, would be free for the next review to take.
func asWhenCame(box *known.Position, r *known.Record) *known.Record {
	last := r.Journal.LastStay()
	if r.Position != nil || last.Until.Before(box.Since) {
		return r
	}
	before := *r
	before.Position = &known.Position{PlaceID: last.PlaceID}
	return &before
}

// followSoldCodes has a box reviewed again if it has come to a company's place without a code that the company now owns.
func (r *round) followSoldCodes(ctx context.Context) error {
	var (
		sold  []*code
		boxes []string
	)
	for _, c := range r.codes {
		box, owner := c.State.Text(field.Parent), c.State.Text(field.OwnerINN)
		if box != "" && owner != r.scope.Companies[c.account()].TaxNumber && slices.Contains(r.scope.ours, owner) {
			sold = append(sold, c)
			boxes = append(boxes, box)
		}
	}
	if len(sold) == 0 {
		return nil
	}
	positions := known.Locate(r.tx, boxes)
	if err := r.tx.Flush(ctx); err != nil {
		return err
	}
	for i, c := range sold {
		at := positions[boxes[i]]
		if at != nil && at.PutBy != "" && r.scope.Companies[at.Account].TaxNumber == c.State.Text(field.OwnerINN) {
			r.next = append(r.next, boxes[i])
		}
	}
	return nil
}
