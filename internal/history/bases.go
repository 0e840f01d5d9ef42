package history

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/code/packed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readUnmarkedBases = sql.Query("read_unmarked_bases")
	insertBase        = sql.Query("insert_base")
)

// newAnswer is an answer that is about to be stored.
type newAnswer struct {
	json    []byte
	slots   packed.Answer
	canPack bool
	// The views read these in place of a packed answer. blocked is null for any other.
	expiresAt pgtype.Timestamptz
	blocked   pgtype.Bool
	noParent  bool
}

// columns returns the values that hold the answer in the table states. All are null if there is no answer.
func (a *newAnswer) columns(bases map[int32]packed.Answer) (whole pgtype.Text, baseID pgtype.Int4, diff pgtype.Text) {
	if a.canPack {
		if diff.String, diff.Valid = a.slots.Diff(bases[a.slots.BaseID]); diff.Valid {
			return whole, pgtype.Int4{Int32: a.slots.BaseID, Valid: true}, diff
		}
	}
	return pgtype.Text{String: string(a.json), Valid: len(a.json) > 0}, baseID, diff
}

// findBases returns the base answers of the states, by id. Where there is none yet, a state's own answer becomes the base.
//
// The caller holds the locks of the states' buckets, and a purge takes each bucket's lock between marking
// a base and deleting it. So a base that is read here as unmarked stays.
func findBases(ctx context.Context, tx *postgres.Tx, lists ...[]newState) (map[int32]packed.Answer, error) {
	missing := map[int32]*packed.Answer{}
	for _, states := range lists {
		for i := range states {
			if answer := &states[i].answer; answer.canPack {
				missing[answer.slots.BaseID] = &answer.slots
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
