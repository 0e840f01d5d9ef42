package stock

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var findByStarts = sql.Query("find_by_starts")

// A twin is a code in stock that differs from a given one only in the case of its letters.
type twin struct {
	CIS, Place string
	IsListed   bool
}

// rejectWrongCase drops the entries that are codes of their own places in another letter case, as a scanner types them
// while Caps Lock is on. A load keeps the real codes. The suspects are the entries whose codes are in no place.
func (c Change) rejectWrongCase(ctx context.Context, pool *pgxpool.Pool, suspects []entry) error {
	const readSize = 10_000
	for part := range slices.Chunk(suspects, readSize) {
		twins, err := c.findTwins(ctx, pool, part)
		if err != nil {
			return err
		}
		if len(twins) == 0 {
			continue
		}
		var codes []string
		for e := range twins {
			codes = append(codes, e.code)
		}
		records, err := known.Read(ctx, pool, known.Query{Codes: codes})
		if err != nil {
			return err
		}
		for _, e := range part {
			real, hasTwin := twins[e]
			state := records.Of(e.code).State
			isItselfReal := state != nil && !rules.IsNotFound(state.Status()) || c.Load && c.List.has(real.CIS)
			if !hasTwin || isItselfReal {
				continue
			}
			c.List.reject(e, cis.ErrCapsLock)
			if c.Load && real.IsListed {
				c.List.add(entry{code: real.CIS, place: e.place})
			}
		}
	}
	return nil
}

// findTwins returns the twin of each entry that has one in its place, or for a removal in any.
func (c Change) findTwins(ctx context.Context, pool *pgxpool.Pool, entries []entry) (map[entry]twin, error) {
	var (
		starts, folded []string
		found          []twin
		byFolded       = map[string][]entry{}
	)
	for _, e := range entries {
		starts = append(starts, cis.StartsInOtherCase(e.code)...)
		lower := strings.ToLower(e.code)
		folded = append(folded, lower)
		byFolded[lower] = append(byFolded[lower], e)
	}
	slices.Sort(starts)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &found, findByStarts, slices.Compact(starts), folded) })
	twins := map[entry]twin{}
	for _, t := range found {
		for _, e := range byFolded[strings.ToLower(t.CIS)] {
			if cis.IsInWrongCase(e.code, t.CIS) && (e.place == nowhere || c.List.placeOf(e) == t.Place) {
				twins[e] = t
			}
		}
	}
	return twins, err
}
