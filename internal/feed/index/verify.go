package index

import (
	"context"
	"fmt"
	"math"
	"slices"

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
	err = x.CatchUp(ctx, nil)
	for bucket := int16(0); err == nil && bucket < cis.Buckets; bucket++ {
		if err = x.verifyCodes(ctx, bucket, &v); err == nil {
			err = x.verifyEntries(ctx, bucket, &v)
		}
	}
	if err != nil {
		return v, fmt.Errorf("verify index %s: %w", x.Name, err)
	}
	return v, nil
}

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
		wrong, err := x.differences(ctx, column(x.entriesForStates(found), func(e entry) entryKey { return e.entryKey }))
		if err != nil {
			return err
		}
		v.Codes, v.Missing, after = v.Codes+int64(len(found)), v.Missing+wrong, int32(found[len(found)-1].code)
	}
}

func (x *Index) verifyEntries(ctx context.Context, bucket int16, v *Comparison) error {
	for after := (entryKey{ValueHash: math.MinInt64}); ; {
		var keys []entryKey
		err := postgres.Send(ctx, x.pool, func(tx *postgres.Tx) {
			postgres.Collect(tx, &keys, scanEntries, bucket, x.ID, after.ValueHash, after.Code, chunkSize)
		})
		if err != nil || len(keys) == 0 {
			return err
		}
		v.Entries, after = v.Entries+int64(len(keys)), keys[len(keys)-1]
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
				tx.Each([]any{&k.ValueHash, &k.Code}, func() { indexed[k] = true }, probeEntries, bucket, x.ID,
					column(group, func(k entryKey) int64 { return k.ValueHash }), column(group, func(k entryKey) int64 { return k.Code }))
			}
			now, err := readCurrentStates(ctx, tx, keys)
			keys = slices.DeleteFunc(keys, func(k entryKey) bool { return indexed[k] == (hashOf(x.value(now[k.Code].state)) == k.ValueHash) })
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return int64(len(keys)), nil
}
