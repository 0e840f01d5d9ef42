package index

import (
	"cmp"
	"context"
	"slices"

	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	scanStates = sql.Query("scan_states")
	readStates = sql.Query("read_states")
)

// codeState is a code and its current state. The state has only the fields that can be indexed,
// and is nil before the first answer.
type codeState struct {
	code         int64
	cis, account string
	state        *field.State
	seq          int64 // of the last event that the state reflects
}

// A stateReader queues a query that returns code states of one bucket. The bucket is its first parameter.
type stateReader func(query string, bucket int16, args ...any)

// readCodeStates runs the statements that queue passes to read, in one round trip, and returns all their rows.
func readCodeStates(ctx context.Context, tx *postgres.Tx, queue func(read stateReader)) ([]codeState, error) {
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
			c.code = codeKey(bucket, id)
			c.state = state
			parseErr = cmp.Or(parseErr, err)
			found = append(found, c)
		}, query, append([]any{bucket}, args...)...)
	})
	err := tx.Flush(ctx)
	return found, cmp.Or(err, parseErr)
}

// scan returns the current states of a bucket's next codes, in the order of their ids.
func scan(ctx context.Context, tx *postgres.Tx, bucket int16, after int32) ([]codeState, error) {
	found, err := readCodeStates(ctx, tx, func(read stateReader) { read(scanStates, bucket, after, chunkSize) })
	slices.SortFunc(found, func(a, b codeState) int { return cmp.Compare(a.code, b.code) })
	return found, err
}

// readCurrentStates returns the current states of the keys' codes.
func readCurrentStates(ctx context.Context, tx *postgres.Tx, keys []entryKey) (map[int64]codeState, error) {
	found, err := readCodeStates(ctx, tx, func(read stateReader) {
		for bucket, group := range groupByBucket(keys, entryKey.codeBucket) {
			read(readStates, bucket, postgres.Column(group, func(k entryKey) int32 { return int32(k.Code) }))
		}
	})
	byCode := make(map[int64]codeState, len(found))
	for _, c := range found {
		byCode[c.code] = c
	}
	return byCode, err
}
