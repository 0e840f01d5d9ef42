package known

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	readRecords          = sql.Query("read_records")
	readScatteredRecords = sql.AcrossBuckets("read_records")
)

// minInBucket is the number of codes from which a bucket gets a statement of its own. Starting one costs as much as finding ten codes.
const minInBucket = 20

// maxWithBases is the number of codes up to which each packed answer comes with its base. That
// saves two round trips. For more codes it is cheaper to read each base once.
const maxWithBases = 100

// NoStates is the value of Query.StatesFrom that leaves all states out.
var NoStates = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// A Query says what to read.
type Query struct {
	Codes []string
	// Typed says that the codes are users' text, so that Records.Choose needs both readings of each.
	Typed bool
	// StatesFrom leaves out the states of older answers.
	StatesFrom time.Time
	// Contents keeps the list of codes inside each box. A pallet's list takes a megabyte.
	Contents bool
	// Places reads each code's Position.
	Places bool
	// Journals reads where each code has been.
	Journals bool
	// Discrepancies reads each code's open ones.
	Discrepancies bool
	// MaxBytes, if set, limits the answers that are read. See Records.IsLeftOut.
	MaxBytes int
}

// Records are what a query has read.
type Records struct {
	// Now is the database's time after the read, so no answer is newer unless the clock was set back.
	Now time.Time

	leftOut   map[string]bool
	byCode    map[string]*Record
	positions map[string]*Position
	questions map[Readings]question
	within    roster.Set
}

// Within is the one check of access. It returns the records as someone sees them who may see only
// these accounts: the codes of all others are not stored.
func (rs Records) Within(accounts roster.Set) Records {
	rs.within = accounts
	return rs
}

// IsLeftOut reports whether some reading of a text was not read, because the answers before it had passed Query.MaxBytes.
func (rs Records) IsLeftOut(text string) bool {
	if len(rs.leftOut) == 0 {
		return false
	}
	readings, _ := ReadingsOf(text)
	return rs.leftOut[text] || rs.leftOut[readings.Shorter] || rs.leftOut[readings.Longer]
}

// Of returns a code's record. Do not change it.
func (rs Records) Of(code string) *Record {
	r, position := rs.byCode[code], rs.positions[code]
	switch {
	case r != nil && rs.within.Has(r.Holder()):
		return r
	case r == nil && position != nil && rs.within.Has(position.Account):
		// A code whose reading is not settled is in its place before it is stored.
		return &Record{CIS: code, Position: position}
	}
	return &Record{CIS: code}
}

// Read returns the records of some codes. It takes no lock, so it waits for no worker.
func Read(ctx context.Context, pool *pgxpool.Pool, q Query) (Records, error) {
	r := newReader(q)
	var err error
	if r.withBases {
		err = postgres.Send(ctx, pool, r.queue)
	} else {
		err = postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error { return r.read(ctx, tx) })
	}
	return r.result(err)
}

// ReadIn is Read in the caller's transaction, which it flushes.
func ReadIn(ctx context.Context, tx *postgres.Tx, q Query) (Records, error) {
	r := newReader(q)
	return r.result(r.read(ctx, tx))
}

// A reader carries out one query.
type reader struct {
	Query
	records       Records
	discrepancies map[string][]OpenDiscrepancy
	journals      map[string]Journal
	withBases     bool
	bytes         int
	unpacker      history.Unpacker
	packed        []packedAnswer
	parseErr      error
}

// A packedAnswer waits for its base.
type packedAnswer struct {
	of     *Record
	answer history.Packed
}

func newReader(q Query) *reader {
	return &reader{
		Query:     q,
		records:   Records{byCode: make(map[string]*Record, len(q.Codes)), leftOut: map[string]bool{}, within: roster.Everyone},
		withBases: len(q.Codes) <= maxWithBases || q.StatesFrom.Equal(NoStates) && !q.Typed,
	}
}

func (r *reader) read(ctx context.Context, tx *postgres.Tx) error {
	r.queue(tx)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	return r.unpacker.ReadBases(ctx, tx)
}

func (r *reader) queue(tx *postgres.Tx) {
	codes := r.Codes
	if r.Typed {
		codes = WithBothReadings(r.Codes)
	}
	if len(codes) > len(r.Codes) {
		r.StatesFrom = time.Time{} // An answer of any age tells which reading the registry knows.
		r.records.questions = readQuestions(tx, r.Codes)
	}

	r.queueRecords(tx, codes)
	if r.Places {
		r.records.positions = Locate(tx, codes)
	}
	if r.Journals {
		r.journals = ReadJournals(tx, codes)
	}
	if r.Discrepancies {
		r.discrepancies = readDiscrepancies(tx, codes)
	}
	tx.Scan([]any{&r.records.Now}, "SELECT clock_timestamp()")
}

