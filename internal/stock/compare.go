package stock

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/code/cis"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readListed = sql.Query("read_listed")
	findListed = sql.Query("find_listed")
)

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

	Shortage *int   `json:"shortage,omitempty" doc:"Of a load's dry run, the items that are in stock and not in the list, whether listed one by one or by their box"`
	Surplus  *int   `json:"surplus,omitempty" doc:"Likewise, the items that are in the list and not in its places"`
	Digest   string `json:"digest,omitempty" doc:"Of a dry run, a value that stands for this very difference. Pass it as if_digest"`
}

// A move is one code's change of place. from is the zero value for a code that is added, and to for one that is removed.
type move struct {
	entry
	from, to known.PlaceID
}

// A comparison finds the moves that make the stock agree with a change's list.
type comparison struct {
	*Change
	directory *Directory
	// isLoaded has the places of which the list has the whole contents, and loadedNames their names.
	isLoaded    map[known.PlaceID]bool
	loadedNames []string
	isInUse     map[known.PlaceID]bool
	// loadsAllStock is set if no other place has a code, so a code that is not in these is in none.
	loadsAllStock bool
	opening       opening

	Result
	digest uint64
	// gain counts the codes that come to each place less those that go. removed counts those that leave
	// the stock, and taken those that go to another place.
	gain, removed, taken map[known.PlaceID]int
	// strangers are the entries whose codes are on no list, without those that go to an empty place.
	strangers []entry
	// denied are the entries whose codes the caller must leave to another account. They make no moves.
	denied []entry
}

// compare calls visit with the moves of each bucket that has any. It resolves the list's places anew.
func (c *Change) compare(ctx context.Context, tx *postgres.Tx, visit func(*comparison, int16, []move) error) (*comparison, error) {
	compared, err := c.newComparison(ctx, tx)
	if err != nil {
		return nil, err
	}
	if err := compared.dropDone(ctx, tx); err != nil {
		return nil, err
	}
	if compared.opening, err = compared.findOpening(ctx, tx); err != nil {
		return nil, err
	}
	if !c.now.IsZero() {
		compared.open(tx, compared.opening)
	}
	for id := range int16(cis.Buckets) {
		entries, err := c.List.entries.read(id, nil)
		if err != nil {
			return nil, err
		}
		if len(entries) == 0 && !c.Load {
			continue
		}
		before, err := compared.locate(ctx, tx, id, entries)
		if err != nil {
			return nil, err
		}
		moves, err := compared.withoutDenied(ctx, tx, compared.findMoves(entries, before))
		if err != nil {
			return nil, err
		}
		for _, m := range moves {
			compared.count(m)
		}
		if len(moves) > 0 && visit != nil {
			if err := visit(compared, id, moves); err != nil {
				return nil, err
			}
		}
	}
	return compared, nil
}

func (c *Change) newComparison(ctx context.Context, tx *postgres.Tx) (*comparison, error) {
	directory, err := ReadDirectory(ctx, tx, c.Within)
	if err != nil {
		return nil, err
	}
	if err := c.List.resolve(directory, c.Accounts); err != nil {
		return nil, err
	}
	compared := &comparison{
		Change: c, directory: directory, Result: Result{Repeated: c.List.repeats},
		isLoaded: map[known.PlaceID]bool{}, isInUse: map[known.PlaceID]bool{},
		gain: map[known.PlaceID]int{}, removed: map[known.PlaceID]int{}, taken: map[known.PlaceID]int{},
	}
	for _, p := range directory.places {
		compared.isInUse[p.PlaceID] = p.Listed > 0
	}
	for _, place := range c.List.places {
		if c.Load {
			compared.isLoaded[place] = true
			compared.loadedNames = append(compared.loadedNames, place.Place)
		}
	}
	holdsOtherStock := func(p Place) bool { return p.Listed > 0 && !compared.isLoaded[p.PlaceID] }
	compared.loadsAllStock = c.Load && c.Within.IsEveryone() && !slices.ContainsFunc(directory.places, holdsOtherStock)
	return compared, nil
}

