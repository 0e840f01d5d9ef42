package known

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/sql"
)

var readQuestionRows = sql.Query("read_questions")

// Readings are the two codes that one text may stand for: a box without and with 00; a beer code and the 31
// characters that it has with its tail; or a tobacco pack and a box whose code looks like that pack with its price.
// If the registry knows the shorter, that is the one.
type Readings struct{ Shorter, Longer string }

// ReadingsOf returns the readings of a code, and reports whether it has two.
func ReadingsOf(code string) (Readings, bool) {
	if box := cis.SSCC(code); box != "" {
		return Readings{box, "00" + box}, true
	}
	if shorter := cmp.Or(cis.AsBeer(code), cis.AsTobaccoPack(code)); shorter != "" {
		return Readings{shorter, code}, true
	}
	return Readings{}, false
}

// Other returns the reading that is not the given one.
func (r Readings) Other(one string) string {
	if one == r.Shorter {
		return r.Longer
	}
	return r.Shorter
}

// WithBothReadings returns the codes, and after them both readings of each that has two.
func WithBothReadings(codes []string) []string {
	all := slices.Clip(codes)
	for _, code := range codes {
		if r, hasTwo := ReadingsOf(code); hasTwo {
			all = append(all, r.Shorter, r.Longer)
		}
	}
	return all
}

// A question is a row of the table readings that the registry has answered.
type question struct {
	Asker
	found      string // empty if the registry knows neither reading
	answeredAt time.Time
}

// readQuestions queues a read of the answered questions about the codes.
func readQuestions(tx *postgres.Tx, codes []string) map[Readings]question {
	var shorter []string
	for _, code := range codes {
		if r, hasTwo := ReadingsOf(code); hasTwo {
			shorter = append(shorter, r.Shorter)
		}
	}
	if len(shorter) == 0 {
		return nil
	}
	var (
		questions = map[Readings]question{}
		r         Readings
		q         question
	)
	columns := []any{&r.Shorter, &r.Longer, &q.Account, &q.Ref, &q.found, &q.answeredAt}
	tx.Each(columns, func() { questions[r] = q }, readQuestionRows, shorter)
	return questions
}

// Choose returns the record of the code that a user's text stands for. The query must have been Typed.
//
// Of two readings it takes the one that the registry has answered for, or else one that is stored and
// still waits for its answer. If there is none, the registry must be asked: see Asker. Until then the
// text is not settled, stands for itself, and must not be queued, because it may hold a crypto tail.
// The reply that the registry knows neither reading counts only if it came at askedSince or later.
func (rs Records) Choose(text string, askedSince time.Time) (chosen *Record, settled bool) {
	readings, hasTwo := ReadingsOf(text)
	if !hasTwo {
		return rs.Of(text), true
	}
	shorter, longer := rs.Of(readings.Shorter), rs.Of(readings.Longer)
	_, isShorterFound := rs.questions[Readings{Shorter: readings.Shorter}]
	asked, isAsked := rs.questions[readings]
	switch {
	case shorter.isFound():
		return shorter, true
	case longer.isFound():
		return longer, true
	case isShorterFound:
		return shorter, true
	case asked.found != "":
		return longer, true
	case shorter.isAwaited():
		return shorter, true
	case longer.isAwaited():
		return longer, true
	}
	return rs.Of(text), isAsked && !asked.answeredAt.Before(askedSince)
}

func (r *Record) isFound() bool { return r.State != nil && r.State.Status() != field.NotFound }

func (r *Record) isAwaited() bool { return r.Stored && !r.IsAnswered() }

// AskerOf returns who has had the registry asked about a text. It is the zero value if the question is gone.
func (rs Records) AskerOf(text string) Asker {
	readings, _ := ReadingsOf(text)
	return cmp.Or(rs.questions[readings].Asker, rs.questions[Readings{Shorter: readings.Shorter}].Asker)
}

// chooseStored is Choose for undoing things. A text that is stored itself stands for itself,
// so that whoever forgets the wrong reading does not lose the right one.
func (rs Records) chooseStored(text string) *Record {
	if own := rs.Of(text); own.Stored {
		return own
	}
	chosen, _ := rs.Choose(text, time.Time{})
	return chosen
}

// SpellStored returns the code that each text stands for, when something is undone for it.
func SpellStored(ctx context.Context, pool *pgxpool.Pool, texts []string) ([]string, error) {
	ambiguous := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		_, hasTwo := ReadingsOf(text)
		return !hasTwo
	})
	if len(ambiguous) == 0 {
		return texts, nil
	}
	records, err := Read(ctx, pool, Query{Codes: ambiguous, Typed: true})
	if err != nil {
		return nil, err
	}
	codes := make([]string, len(texts))
	for i, text := range texts {
		codes[i] = records.chooseStored(text).CIS
	}
	return codes, nil
}