// queueRecords adds a statement for each bucket with many of the codes, and one for all other codes.
// A bucket's rows lie together, and Citus has them on one server.
func (r *reader) queueRecords(tx *postgres.Tx, codes []string) {
	var (
		scanned   row
		scattered []string
	)
	columns := scanned.columns()
	queue := func(statement string, args pgx.StrictNamedArgs) {
		args["states_from"], args["with_bases"] = r.StatesFrom, r.withBases
		tx.Each(columns, func() { r.add(&scanned) }, statement, args)
	}
	for bucket, inBucket := range cis.ByBucket(codes) {
		if len(inBucket) >= minInBucket {
			queue(readRecords, pgx.StrictNamedArgs{"bucket": int16(bucket), "codes": inBucket})
		} else {
			scattered = append(scattered, inBucket...)
		}
	}
	if len(scattered) > 0 {
		queue(readScatteredRecords, pgx.StrictNamedArgs{"codes": scattered})
	}
}

func (r *reader) add(scanned *row) {
	if r.MaxBytes > 0 && r.bytes > r.MaxBytes && !r.hasOtherReading(scanned.CIS) {
		r.records.leftOut[scanned.CIS] = true
		return
	}
	r.bytes += len(scanned.whole) + len(scanned.answer.Diff.String)
	record := scanned.record()
	r.records.byCode[record.CIS] = record
	switch {
	case scanned.answer.Diff.Valid:
		r.unpacker.Want(scanned.answer)
		r.packed = append(r.packed, packedAnswer{record, scanned.answer})
	case scanned.answer.Status != nil:
		state, err := history.Stored{Status: scanned.answer.Status, Info: scanned.whole}.Parse()
		r.setState(record, state, err)
	}
}

// hasOtherReading lets a box be read together with its other spelling, however large the first was.
func (r *reader) hasOtherReading(code string) bool {
	readings, hasTwo := ReadingsOf(code)
	return hasTwo && r.records.byCode[readings.Other(code)] != nil
}

func (r *reader) setState(record *Record, state *field.State, err error) {
	r.parseErr = cmp.Or(r.parseErr, err)
	record.Holds = len(state.List(field.Child))
	if record.Holds > 0 && !r.Contents {
		// A state's values point into its whole answer. Only a copy lets that memory be freed.
		state.SetList(field.Child, nil)
		state = state.Clone()
	}
	record.State = state
}

// result unpacks the answers once the transaction has given its connection back.
func (r *reader) result(readErr error) (Records, error) {
	if readErr == nil {
		for _, p := range r.packed {
			state, err := r.unpacker.Unpack(p.answer)
			r.setState(p.of, state, err)
		}
	}
	if err := cmp.Or(readErr, r.parseErr); err != nil {
		return Records{}, fmt.Errorf("read the codes' states: %w", err)
	}
	for code, position := range r.records.positions {
		if record := r.records.byCode[code]; record != nil {
			record.Position = position
		}
	}
	for code, journal := range r.journals {
		if record := r.records.byCode[code]; record != nil {
			record.Journal = journal
		}
	}
	for code, discrepancies := range r.discrepancies {
		if record := r.records.byCode[code]; record != nil {
			record.Discrepancies = discrepancies
		}
	}
	return r.records, nil
}

// A row is one of read_records.
type row struct {
	Record
	hash                                          int64
	trackedFields                                 int
	checkedAt, firstSeenAt, scheduledAt, failedAt pgtype.Timestamptz
	answer                                        history.Packed
	whole                                         history.Fields
}

func (r *row) columns() []any {
	return []any{
		&r.CIS, &r.Account, &r.Forgotten, &r.Version, &r.checkedAt, &r.hash, &r.trackedFields,
		&r.Queue.Status, &r.Queue.Cadence, &r.Queue.Priority, &r.scheduledAt,
		&r.Queue.Attempts, &r.failedAt, &r.Queue.Cause, &r.Queue.Detail,
		&r.firstSeenAt, &r.answer.Status, &r.whole, &r.answer.BaseID, &r.answer.Diff,
	}
}

func (r *row) record() *Record {
	record := r.Record
	record.Stored = true
	record.CheckedAt = r.checkedAt.Time
	record.FirstSeenAt = r.firstSeenAt.Time
	record.Imported = r.hash == history.Unconfirmed
	record.Partial = r.checkedAt.Valid && r.trackedFields < len(field.Tracked)
	record.Queue.ScheduledAt = r.scheduledAt.Time
	record.Queue.FailedAt = r.failedAt.Time
	if !r.checkedAt.Valid {
		record.Version = 0
	}
	return &record
}
