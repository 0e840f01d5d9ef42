package history

import (
	"context"
	"maps"
	"slices"

	"sverka/internal/code/packed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readUnmarkedBases = sql.Query("read_unmarked_bases")
	insertBase        = sql.Query("insert_base")
)

// findBases returns the base answers of the states, by id. Where there is none yet, a state's own answer becomes the base.
//
// The caller holds the locks of the states' buckets, and a purge takes each bucket's lock between marking
// a base and deleting it. So a base that is read here as unmarked stays.
func findBases(ctx context.Context, tx *postgres.Tx, lists ...[]newState) (map[int32]packed.Answer, error) {
	missing := map[int32]*packed.Answer{}
	for _, states := range lists {
		for i := range states {
			if info := states[i].info; info.IsPacked() {
				missing[info.Slots.BaseID] = &info.Slots
			}
		}
	}
	if len(missing) == 0 {
		return map[int32]packed.Answer{}, nil
	}
	var base packed.Answer
	bases, columns := make(map[int32]packed.Answer, len(missing)), []any{&base.BaseID, &base.Keys, &base.Values}
	keep := func() {
		bases[base.BaseID] = base
		delete(missing, base.BaseID)
	}
	tx.Each(columns, keep, readUnmarkedBases, slices.Collect(maps.Keys(missing)))
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(missing)) { // All writers go in this order, so they cannot deadlock.
		tx.Each(columns, keep, insertBase, id, missing[id].Keys, missing[id].Values)
	}
	return bases, tx.Flush(ctx)
}
