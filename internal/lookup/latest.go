package lookup

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/history"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/wait"
)

// maxBytes limits the states of one look-up. Only those of boxes are large, since they list every code inside.
const maxBytes = 16 << 20

// ErrTooLarge means that a look-up has too many large boxes.
var ErrTooLarge = errors.New("these boxes together list over 16 MiB of codes: ask about fewer at a time")

// Latest is what the database alone can say of a code. In its JSON, the fields of the state stand among the other keys.
type Latest struct {
	Subject
	State *field.State `json:"-"`
	Judgement
}

// Subject is the code that a Latest is about.
type Subject struct {
	CIS        history.Text `json:"cis" doc:"Null for a line that is not a code"`
	Known      bool         `json:"known" doc:"Whether sverka has the code. It has the fields of a state only after its first answer"`
	Forgotten  bool         `json:"forgotten,omitempty"`
	Place      history.Text `json:"place"`
	CheckedAt  *time.Time   `json:"checked_at"`
	AgeSeconds *int         `json:"age_seconds,omitempty" doc:"How old that answer is"`
	Cause      string       `json:"cause,omitempty" doc:"Why the line is not a code"`
}

func subjectOf(r *known.Record, now time.Time) Subject {
	s := Subject{CIS: history.Text(r.CIS), Known: r.Stored, Forgotten: r.Forgotten, AgeSeconds: r.AgeSeconds(now)}
	if r.Position != nil {
		s.Place = history.Text(r.Position.Place)
	}
	if r.IsAnswered() {
		s.CheckedAt = new(calendar.Clamp(r.CheckedAt))
	}
	return s
}

// Unreadable returns the Latest of a line that is not a code.
func Unreadable(cause error) Latest {
	return Latest{
		Subject:   Subject{Cause: cause.Error()},
		Judgement: Judgement{Verdict: rules.Bad, Reasons: []rules.Reason{rules.Unreadable}, Message: message.Of(cause)},
	}
}

// A Reader answers look-ups. Those that come together share a round trip.
type Reader struct {
	pool    *pgxpool.Pool
	judge   Judge
	batcher wait.Batcher[[]string, known.Records]
}

// NewReader contacts nothing.
func NewReader(pool *pgxpool.Pool, judge Judge) *Reader {
	r := &Reader{pool: pool, judge: judge}
	r.batcher.Call = r.read
	r.batcher.MaxWait = postgres.QuickRead
	return r
}

// queryOf returns the query for all that a look-up says of users' texts.
func queryOf(texts []string) known.Query {
	return known.Query{Codes: texts, Typed: true, Contents: true, Places: true, Discrepancies: true, MaxBytes: maxBytes}
}

func (r *Reader) read(ctx context.Context, lookUps [][]string) (known.Records, error) {
	texts := slices.Concat(lookUps...)
	records, err := known.Read(ctx, r.pool, queryOf(texts))
	if slices.ContainsFunc(texts, records.IsLeftOut) {
		return known.Records{}, ErrTooLarge
	}
	return records, err
}

// LookUp returns the Latest of each code. A code whose account is not within the set is unknown.
func (r *Reader) LookUp(ctx context.Context, within roster.Set, codes []string) ([]Latest, error) {
	records, err := r.batcher.Do(ctx, codes)
	if errors.Is(err, ErrTooLarge) { // That may be due to another look-up.
		records, err = r.read(ctx, [][]string{codes})
	}
	if err != nil {
		return nil, err
	}
	records = records.Within(within)
	chosen, size := make([]*known.Record, len(codes)), 0
	for i, code := range codes {
		chosen[i], _ = records.Choose(code, time.Time{})
		for _, inside := range chosen[i].State.List(field.Child) { // A box counts each time that it is named.
			size += len(inside)
		}
		if size > maxBytes {
			return nil, ErrTooLarge
		}
	}
	judgements, err := r.judge.withContents(ctx, r.pool, within, chosen, records.Now)
	if err != nil {
		return nil, err
	}
	items := make([]Latest, len(codes))
	for i, record := range chosen {
		items[i] = Latest{subjectOf(record, records.Now), record.State, judgements[i]}
	}
	return items, nil
}
