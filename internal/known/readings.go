package known

import (
	"slices"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readQuestionRows = sql.Query("read_questions")
	insertQuestions  = sql.Query("insert_questions")
)

// Readings are the two codes that one text may stand for: a box without and with 00, or a beer code
// and the 31 characters that it has with its tail. The registry knows at most one of them.
type Readings struct{ Shorter, Longer string }

// ReadingsOf returns the readings of a code, and reports whether it has two.
func ReadingsOf(code string) (Readings, bool) {
	if box := cis.SSCC(code); box != "" {
		return Readings{box, "00" + box}, true
	}
	if beer := cis.AsBeer(code); beer != "" {
		return Readings{beer, code}, true
	}
	return Readings{}, false
}

func withBothReadings(codes []string) []string {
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
	tx.Each([]any{&r.Shorter, &r.Longer, &q.found, &q.answeredAt}, func() { questions[r] = q }, readQuestionRows, shorter)
	return questions
}

// Choose returns the record of the code that a user's text stands for. The query must have been Typed.
//
// Of two readings it takes the one that the registry has answered for, or else one that is stored and
// still waits for its answer. If there is none, the registry must be asked: see Ask. Until then the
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

// Ask has the registry asked which reading of each text it knows, in the name of an account.
// Asking twice does no harm. The reading that it does not know is stored nowhere else.
func Ask(tx *postgres.Tx, account string, texts []string) {
	var shorter, longer []string
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		if r, hasTwo := ReadingsOf(text); hasTwo {
			shorter = append(shorter, r.Shorter)
			longer = append(longer, r.Longer)
		}
	}
	if len(shorter) > 0 {
		tx.Queue(insertQuestions, account, shorter, longer)
		tx.Notify(postgres.Work)
	}
}
