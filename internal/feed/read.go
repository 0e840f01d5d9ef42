package feed

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readEvents      = sql.Query("read_events")
	readFieldEvents = sql.Query("read_field_events")
)

const (
	// maxPageBytes limits the states in a page. It fits 10,000 ordinary events, but only a
	// few of pallets, whose states list every code inside. The event that exceeds it ends the page.
	maxPageBytes = 8 << 20
	// maxSmallState is in bytes on disk. Larger states are read one event at a time, so that
	// the database does not send those that the page has no room for.
	maxSmallState = 4 << 10
)

// eventRow is an event whose states are not parsed yet.
type eventRow struct {
	Event
	before, after history.Stored
}

func (r *eventRow) columns() []any {
	return []any{
		&r.Seq, &r.At, &r.Kind, &r.CodeID, &r.LifecycleNum, &r.CIS,
		&r.before.Status, &r.before.Info, &r.after.Status, &r.after.Info, &r.Account,
	}
}

func (r *eventRow) size() int { return len(r.before.Info) + len(r.after.Info) }

// incomplete reports whether the query left out a state because it is large.
func (r *eventRow) incomplete() bool {
	return r.before.Status != nil && r.before.Info == nil || r.after.Status != nil && r.after.Info == nil
}

func (r *eventRow) parse() (e Event, err error) {
	e = r.Event
	if e.New, err = r.after.Parse(); err != nil {
		return e, err
	}
	if e.Old, err = r.before.Parse(); err != nil {
		return e, err
	}
	if e.Kind == Forgotten {
		e.Old = e.New
	}
	e.Changed = e.New.Changed(e.Old)
	e.At = e.At.UTC()
	return e, nil
}

// Read returns up to limit events between o and end, each bucket's in order, and fewer if
// they are large. The buckets that are furthest behind go first, so none is left out for
// long. If only is not nil, the states have just their status and that field, and first answers without the field may be left out.
func (o Offsets) Read(ctx context.Context, tx *postgres.Tx, end Offsets, limit int, only *field.Field) ([]Event, error) {
	rows, err := o.readRows(ctx, tx, end, limit, only)
	if err != nil {
		return nil, err
	}
	events := make([]Event, 0, len(rows))
	size := 0
	for _, row := range rows {
		if size >= maxPageBytes {
			break
		}
		if row.incomplete() {
			tx.Scan(row.columns(), readEvents, pgx.StrictNamedArgs{
				"bucket":          row.Bucket,
				"after":           row.Seq - 1,
				"up_to":           row.Seq,
				"max_state_bytes": math.MaxInt32,
			})
			if err := tx.Flush(ctx); err != nil {
				return nil, err
			}
		}
		event, err := row.parse()
		if err != nil {
			return nil, err
		}
		events = append(events, event)
		size += row.size()
	}
	return events, nil
}

// readRows reads the events of a page in one round trip, without their large states.
func (o Offsets) readRows(ctx context.Context, tx *postgres.Tx, end Offsets, limit int, only *field.Field) ([]eventRow, error) {
	var behind []int16
	for id, offset := range o {
		if offset > end[id] {
			return nil, ErrAhead
		}
		if offset != notOwned && offset < end[id] {
			behind = append(behind, int16(id))
		}
	}
	slices.SortStableFunc(behind, func(a, b int16) int { return cmp.Compare(end[b]-o[b], end[a]-o[a]) })

	var (
		rows           []eventRow
		expected, size int
		missing        int // buckets whose next event has not been found; events are trimmed from the oldest on
	)
	for _, id := range behind {
		if expected >= limit {
			break
		}
		row := eventRow{Event: Event{Bucket: id}}
		n := min(end[id]-o[id], int64(limit-expected))
		expected += int(n)
		missing++
		keep := func() {
			if row.Seq == o[id]+1 {
				missing--
			}
			if size < maxPageBytes {
				rows = append(rows, row)
				size += row.size()
			}
		}
		args := pgx.StrictNamedArgs{"bucket": id, "after": o[id], "up_to": o[id] + n}
		if only == nil {
			args["max_state_bytes"] = maxSmallState
			tx.Each(row.columns(), keep, readEvents, args)
		} else {
			args["key"] = only.Key
			tx.Each(row.columns(), keep, readFieldEvents, args)
		}
	}
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	if missing > 0 {
		return nil, ErrTrimmed
	}
	return rows, nil
}