// locate returns the present place of each of the bucket's codes that the change concerns.
func (c *comparison) locate(ctx context.Context, tx *postgres.Tx, bucket int16, entries []entry) (map[string]known.PlaceID, error) {
	var (
		placeOf   = make(map[string]known.PlaceID, len(entries))
		code      string
		place     known.PlaceID
		columns   = []any{&code, &place.Place, &place.Account}
		elsewhere []string
	)
	if c.Load {
		tx.Each(columns, func() {
			if c.isLoaded[place] {
				placeOf[code] = place
			}
		}, readListed, bucket, c.loadedNames)
		if err := tx.Flush(ctx); err != nil {
			return nil, err
		}
	}
	for _, e := range entries {
		if freed := c.opening.freed[e.code]; freed != nil {
			placeOf[e.code] = freed.PlaceID
		} else if placeOf[e.code].IsNone() {
			elsewhere = append(elsewhere, e.code)
		}
	}
	if len(elsewhere) > 0 && !c.loadsAllStock {
		tx.Each(columns, func() { placeOf[code] = place }, findListed, bucket, elsewhere)
	}
	return placeOf, tx.Flush(ctx)
}

// findMoves returns one bucket's moves. The map before comes from locate; a code in it that has no entry is removed.
func (c *comparison) findMoves(entries []entry, before map[string]known.PlaceID) (moves []move) {
	for _, e := range entries {
		m := move{e, before[e.code], c.List.placeOf(e)}
		switch {
		case m.from != m.to:
			moves = append(moves, m)
		case e.line == otherReading:
		case m.to.IsNone():
			c.Absent++
		default:
			c.Kept++
		}
		if m.from.IsNone() && (m.to.IsNone() || c.isInUse[m.to]) && e.line != otherReading && c.Papers == nil {
			c.strangers = append(c.strangers, e)
		}
		delete(before, e.code)
	}
	for _, code := range slices.Sorted(maps.Keys(before)) {
		moves = append(moves, move{entry: entry{code: code, place: nowhere}, from: before[code]})
	}
	return moves
}

// withoutDenied returns the moves that a limited caller may make. It may take a code out of another account's place only into its own.
func (c *comparison) withoutDenied(ctx context.Context, tx *postgres.Tx, moves []move) ([]move, error) {
	if c.Within.IsEveryone() {
		return moves, nil
	}
	isFromOutside := func(m move) bool { return m.from.IsNone() || !c.Within.Has(m.from.Account) }
	var codes []string
	for _, m := range moves {
		if isFromOutside(m) {
			codes = append(codes, c.List.CodeToQueue(m.code), m.code)
		}
	}
	if len(codes) == 0 {
		return moves, nil
	}
	records, err := known.ReadIn(ctx, tx, known.Query{Codes: slices.Compact(codes), Places: true, Journals: true})
	if err != nil {
		return nil, err
	}
	taker := c.taker()
	return slices.DeleteFunc(moves, func(m move) bool {
		mayTake := taker.MayTake(records.Of(m.code)) && taker.MayTake(records.Of(c.List.CodeToQueue(m.code)))
		isDenied := isFromOutside(m) && (m.to.IsNone() || !mayTake)
		if isDenied {
			c.denied = append(c.denied, m.entry)
		}
		return isDenied
	}), nil
}

func (c *Change) taker() known.Taker { return known.TakerIn(c.Accounts, c.Within) }

// count counts a move as the caller sees it: a code from another company's place is added.
func (c *comparison) count(m move) {
	from := c.directory.Label(m.from)
	switch {
	case from.IsNone():
		c.Added++
	case m.to.IsNone():
		c.Removed++
		c.removed[m.from]++
	default:
		c.Moved++
		c.taken[m.from]++
	}
	if !m.from.IsNone() {
		c.gain[m.from]--
	}
	if !m.to.IsNone() {
		c.gain[m.to]++
	}
	if c.isDryRun || c.IfDigest != "" {
		c.digest += xxhash.Sum64String(m.code + "\n" + from.String() + "\n" + c.directory.Label(m.to).String())
	}
}

func (c *comparison) digestText() string { return strconv.FormatUint(c.digest, 36) }
