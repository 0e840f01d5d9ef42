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
// It reads the list of indexes after it has taken the backlog. So an index that is not on that list
// was added later, and is built from the new states.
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
		found, err := readCodeStates(ctx, tx, func(read stateReader) {
			for _, b := range rows {
				read(readStates, b.Bucket, b.IDs)
				read(readPreviousStates, b.Bucket, b.IDs, b.Previous)
			}
		})
		if err != nil {
			return err
		}
		for _, index := range indexes {
			other := Index{ID: index.ID, Name: index.Name}
			other.write(tx, correctEntries, other.entriesForBacklog(found))
		}
		x.Backlog = 0
		// Of the index's row, only the length of the remaining backlog is wanted.
		tx.Each([]any{nil, nil, nil, nil, &x.Backlog}, func() {}, readIndexes, x.Name)
		return nil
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
			continue
		}
		previous := x.value(c.state)
		latest := latestOf[c.code]
		if previous != "" && previous != x.value(latest.state) {
			entries = append(entries, entry{entryKey: entryKey{hashOf(previous), c.code}, seq: latest.seq, removed: true})
		}
	}
	return entries
}
