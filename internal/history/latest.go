package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/wait"
	"sverka/sql"
)

var lookUpCodes = sql.Query("look_up_codes")

// maxLookUpBytes limits the states of one look-up. Only those of boxes are large, since they list every code inside.
const maxLookUpBytes = 16 << 20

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
	CIS       Text       `json:"cis" doc:"Null for a line that is not a code"`
	Known     bool       `json:"known" doc:"Whether sverka has the code. It has the fields of a state only after its first answer"`
	Forgotten bool       `json:"forgotten,omitempty"`
	Place     Text       `json:"place"`
	CheckedAt *time.Time `json:"checked_at"`
}

// Judgement is the verdict in a Latest.
type Judgement struct {
	Verdict rules.Verdict    `json:"verdict" doc:"On the last known state, whoever owns the code. The contents of a box are not judged"`
	Reasons []rules.Reason   `json:"reasons" nullable:"false"`
	Cause   string           `json:"cause,omitempty" doc:"Why the line is not a code"`
	Message *message.Message `json:"message,omitempty" doc:"The cause, by its code"`
}

// Unreadable returns the Latest of a line that is not a code.
func Unreadable(cause error) Latest {
	return Latest{Judgement: Judgement{rules.Bad, []rules.Reason{rules.Unreadable}, cause.Error(), message.Of(cause)}}
}

// A LatestReader answers look-ups. Those that come together share a round trip.
type LatestReader struct {
	pool    *pgxpool.Pool
	policy  rules.Policy
	batcher wait.Batcher[[]string, latestRows]
}

// latestRows is what one round trip has read.
type latestRows struct {
	stored    map[string]storedLatest
	positions map[string]Position
}

// storedLatest is a row of look_up_codes. The zero value is an unknown code.
type storedLatest struct {
	Subject
	account  string
	answer   Stored
	imported bool
}

// NewLatestReader contacts nothing.
func NewLatestReader(pool *pgxpool.Pool, policy rules.Policy) *LatestReader {
	r := &LatestReader{pool: pool, policy: policy}
	r.batcher.Call, r.batcher.MaxWait = r.read, postgres.QuickRead
	return r
}

// LookUp returns the Latest of each code. A code whose account is not within the set is unknown. A box is found in either spelling.
func (r *LatestReader) LookUp(ctx context.Context, within roster.Set, codes []string) ([]Latest, error) {
	if err := (Speller{Pool: r.pool}).Respell(ctx, codes); err != nil {
		return nil, err
	}
	rows, err := r.batcher.Do(ctx, codes)
	if errors.Is(err, ErrTooLarge) { // That may be due to another look-up.
		rows, err = r.read(ctx, [][]string{codes})
	}
	if err != nil {
		return nil, err
	}
	items, now, size := make([]Latest, len(codes)), time.Now(), 0
	for i, code := range codes {
		var row storedLatest
		if stored := rows.stored[code]; stored.Known && within.Has(stored.account) {
			row, row.Place = stored, Text(rows.positions[code].Place)
		}
		if size += len(row.answer.Info); size > maxLookUpBytes {
			return nil, ErrTooLarge
		}
		row.CIS = Text(code)
		if items[i], err = row.judge(r.policy, now); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (r *LatestReader) read(ctx context.Context, lookUps [][]string) (latestRows, error) {
	var (
		codes = slices.Concat(lookUps...)
		rows  = latestRows{stored: make(map[string]storedLatest, len(codes))}
		row   = storedLatest{Subject: Subject{Known: true}}
		code  string
		size  int
	)
	err := postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&code, &row.account, &row.Forgotten, &row.CheckedAt, &row.imported, &row.answer.Status, &row.answer.Info}, func() {
			if size += len(row.answer.Info); size <= maxLookUpBytes {
				rows.stored[code] = row
			}
		}, lookUpCodes, codes, Unconfirmed)
		rows.positions = Locate(tx, codes)
	})
	switch {
	case err != nil:
		return rows, fmt.Errorf("look the codes up: %w", err)
	case size > maxLookUpBytes:
		return rows, ErrTooLarge
	}
	return rows, nil
}

// judge never gives OK to a state that sverka does not keep up to date, or did not get from the registry itself.
func (s storedLatest) judge(policy rules.Policy, now time.Time) (Latest, error) {
	state, err := s.answer.Parse()
	reasons := rules.JudgeAlone(policy, string(s.CIS), state, now)
	if s.Forgotten || s.imported {
		reasons |= rules.SetOf(rules.NotChecked)
	}
	if s.CheckedAt != nil {
		s.CheckedAt = new(calendar.Clamp(*s.CheckedAt))
	}
	return Latest{s.Subject, state, Judgement{Verdict: reasons.Verdict(), Reasons: reasons.List()}}, err
}
