package stock

import (
	"context"
	"slices"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	findInside = sql.Query("find_inside")
	findAround = sql.Query("find_around")
)

// readSize is the number of codes that one statement reads.
const readSize = 10_000

// A stocktaking compares a load with the stock by goods, where a comparison goes by lists. So it
// makes no difference whether an item is listed by itself or by its box. A box whose contents are unknown counts as one item.
type stocktaking struct {
	*comparison
	shortage, surplus int
	// found are the codes that the list brings, themselves or in a box, and that are in its places already.
	found map[string]bool
	// leaving are the codes that leave their places' lists.
	leaving []thing
}

// A thing is a code on a list, or inside one. Its move is that of the code on the list, but for the code.
type thing struct {
	move
	box    string // the one directly around it
	listed string // the code on the list
}

func (t thing) inside(code string) thing {
	t.box, t.code = t.code, code
	return t
}

func codesOf(things []thing) []string {
	codes := make([]string, len(things))
	for i, t := range things {
		codes[i] = t.code
	}
	return codes
}

func (s *stocktaking) report(t thing) {
	if s.isDryRun {
		s.show(t.move, t.box)
	}
}

// add takes the moves of one bucket, and counts the surplus among them.
func (s *stocktaking) add(ctx context.Context, tx *postgres.Tx, moves []move) error {
	var coming []thing
	for _, m := range moves {
		switch t := (thing{move: m, listed: m.code}); {
		case m.to.IsNone():
			s.leaving = append(s.leaving, t)
		case s.isLoaded[m.from]:
			s.report(t)
		default:
			coming = append(coming, t)
		}
	}
	return eachLevel(coming, func(things []thing) (inside []thing, err error) {
		records, err := known.ReadIn(ctx, tx, known.Query{Codes: codesOf(things), Contents: true, Places: true, Journals: !s.Within.IsEveryone()})
		if err != nil {
			return nil, err
		}
		for _, t := range things {
			inside = append(inside, s.arrive(t, records.Of(t.code))...)
		}
		return inside, nil
	})
}

// arrive counts a thing that the list brings. For a box, it returns the contents instead.
func (s *stocktaking) arrive(t thing, r *known.Record) (inside []thing) {
	t.from = known.PlaceID{}
	if r.Position != nil {
		t.from = r.Position.PlaceID
	}
	contents := r.Contents()
	switch {
	case s.isLoaded[t.from]:
		s.found[t.code] = true
		if t.from != t.to {
			s.report(t)
		}
	case len(contents) > 0:
		for _, code := range contents {
			if !s.List.has(code) {
				inside = append(inside, t.inside(code))
			}
		}
	case s.taker().MayTake(r):
		s.surplus++
		s.report(t)
	}
	return inside
}

// findShortage counts the items that leave, after all moves were added. It returns Change.opened.
func (s *stocktaking) findShortage(ctx context.Context, tx *postgres.Tx) (opened map[known.PlaceID]int, err error) {
	var (
		items    []thing
		isGone   = map[string]bool{}
		isOpened = map[string]bool{}
	)
	err = eachLevel(s.leaving, func(things []thing) (inside []thing, err error) {
		contents, err := readContents(ctx, tx, codesOf(things))
		for _, t := range things {
			if s.found[t.code] || s.List.has(t.code) {
				isOpened[t.listed] = true
				continue
			}
			isGone[t.code] = true
			if len(contents[t.code]) == 0 {
				items = append(items, t)
			}
			for _, c := range contents[t.code] {
				isOpened[t.listed] = isOpened[t.listed] || s.List.has(c.code)
				if c.position.Box == t.code { // Otherwise it was itself put somewhere, or a nearer box holds it.
					inside = append(inside, t.inside(c.code))
				}
			}
		}
		return inside, err
	})
	if err != nil {
		return nil, err
	}
	opened = map[known.PlaceID]int{}
	for _, t := range s.leaving {
		if isOpened[t.code] {
			opened[t.from]++
		}
	}
	return opened, s.countGone(ctx, tx, items, isGone)
}

// countGone counts the items as the shortage, but for those that stay in a box that stays.
func (s *stocktaking) countGone(ctx context.Context, tx *postgres.Tx, items []thing, isGone map[string]bool) error {
	var (
		code, box string
		place     known.PlaceID
	)
	for part := range slices.Chunk(items, readSize) {
		stays := map[string]bool{}
		tx.Each([]any{&code, &box, &place.Place, &place.Account}, func() {
			stays[code] = stays[code] || s.isLoaded[place] && !isGone[box]
		}, findAround, codesOf(part))
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for _, t := range part {
			if !stays[t.code] {
				s.shortage++
				s.report(t)
			}
		}
	}
	return nil
}

type content struct {
	code     string
	position *known.Position
}

// readContents returns what the boxes hold in stock.
func readContents(ctx context.Context, tx *postgres.Tx, boxes []string) (map[string][]content, error) {
	var rows []struct{ CIS, Box string }
	postgres.Collect(tx, &rows, findInside, boxes)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	codes := make([]string, len(rows))
	for i, row := range rows {
		codes[i] = row.CIS
	}
	positions := known.Locate(tx, codes)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	contents := map[string][]content{}
	for _, row := range rows {
		contents[row.Box] = append(contents[row.Box], content{row.CIS, positions[row.CIS]})
	}
	return contents, nil
}

// eachLevel passes things to open, then the things that it returns, and so on down to the items.
func eachLevel(things []thing, open func([]thing) ([]thing, error)) error {
	for depth := 0; len(things) > 0 && depth <= known.MaxDepth; depth++ {
		var next []thing
		for part := range slices.Chunk(things, readSize) {
			inside, err := open(part)
			if err != nil {
				return err
			}
			next = append(next, inside...)
		}
		things = next
	}
	return nil
}
