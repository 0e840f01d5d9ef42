package index

import (
	"context"

	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	lockIndexes        = sql.Query("lock_indexes")
	readPreviousStates = sql.Query("read_previous_states")
)

// applyBacklog brings every index up to date on some codes whose states changed with no event.
// It reads the indexes after the backlog, so an index that it misses is newer, and is built from the new states.
func (x *Index) applyBacklog(ctx context.Context) error {
	return postgres.Transact(ctx, x.pool, func(tx *postgres.Tx) error {
		var (
			rows    []feed.BacklogRow
			indexes []lockedIndex
		)
		tx.Queue("SET LOCAL synchronous_commit = off")
		feed.TakeBacklog(tx, &rows)
		postgres.Collect(tx, &indexes, lockIndexes)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		found, err := readCodeStates(ctx, tx, func(read func(string, int16, ...any)) {
			for _, b := range rows {
				read(readStates, b.Bucket, b.IDs)
				read(readPreviousStates, b.Bucket, b.IDs, b.Previous)
			}
		})
		for _, index := range indexes {
			other := Index{ID: index.ID, Name: index.Name}
			other.write(tx, correctEntries, other.entriesForBacklog(found))
		}
		x.Backlog = 0
		tx.Each([]any{nil, nil, nil, nil, &x.Backlog}, func() {}, readIndexes, x.Name)
		return err
	})
}

// entriesForBacklog adds each code's current value and removes its previous ones.
// In found, a code's current state comes before its previous states, which have no cis.
func (x Index) entriesForBacklog(found []codeState) (entries []entry) {
	latestOf := map[int64]codeState{}
	for _, c := range found {
		if c.cis != "" {
			latestOf[c.code] = c
			entries = append(entries, x.entriesForStates([]codeState{c})...)
		} else if value, latest := x.value(c.state), latestOf[c.code]; value != "" && value != x.value(latest.state) {
			entries = append(entries, entry{entryKey{hashOf(value), c.code}, latest.seq, true})
		}
	}
	return entries
}
