package stock

import (
	"context"
	"slices"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var findByStarts = sql.Query("find_by_starts")

// A twin is a code in stock that differs from a given one only in the case of its letters.
type twin struct {
	CIS string
	known.PlaceID
	IsListed bool
}

// rejectWrongCase drops the entries that are codes of their own places in another letter case, as a scanner
// types them while Caps Lock is on. They count as unreadable, and a load keeps the real codes.
func (c *comparison) rejectWrongCase(ctx context.Context, tx *postgres.Tx) error {
	var wrong, kept []entry
	for part := range slices.Chunk(c.strangers, readSize) {
		twins, err := c.findTwins(ctx, tx, part)
		if err != nil {
			return err
		}
		var codes []string
		for e := range twins {
			codes = append(codes, e.code)
		}
		records, err := known.ReadIn(ctx, tx, known.Query{Codes: codes})
		if err != nil {
			return err
		}
		for e, inStock := range twins {
			state := records.Of(e.code).State
			isItselfReal := state != nil && !rules.IsNotFound(state.Status()) || c.Load && c.List.has(inStock.CIS)
			if isItselfReal {
				continue
			}
			wrong = append(wrong, e)
			if c.Load && inStock.IsListed {
				kept = append(kept, entry{code: inStock.CIS, place: e.place})
			}
		}
	}
	c.Unreadable += len(wrong)
	c.List.reject(wrong, cis.ErrCapsLock)
	for _, e := range kept {
		c.List.entries.add(e)
	}
	if len(kept) > 0 {
		return c.List.index(c.directory)
	}
	return nil
}

// findTwins returns the twin of each entry that has one in its place, or for a removal in any of the caller's.
func (c *comparison) findTwins(ctx context.Context, tx *postgres.Tx, entries []entry) (map[entry]twin, error) {
	var (
		starts, folded []string
		found          twin
		byFolded       = map[string][]entry{}
		twins          = map[entry]twin{}
	)
	for _, e := range entries {
		starts = append(starts, cis.StartsInOtherCase(e.code)...)
		lower := strings.ToLower(e.code)
		folded = append(folded, lower)
		byFolded[lower] = append(byFolded[lower], e)
	}
	slices.Sort(starts)
	tx.Each([]any{&found.CIS, &found.Place, &found.Account, &found.IsListed}, func() {
		for _, e := range byFolded[strings.ToLower(found.CIS)] {
			isInReach := c.List.placeOf(e) == found.PlaceID || e.place == nowhere && c.Within.Has(found.Account)
			if isInReach && cis.IsInWrongCase(e.code, found.CIS) {
				twins[e] = found
			}
		}
	}, findByStarts, slices.Compact(starts), folded)
	return twins, tx.Flush(ctx)
}
