package index

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	scanEntries  = sql.Query("scan_entries")
	probeEntries = sql.Query("probe_entries")
)

// verifyRounds is how often a difference must be seen before it counts, since a recent change may not be indexed yet.
const verifyRounds = 3

// Comparison counts where an index differs from the codes' states.
type Comparison struct {
	Codes   int64 `json:"codes"`
	Entries int64 `json:"entries"`
	// Missing entries hide codes from a search. Stale ones only make the search slower.
	Missing int64 `json:"missing"`
	Stale   int64 `json:"stale"`
}

// Verify compares the index with the current states, both ways, while workers go on.
func (x *Index) Verify(ctx context.Context) (v Comparison, err error) {
	if err := x.verify(ctx, &v); err != nil {
		return v, fmt.Errorf("verify index %s: %w", x.Name, err)
	}
	return v, nil
}

func (x *Index) verify(ctx context.Context, v *Comparison) error {
	if err := x.CatchUp(ctx, nil); err != nil {
		return err
	}
	for bucket := range int16(cis.Buckets) {
		if err := x.verifyCodes(ctx, bucket, v); err != nil {
			return err
		}
		if err := x.verifyEntries(ctx, bucket, v); err != nil {
			return err
		}
	}
	return nil
}

// verifyCodes counts a bucket's codes, and those whose entry is missing.
func (x *Index) verifyCodes(ctx context.Context, bucket int16, v *Comparison) error {
	for after := int32(0); ; {
		var found []codeState
		err := postgres.Snapshot(ctx, x.pool, func(tx *postgres.Tx) (err error) {
			found, err = scan(ctx, tx, bucket, after)
			return err
		})
		if err != nil || len(found) == 0 {
			return err
		}
		wanted := postgres.Column(x.entriesForStates(found), func(e entry) entryKey { return e.entryKey })
		wrong, err := x.differences(ctx, wanted)
		if err != nil {
			return err
		}
		v.Codes += int64(len(found))
		v.Missing += wrong
		after = int32(found[len(found)-1].code)
	}
}

// verifyEntries counts a bucket's entries, and those whose code no longer has the value.
func (x *Index) verifyEntries(ctx context.Context, bucket int16, v *Comparison) error {
	for after := (entryKey{ValueHash: math.MinInt64}); ; {
		var keys []entryKey
		err := postgres.Send(ctx, x.pool, func(tx *postgres.Tx) {
			postgres.Collect(tx, &keys, scanEntries, pgx.StrictNamedArgs{
				"bucket":     bucket,
				"index_id":   x.ID,
				"after_hash": after.ValueHash,
				"after_code": after.Code,
				"limit":      chunkSize,
			})
		})
		if err != nil || len(keys) == 0 {
			return err
		}
		v.Entries += int64(len(keys))
		after = keys[len(keys)-1]
		wrong, err := x.differences(ctx, keys)
		if err != nil {
			return err
		}
		v.Stale += wrong
	}
}

// differences counts the keys on which the index and the states keep disagreeing.
func (x *Index) differences(ctx context.Context, keys []entryKey) (int64, error) {
	for round := 0; round < verifyRounds && len(keys) > 0; round++ {
		if round > 0 {
			if err := x.CatchUp(ctx, nil); err != nil {
				return 0, err
			}
		}
		err := postgres.Snapshot(ctx, x.pool, func(tx *postgres.Tx) error {
			var k entryKey
			indexed := map[entryKey]bool{}
			for bucket, group := range groupByBucket(keys, entryKey.bucket) {
				tx.Each([]any{&k.ValueHash, &k.Code}, func() { indexed[k] = true }, probeEntries, pgx.StrictNamedArgs{
					"bucket":       bucket,
					"index_id":     x.ID,
					"value_hashes": postgres.Column(group, func(k entryKey) int64 { return k.ValueHash }),
					"codes":        postgres.Column(group, func(k entryKey) int64 { return k.Code }),
				})
			}
			current, err := readCurrentStates(ctx, tx, keys)
			keys = slices.DeleteFunc(keys, func(k entryKey) bool {
				hasValue := hashOf(x.value(current[k.Code].state)) == k.ValueHash
				return indexed[k] == hasValue
			})
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return int64(len(keys)), nil
}
