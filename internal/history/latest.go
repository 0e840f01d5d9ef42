package history

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/account/roster"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/config/calendar"
	"sverka/internal/message"
	"sverka/internal/postgres"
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

// storedLatest is a row of look_up_codes. The zero value is an unknown code.
type storedLatest struct {
	Subject
	answer   Stored
	imported bool
}

// LookUp returns the Latest of each code, in one round trip unless a code is a box, which is found in either spelling.
// A code whose account is not within the set is unknown.
func LookUp(ctx context.Context, pool *pgxpool.Pool, within roster.Set, policy rules.Policy, codes []string) ([]Latest, error) {
	if err := (Speller{Pool: pool}).Respell(ctx, codes); err != nil {
		return nil, err
	}
	stored, err := readLatest(ctx, pool, within, codes)
	if err != nil {
		return nil, err
	}
	items, now, size := make([]Latest, len(codes)), time.Now(), 0
	for i, code := range codes {
		row := stored[code]
		if size += len(row.answer.Info); size > maxLookUpBytes {
			return nil, ErrTooLarge
		}
		row.CIS = Text(code)
		if items[i], err = row.judge(policy, now); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func readLatest(ctx context.Context, pool *pgxpool.Pool, within roster.Set, codes []string) (map[string]storedLatest, error) {
	var (
		stored        = make(map[string]storedLatest, len(codes))
		row           = storedLatest{Subject: Subject{Known: true}}
		code, account string
		size          int
		positions     map[string]Position
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&code, &account, &row.Forgotten, &row.CheckedAt, &row.imported, &row.answer.Status, &row.answer.Info}, func() {
			if size <= maxLookUpBytes && within.Has(account) {
				stored[code], size = row, size+len(row.answer.Info)
			}
		}, lookUpCodes, codes, Unconfirmed)
		positions = Locate(tx, codes)
	})
	if err != nil {
		return nil, fmt.Errorf("look the codes up: %w", err)
	}
	for code, known := range stored {
		known.Place = Text(positions[code].Place)
		stored[code] = known
	}
	return stored, nil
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
