package reconcile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/config"
	"sverka/internal/history"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/stock"
	"sverka/sql"
)

var (
	readEarlierStates    = sql.Query("read_earlier_states")
	readLoadTimes        = sql.Query("read_load_times")
	readContents         = sql.Query("read_contents")
	readReviewTimes      = sql.Query("read_review_times")
	readOwnDiscrepancies = sql.Query("read_own_discrepancies")
)

// roundBytes limits the answers of a round, and so the contents of its boxes. A pallet's answer can take a megabyte.
const roundBytes = 3 << 20

// A code is all that a review knows of one.
type code struct {
	*known.Record
	// earlier are the versions before the last, the latest first. They are read only if the judgment needs them.
	earlier  []version
	loadedAt time.Time // of its place
	// isUnsettled is set while the registry may know the code only in its other reading.
	isUnsettled bool
	// wasShipped is set if the code had a shipment when this review began.
	wasShipped bool
	// found are the discrepancies that this review finds, unless it has postponed that.
	found       []Discrepancy
	isPostponed bool

	// These are what earlier reviews have stored.
	discrepancies []Discrepancy
	contents      map[string]stock.Boxed
	reviewAt      time.Time

	// denied are the contents that stay with another account, because a limited key has put the box in its place.
	denied map[string]bool
}

type version struct {
	number int32
	// seenAt and checkedAt are the first and the last check that saw the state.
	seenAt, checkedAt time.Time
	state             *field.State
}

// account returns the one that the code should have. It is the default one for a code that is neither stored nor in a place.
func (c *code) account() string {
	if c.Position == nil && c.Journal.Shipment != nil {
		return c.Journal.Shipment.Account
	}
	return cmp.Or(c.Holder(), config.DefaultAccount)
}

// read leaves the codes whose answers do not fit to the next round.
func (r *round) read(ctx context.Context, codes []string) error {
	query := known.Query{Codes: codes, Typed: true, Contents: true, Places: true, Journals: true, MaxBytes: roundBytes}
	records, err := known.ReadIn(ctx, r.tx, query)
	if err != nil {
		return err
	}
	r.now = records.Now
	r.byCode = make(map[string]*code, len(codes))
	for _, inBucket := range cis.ByBucket(codes) { // The records lie in memory in this order, and each step visits them all.
		for _, text := range inBucket {
			if records.IsLeftOut(text) {
				r.next = append(r.next, text)
				continue
			}
			record := records.Of(text)
			c := &code{Record: record, wasShipped: record.Journal.Shipment != nil}
			r.codes = append(r.codes, c)
			r.byCode[text] = c
		}
	}
	if err := r.settleReadings(ctx, records); err != nil {
		return err
	}
	if err := r.readStored(ctx, slices.DeleteFunc(codes, func(text string) bool { return r.byCode[text] == nil })); err != nil {
		return err
	}
	if err := r.readPast(ctx); err != nil {
		return err
	}
	if err := r.readPassages(ctx); err != nil {
		return err
	}
	return r.findDenied(ctx)
}

// readStored reads what earlier reviews have found.
func (r *round) readStored(ctx context.Context, codes []string) error {
	var (
		contents      []stock.Boxed
		discrepancies []Discrepancy
		cis           string
		at            time.Time
	)
	postgres.Collect(r.tx, &contents, readContents, codes)
	postgres.Collect(r.tx, &discrepancies, readOwnDiscrepancies, codes)
	r.tx.Each([]any{&cis, &at}, func() { r.byCode[cis].reviewAt = at }, readReviewTimes, codes)
	if err := r.tx.Flush(ctx); err != nil {
		return err
	}
	for _, p := range contents {
		box := r.byCode[p.Box]
		if box.contents == nil {
			box.contents = map[string]stock.Boxed{}
		}
		box.contents[p.CIS] = p
	}
	for _, d := range discrepancies {
		r.byCode[d.CIS].discrepancies = append(r.byCode[d.CIS].discrepancies, d)
	}
	return nil
}

// readPast reads the earlier versions and the places' load times, for the few codes that need them.
func (r *round) readPast(ctx context.Context) error {
	var (
		codes    []string
		places   []string
		loadedAt = map[known.PlaceID]time.Time{}
	)
	for _, c := range r.codes {
		if r.needsPast(c) {
			codes = append(codes, c.CIS)
			places = append(places, c.lastWhereabouts().Place)
		}
	}
	if len(codes) == 0 {
		return nil
	}
	var (
		name     string
		place    known.PlaceID
		at       time.Time
		v        version
		stored   history.Stored
		parseErr error
	)
	r.tx.Each([]any{&place.Place, &place.Account, &at}, func() { loadedAt[place] = at }, readLoadTimes, places)
	r.tx.Each([]any{&name, &v.number, &v.seenAt, &v.checkedAt, &stored.Status, &stored.Info}, func() {
		if c := r.byCode[name]; v.number < c.Version {
			state, err := stored.Parse()
			c.earlier = append(c.earlier, version{v.number, v.seenAt, v.checkedAt, state})
			parseErr = cmp.Or(parseErr, err)
		}
	}, readEarlierStates, codes)
	err := r.tx.Flush(ctx)
	for _, cis := range codes {
		c := r.byCode[cis]
		c.loadedAt = loadedAt[c.lastWhereabouts().PlaceID]
		slices.SortFunc(c.earlier, func(a, b version) int { return cmp.Compare(b.number, a.number) })
	}
	return cmp.Or(err, parseErr)
}
