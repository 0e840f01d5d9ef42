package index

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	writeEntries   = sql.Query("write_entries")
	correctEntries = sql.Query("correct_entries")
)

// An entryKey says that a code has a value. Both numbers are stored, so hashOf and codeKey must never change.
type entryKey struct {
	ValueHash int64
	Code      int64
}

func hashOf(value string) int64 { return int64(xxhash.Sum64String(value)) }

func codeKey(bucket int16, id int32) int64 { return int64(bucket)<<32 | int64(id) }

// bucket returns the bucket that stores the entry, and codeBucket the bucket that stores its code.
func (k entryKey) bucket() int16     { return int16(uint64(k.ValueHash) % cis.Buckets) }
func (k entryKey) codeBucket() int16 { return int16(k.Code >> 32) }

// An entry is an entryKey with the number of the event that added or removed it.
type entry struct {
	entryKey
	seq     int64
	removed bool
}

// entriesForEvents returns the entries that the events add or remove.
func (x Index) entriesForEvents(events []feed.Event) (entries []entry) {
	for _, e := range events {
		before := x.value(e.Old)
		after := x.value(e.New)
		if before == after {
			continue
		}
		code := codeKey(e.Bucket, e.CodeID)
		if before != "" {
			entries = append(entries, entry{entryKey: entryKey{hashOf(before), code}, seq: e.Seq, removed: true})
		}
		if after != "" {
			entries = append(entries, entry{entryKey: entryKey{hashOf(after), code}, seq: e.Seq})
		}
	}
	return entries
}

// write queues the entries, and of those with one key only the latest.
// All writers go in the order of the keys, so they cannot deadlock.
func (x Index) write(tx *postgres.Tx, statement string, entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(int(a.bucket()-b.bucket()), cmp.Compare(a.ValueHash, b.ValueHash), cmp.Compare(a.Code, b.Code), cmp.Compare(b.seq, a.seq))
	})
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.entryKey == b.entryKey })
	if len(entries) == 0 {
		return
	}
	tx.Queue(statement, pgx.StrictNamedArgs{
		"index_id":     x.ID,
		"buckets":      postgres.Column(entries, entry.bucket),
		"value_hashes": postgres.Column(entries, func(e entry) int64 { return e.ValueHash }),
		"codes":        postgres.Column(entries, func(e entry) int64 { return e.Code }),
		"seqs":         postgres.Column(entries, func(e entry) int64 { return e.seq }),
		"removed":      postgres.Column(entries, func(e entry) bool { return e.removed }),
		"now":          tx.Now,
	})
}

// groupByBucket yields items by bucket, the buckets in ascending order and their items in the given one.
func groupByBucket[T any](items []T, bucketOf func(T) int16) iter.Seq2[int16, []T] {
	var groups [cis.Buckets][]T
	for _, item := range items {
		groups[bucketOf(item)] = append(groups[bucketOf(item)], item)
	}
	return func(yield func(int16, []T) bool) {
		for bucket, group := range groups {
			if len(group) > 0 && !yield(int16(bucket), group) {
				return
			}
		}
	}
}
