package stock

import (
	"context"
	"maps"
	"slices"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/roster"
)

// An opening is the boxes that a change must open, because it takes codes out of them. An opened box
// leaves the stock, and its other contents are listed in its place. A load opens none: its list says which boxes are whole.
type opening struct {
	// boxes has their positions.
	boxes map[string]*known.Position
	// freed are the codes that are in stock only by those boxes, and are not opened themselves.
	freed map[string]*known.Position
}

// OpenBoxes opens some boxes, and those around them, in the caller's transaction.
func OpenBoxes(ctx context.Context, tx *postgres.Tx, boxes []string, actor string) error {
	c := Change{Within: roster.Everyone, List: new(List), Actor: actor, toOpen: boxes}
	return c.Write(ctx, tx)
}

// findOpening leaves a box whole if the list names it, or a box around it. Its contents then go with it.
func (c *comparison) findOpening(ctx context.Context, tx *postgres.Tx) (opening, error) {
	o := opening{boxes: map[string]*known.Position{}, freed: map[string]*known.Position{}}
	if c.Load {
		return o, nil
	}
	touched, err := c.findTouchedBoxes(ctx, tx)
	touched = append(touched, c.toOpen...)
	if err != nil || len(touched) == 0 {
		return o, err
	}
	positions, err := locateWithBoxes(ctx, tx, touched)
	if err != nil {
		return o, err
	}
	for _, box := range touched {
		var chain []string
		for ; positions[box] != nil && len(chain) <= known.MaxDepth; box = positions[box].Box {
			chain = append(chain, box)
		}
		if slices.ContainsFunc(chain, c.List.has) {
			continue
		}
		for _, box := range chain {
			o.boxes[box] = positions[box]
		}
	}
	contents, err := readContents(ctx, tx, slices.Collect(maps.Keys(o.boxes)))
	for _, inside := range contents {
		for _, content := range inside {
			if o.boxes[content.position.Box] != nil && o.boxes[content.code] == nil {
				o.freed[content.code] = content.position
			}
		}
	}
	return o, err
}

// findTouchedBoxes returns the caller's boxes that directly hold a code which the list puts elsewhere.
func (c *comparison) findTouchedBoxes(ctx context.Context, tx *postgres.Tx) ([]string, error) {
	var (
		isTouched = map[string]bool{}
		code, box string
		place     known.PlaceID
	)
	err := c.List.eachChunk(func(part []entry) error {
		target := make(map[string]known.PlaceID, len(part))
		for _, e := range part {
			target[e.code] = c.List.placeOf(e)
		}
		tx.Each([]any{&code, &box, &place.Place, &place.Account}, func() {
			if target[code] != place && c.Within.Has(place.Account) {
				isTouched[box] = true
			}
		}, findAround, slices.Collect(maps.Keys(target)))
		return tx.Flush(ctx)
	})
	return slices.Collect(maps.Keys(isTouched)), err
}

// locateWithBoxes returns the positions of some codes, and of all the boxes around them.
func locateWithBoxes(ctx context.Context, tx *postgres.Tx, codes []string) (map[string]*known.Position, error) {
	all := map[string]*known.Position{}
	for len(codes) > 0 {
		positions := known.Locate(tx, codes)
		if err := tx.Flush(ctx); err != nil {
			return nil, err
		}
		maps.Copy(all, positions)
		codes = nil
		for _, p := range positions {
			if p.Box != "" && all[p.Box] == nil {
				codes = append(codes, p.Box)
			}
		}
	}
	return all, nil
}

// open writes an opening. The caller holds the locks of the stock and of the reviews.
func (c *comparison) open(tx *postgres.Tx, o opening) {
	if len(o.boxes) == 0 {
		return
	}
	var (
		lists = listsByBucket{}
		ended EndedStays
	)
	for box, p := range o.boxes {
		lists.of(box).remove(box)
		ended.Add(box, p, c.now, "")
		if p.IsListed() {
			c.gain[p.PlaceID]--
		}
	}
	for code, p := range o.freed {
		lists.of(code).put(code, p)
		c.gain[p.PlaceID]++
	}
	ReplaceContents(tx, slices.Collect(maps.Keys(o.boxes)), nil)
	lists.write(tx)
	ended.Write(tx)
}
