package index

import (
	"context"
	"fmt"

	"sverka/internal/code/cis"
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	countEntries       = sql.Query("count_entries")
	entriesSize        = sql.Query("entries_size")
	entriesSizeOnCitus = sql.Query("entries_size_on_citus")
)

// Progress says how complete an index is. Unlike Stats, it costs little to read.
type Progress struct {
	Name     string `json:"name"`
	Building bool   `json:"building"`
	// Built is the share of the codes that the build has covered, from 0 to 1.
	Built float64 `json:"built"`
	feed.Lag
}

// Progress returns how complete the index was when it was read.
func (x Index) Progress(ctx context.Context) (Progress, error) {
	p := Progress{Name: x.Name, Building: x.Built != nil, Built: 1}
	var total bucket.Counts
	err := postgres.Snapshot(ctx, x.pool, func(tx *postgres.Tx) error {
		total.Sum(tx)
		end := feed.End(tx)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		x.Offsets.Measure(tx, end, &p.Lag)
		return nil
	})
	if err != nil {
		return p, fmt.Errorf("measure index %s: %w", x.Name, err)
	}
	p.Events += x.Backlog
	if p.Building {
		p.Built = float64(*x.Built) / float64(max(1, total.Codes()))
	}
	return p, nil
}

// Stats says what an index holds.
type Stats struct {
	Entries    int64 `json:"entries"`
	Tombstones int64 `json:"tombstones"`
	// Bytes is the index's estimated share of the space that all indexes take.
	Bytes int64 `json:"bytes"`
	// The number of values that have 1 code, 2 to 10 codes, 11 to 100 codes, and more.
	One     int64 `json:"values_with_1"`
	UpTo10  int64 `json:"values_up_to_10"`
	UpTo100 int64 `json:"values_up_to_100"`
	More    int64 `json:"values_over_100"`
}

// ReadStats reads every entry of the given indexes, which must be all that there are.
func ReadStats(ctx context.Context, indexes []Index) ([]Stats, error) {
	stats := make([]Stats, len(indexes))
	var rows, size int64
	for i, x := range indexes {
		err := postgres.Snapshot(ctx, x.pool, func(tx *postgres.Tx) error {
			var b Stats
			s := &stats[i]
			for id := range int16(cis.Buckets) {
				tx.Each([]any{&b.Entries, &b.Tombstones, &b.One, &b.UpTo10, &b.UpTo100, &b.More}, func() {
					s.Entries += b.Entries
					s.Tombstones += b.Tombstones
					rows += b.Entries + b.Tombstones
					s.One += b.One
					s.UpTo10 += b.UpTo10
					s.UpTo100 += b.UpTo100
					s.More += b.More
				}, countEntries, id, x.ID)
			}
			if tx.Citus() {
				tx.Scan([]any{&size}, entriesSizeOnCitus)
			} else {
				tx.Scan([]any{&size}, entriesSize)
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("count index %s: %w", x.Name, err)
		}
	}
	for i, s := range stats {
		stats[i].Bytes = int64(float64(size) * float64(s.Entries+s.Tombstones) / float64(max(1, rows)))
	}
	return stats, nil
}
