package index

import (
	"context"

	"sverka/internal/postgres"
)

// RemoveCodes takes some codes of a bucket out of every index. Call it before their states are deleted,
// in the same transaction.
func RemoveCodes(ctx context.Context, tx *postgres.Tx, bucket int16, ids []int32) error {
	var indexes []lockedIndex
	postgres.Collect(tx, &indexes, lockIndexes)
	states, err := readCodeStates(ctx, tx, func(read func(string, int16, ...any)) { read(readStates, bucket, ids) })
	for _, index := range indexes {
		x := Index{ID: index.ID, Name: index.Name}
		entries := x.entriesForStates(states)
		for i := range entries {
			// The higher number also wins over a build that has read the code, and has yet to write its entry.
			entries[i].removed, entries[i].seq = true, entries[i].seq+1
		}
		x.write(tx, writeEntries, entries)
	}
	return err
}

// lockedIndex is a row of lock_indexes.
type lockedIndex struct {
	ID   int32
	Name string
}
