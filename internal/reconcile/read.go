package reconcile

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/code/field"
	"sverka/internal/config"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readReviewedStates   = sql.Query("read_reviewed_states")
	readEarlierStates    = sql.Query("read_earlier_states")
	readListedPositions  = sql.Query("read_listed_positions")
	readBoxedPositions   = sql.Query("read_boxed_positions")
	readLoadTimes        = sql.Query("read_load_times")
	readContents         = sql.Query("read_contents")
	readReviewTimes      = sql.Query("read_review_times")
	readOwnDiscrepancies = sql.Query("read_own_discrepancies")
)

// roundBytes limits the answers of a round, and so the contents of its boxes. A pallet's answer can take a megabyte.
const roundBytes = 2 << 20

// A code is all that a review knows of one.
type code struct {
	cis, account       string
	forgotten, inError bool
	// The state is nil if the registry has not answered yet.
	version
	// earlier are the versions before it, the latest first. They are read only if the judgment needs them.
	earlier []version
	// position is nil if the code is in no place.
	position *position
	loadedAt time.Time // of its place

	// These are what earlier reviews have stored.
	discrepancies []Discrepancy
	contents      map[string]position
	reviewAt      time.Time
}

type version struct {
	number int32
	seenAt time.Time
	state  *field.State
}

// A position is one reason for a code to be in a place: the place's list, or a box that is there.
type position struct {
	CIS, Box, Place string
	Since           time.Time
	Distance        int16
}

func (r *round) read(ctx context.Context, codes []string) error {
	r.codes = make(map[string]*code, len(codes))
	for _, cis := range codes {
		r.codes[cis] = &code{cis: cis, account: config.DefaultAccount}
	}
	if err := r.readStates(ctx, codes); err != nil {
		return err
	}
	if err := r.readStored(ctx, slices.DeleteFunc(codes, func(cis string) bool { return r.codes[cis] == nil })); err != nil {
		return err
	}
	return r.readPast(ctx)
}

// readStates leaves the codes whose answers do not fit to the next round.
func (r *round) readStates(ctx context.Context, codes []string) error {
	var (
		row      code
		seenAt   pgtype.Timestamptz
		answer   history.Packed
		whole    history.Fields
		packed   = map[*code]history.Packed{}
		unpacker history.Unpacker
		size     int
		parseErr error
	)
	parse := func(c *code, stored history.Stored) {
		state, err := stored.Parse()
		c.state, parseErr = state, cmp.Or(parseErr, err)
	}
	r.tx.Each([]any{&row.cis, &row.account, &row.forgotten, &row.inError, &row.number, &seenAt, &answer.Status, &answer.BaseID, &answer.Diff, &whole}, func() {
		if size > roundBytes {
			r.next = append(r.next, row.cis)
			delete(r.codes, row.cis)
			return
		}
		c := r.codes[row.cis]
		*c, size = row, size+len(whole)+len(answer.Diff.String)
		if c.seenAt = seenAt.Time; answer.Diff.Valid {
			packed[c] = answer
			unpacker.Want(answer)
		} else {
			parse(c, history.Stored{Status: answer.Status, Info: whole})
		}
	}, readReviewedStates, codes, history.Unconfirmed)
	if err := r.tx.Flush(ctx); err != nil {
		return err
	}
	if err := unpacker.ReadBases(ctx, r.tx); err != nil {
		return err
	}
	for c, answer := range packed {
		parse(c, unpacker.Unpack(answer))
	}
	return parseErr
}

// readStored reads where the codes are, and what earlier reviews have found.
func (r *round) readStored(ctx context.Context, codes []string) error {
	var (
		positions, contents []position
		discrepancies       []Discrepancy
		cis                 string
		at                  time.Time
	)
	postgres.Collect(r.tx, &positions, readListedPositions, codes)
	postgres.Collect(r.tx, &positions, readBoxedPositions, codes)
	postgres.Collect(r.tx, &contents, readContents, codes)
	postgres.Collect(r.tx, &discrepancies, readOwnDiscrepancies, codes)
	r.tx.Each([]any{&cis, &at}, func() { r.codes[cis].reviewAt = at }, readReviewTimes, codes)
	if err := r.tx.Flush(ctx); err != nil {
		return err
	}
	for _, p := range positions {
		if c := r.codes[p.CIS]; c.position == nil || cmp.Or(cmp.Compare(p.Distance, c.position.Distance), cmp.Compare(p.Box, c.position.Box)) < 0 {
			c.position = &p
		}
	}
	for _, p := range contents {
		box := r.codes[p.Box]
		if box.contents == nil {
			box.contents = map[string]position{}
		}
		box.contents[p.CIS] = p
	}
	for _, d := range discrepancies {
		r.codes[d.CIS].discrepancies = append(r.codes[d.CIS].discrepancies, d)
	}
	return nil
}

// readPast reads the earlier versions and the places' load times, for the few codes that need them.
func (r *round) readPast(ctx context.Context) error {
	var (
		codes    []string
		loadedAt = map[string]time.Time{}
	)
	for _, c := range r.codes {
		if c.needsPast() {
			codes, loadedAt[c.position.Place] = append(codes, c.cis), time.Time{}
		}
	}
	if len(codes) == 0 {
		return nil
	}
	var (
		name     string
		at       time.Time
		v        version
		stored   history.Stored
		parseErr error
	)
	r.tx.Each([]any{&name, &at}, func() { loadedAt[name] = at }, readLoadTimes, slices.Collect(maps.Keys(loadedAt)))
	r.tx.Each([]any{&name, &v.number, &v.seenAt, &stored.Status, &stored.Info}, func() {
		if c := r.codes[name]; v.number < c.number {
			state, err := stored.Parse()
			c.earlier, parseErr = append(c.earlier, version{v.number, v.seenAt, state}), cmp.Or(parseErr, err)
		}
	}, readEarlierStates, codes)
	err := r.tx.Flush(ctx)
	for _, cis := range codes {
		c := r.codes[cis]
		c.loadedAt = loadedAt[c.position.Place]
		slices.SortFunc(c.earlier, func(a, b version) int { return cmp.Compare(b.number, a.number) })
	}
	return cmp.Or(err, parseErr)
}
