package index

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/feed"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	writeEntries   = sql.Query("write_entries")
	correctEntries = sql.Query("correct_entries")
	scanStates     = sql.Query("scan_states")
	readStates     = sql.Query("read_states")
)

// entryKey says that a code has a value. Stored data depends on both numbers.
type entryKey struct {
	ValueHash int64
	Code      int64
}

func hashOf(value string) int64 { return int64(xxhash.Sum64String(value)) }

func codeKey(bucket int16, id int32) int64 { return int64(bucket)<<32 | int64(id) }

// bucket returns the bucket that stores the entry, and codeBucket the bucket that stores its code.
func (k entryKey) bucket() int16     { return int16(uint64(k.ValueHash) % cis.Buckets) }
func (k entryKey) codeBucket() int16 { return int16(k.Code >> 32) }

type entry struct {
	entryKey
	seq     int64
	removed bool
}

// entriesForEvents returns the entries that the events add or remove.
func (x Index) entriesForEvents(events []feed.Event) (entries []entry) {
	for _, e := range events {
		before, after := x.value(e.Old), x.value(e.New)
		if before != "" && before != after {
			entries = append(entries, entry{entryKey{hashOf(before), codeKey(e.Bucket, e.CodeID)}, e.Seq, true})
		}
		if after != "" && before != after {
			entries = append(entries, entry{entryKey{hashOf(after), codeKey(e.Bucket, e.CodeID)}, e.Seq, false})
		}
	}
	return entries
}

// write queues the entries. All writers go in the order of the keys, so they cannot deadlock.
func (x Index) write(tx *postgres.Tx, statement string, entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.ValueHash, b.ValueHash), cmp.Compare(a.Code, b.Code), cmp.Compare(b.seq, a.seq))
	})
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.entryKey == b.entryKey })
	for bucket, group := range groupByBucket(entries, entry.bucket) {
		tx.Queue(statement, bucket, x.ID,
			column(group, func(e entry) int64 { return e.ValueHash }), column(group, func(e entry) int64 { return e.Code }),
			column(group, func(e entry) int64 { return e.seq }), column(group, func(e entry) bool { return e.removed }), tx.Now)
	}
}

// codeState is a code and its current state. The state has only the fields that can be indexed, and is nil before the first answer.
type codeState struct {
	code         int64
	cis, account string
	state        *field.State
	seq          int64 // of the last event that the state reflects
}

// readCodeStates runs the statements that queue passes to read, in one round trip, and returns all their rows.
func readCodeStates(ctx context.Context, tx *postgres.Tx, queue func(read func(query string, bucket int16, args ...any))) ([]codeState, error) {
	var (
		found    []codeState
		parseErr error
	)
	queue(func(query string, bucket int16, args ...any) {
		var (
			c      codeState
			id     int32
			stored history.Stored
		)
		tx.Each([]any{&id, &c.cis, &c.account, &stored.Status, &stored.Info, &c.seq}, func() {
			state, err := stored.Parse()
			c.code, c.state, parseErr = codeKey(bucket, id), state, cmp.Or(parseErr, err)
			found = append(found, c)
		}, query, append([]any{bucket}, args...)...)
	})
	err := tx.Flush(ctx)
	return found, cmp.Or(err, parseErr)
}

// scan returns the current states of a bucket's next codes, in the order of their ids.
func scan(ctx context.Context, tx *postgres.Tx, bucket int16, after int32) ([]codeState, error) {
	found, err := readCodeStates(ctx, tx, func(read func(string, int16, ...any)) { read(scanStates, bucket, after, chunkSize) })
	slices.SortFunc(found, func(a, b codeState) int { return cmp.Compare(a.code, b.code) })
	return found, err
}

// readCurrentStates returns the current states of the keys' codes.
func readCurrentStates(ctx context.Context, tx *postgres.Tx, keys []entryKey) (map[int64]codeState, error) {
	found, err := readCodeStates(ctx, tx, func(read func(string, int16, ...any)) {
		for bucket, group := range groupByBucket(keys, entryKey.codeBucket) {
			read(readStates, bucket, column(group, func(k entryKey) int32 { return int32(k.Code) }))
		}
	})
	byCode := make(map[int64]codeState, len(found))
	for _, c := range found {
		byCode[c.code] = c
	}
	return byCode, err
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

func column[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}
