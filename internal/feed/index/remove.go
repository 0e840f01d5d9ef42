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
	states, err := readCodeStates(ctx, tx, func(read stateReader) { read(readStates, bucket, ids) })
	if err != nil {
		return err
	}
	for _, index := range indexes {
		x := Index{ID: index.ID, Name: index.Name}
		entries := x.entriesForStates(states)
		for i := range entries {
			// A build may have read the code, and write its entry later. The higher number keeps that entry out.
			entries[i].removed = true
			entries[i].seq++
		}
		x.write(tx, writeEntries, entries)
	}
	return nil
}

// lockedIndex is a row of lock_indexes.
type lockedIndex struct {
	ID   int32
	Name string
}
