package stock

import (
	"context"
	"maps"
	"slices"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readListed = sql.Query("read_listed")
	findListed = sql.Query("find_listed")
)

// A Move is one code's change of place. From is empty for a code that is added, and To for one that is removed.
type Move struct {
	CIS  string `json:"cis"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Result counts what a change did, or would do.
type Result struct {
	Added   int `json:"added" doc:"Codes that were on no place's list"`
	Moved   int `json:"moved" doc:"Codes that were on another place's list"`
	Kept    int `json:"kept"`
	Removed int `json:"removed"`
	// Absent counts the codes to remove that were on no list.
	Absent   int `json:"absent,omitempty" doc:"Codes to remove that were on no place's list"`
	Repeated int `json:"repeated,omitempty" doc:"Lines whose code is on another line too"`
	Queued   int `json:"queued" doc:"Codes that were new to sverka, and wait for their first check"`
	Restored int `json:"restored,omitempty" doc:"Codes that had been forgotten"`
}

// A comparison finds the moves that make the stock agree with a list.
type comparison struct {
	list *List
	// whole says that the list has the whole contents of its places.
	whole bool

	Result
	stored  []Place
	gain    map[string]int  // by place, the codes that come less those that go
	removed map[string]int  // by place, the codes that leave the stock
	isInUse map[string]bool // the places that have codes
	// strangers are the entries whose codes are on no list, without those that go to an empty place.
	strangers []entry
}

// run calls visit with the moves of each bucket that has any.
func (c *comparison) run(ctx context.Context, tx *postgres.Tx, visit func(bucket int16, moves []Move)) (err error) {
	c.Result = Result{Repeated: c.list.repeats}
	c.gain = map[string]int{}
	c.removed = map[string]int{}
	if c.stored, err = ReadPlaces(ctx, tx, nil); err != nil {
		return err
	}
	c.list.respell(c.stored)
	c.isInUse = map[string]bool{}
	for _, p := range c.stored {
		c.isInUse[p.Name] = p.Listed > 0
	}
	for id, entries := range c.list.buckets {
		if len(entries) == 0 && !c.whole {
			continue
		}
		before, err := c.locate(ctx, tx, int16(id))
		if err != nil {
			return err
		}
		if moves := c.compare(entries, before); len(moves) > 0 {
			visit(int16(id), moves)
		}
	}
	return nil
}

// locate returns the present place of each of the bucket's codes that the change concerns.
func (c *comparison) locate(ctx context.Context, tx *postgres.Tx, bucket int16) (map[string]string, error) {
	var (
		entries     = c.list.buckets[bucket]
		placeOf     = make(map[string]string, len(entries))
		code, place string
		elsewhere   []string
	)
	keep := func() { placeOf[code] = place }
	if c.whole {
		tx.Each([]any{&code, &place}, keep, readListed, bucket, c.list.places)
		if err := tx.Flush(ctx); err != nil {
			return nil, err
		}
	}
	for _, e := range entries {
		if placeOf[e.code] == "" {
			elsewhere = append(elsewhere, e.code)
		}
	}
	if len(elsewhere) > 0 {
		tx.Each([]any{&code, &place}, keep, findListed, bucket, elsewhere)
	}
	return placeOf, tx.Flush(ctx)
}

// compare counts and returns one bucket's moves. The map before comes from locate; a code in it that has no entry is removed.
func (c *comparison) compare(entries []entry, before map[string]string) (moves []Move) {
	for _, e := range entries {
		m := Move{CIS: e.code, From: before[e.code], To: c.list.placeOf(e)}
		switch {
		case m.From != m.To:
			moves = append(moves, m)
		case e.line == otherReading:
		case m.To == "":
			c.Absent++
		default:
			c.Kept++
		}
		if m.From == "" && (m.To == "" || c.isInUse[m.To]) && e.line != otherReading {
			c.strangers = append(c.strangers, e)
		}
		delete(before, e.code)
	}
	for _, code := range slices.Sorted(maps.Keys(before)) {
		moves = append(moves, Move{CIS: code, From: before[code]})
	}
	for _, m := range moves {
		c.gain[m.From]--
		c.gain[m.To]++
		switch {
		case m.From == "":
			c.Added++
		case m.To == "":
			c.Removed++
			c.removed[m.From]++
		default:
			c.Moved++
		}
	}
	delete(c.gain, "")
	return moves
}
