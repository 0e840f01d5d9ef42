package known

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertQuestions    = sql.Query("insert_questions")
	findAskingAccounts = sql.Query("find_asking_accounts")
	takeQuestions      = sql.Query("take_questions")
	releaseQuestion    = sql.Query("release_question")
	answerQuestion     = sql.Query("answer_question")
	dropLongerReading  = sql.Query("drop_longer_reading")
	deleteOldQuestions = sql.Query("delete_old_questions")
)

// An Asker is the one for whom the registry is asked which reading of a text it knows.
type Asker struct {
	// Account gives the token, and with Listed gets the code. Ref is then kept with that code.
	Account, Ref string
	// Listed is set if the text is on a place's list, so that the answer calls for a review.
	Listed bool
}

// Ask has the workers find out which reading of each text the registry knows. Asking twice does no harm.
// The reading that it does not know is stored nowhere else.
func (a Asker) Ask(tx *postgres.Tx, texts []string) {
	var shorter, longer []string
	for _, text := range texts {
		if r, hasTwo := ReadingsOf(text); hasTwo {
			shorter = append(shorter, r.Shorter)
			longer = append(longer, r.Longer)
		}
	}
	if len(shorter) == 0 {
		return
	}
	tx.Queue(insertQuestions, pgx.StrictNamedArgs{
		"account": a.Account, "ref": a.Ref, "listed": a.Listed, "shorter": shorter, "longer": longer,
	})
	tx.Notify(postgres.Control) // The heartbeats find the questions.
}

// FindAskingAccounts queues a read of the accounts for which TakeQuestions would return some.
func FindAskingAccounts(tx *postgres.Tx, visit func(account string)) {
	var account string
	tx.Each([]any{&account}, func() { visit(account) }, findAskingAccounts)
}

// TakeQuestions returns some of an account's open questions. One that gets no answer is offered
// again after a minute, and then after ever longer times.
func TakeQuestions(ctx context.Context, pool *pgxpool.Pool, account string, limit int) (questions []Readings, err error) {
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &questions, takeQuestions, account, limit) })
	if err != nil {
		return nil, fmt.Errorf("take the texts with two readings: %w", err)
	}
	return questions, nil
}

// Release offers a question again at once, since the registry could not be asked.
func (r Readings) Release(tx *postgres.Tx) { tx.Queue(releaseQuestion, r.Shorter, r.Longer) }

// Answer records the reading that the registry knows, or "" for neither. It calls ifListed if some Asker was Listed.
func (r Readings) Answer(tx *postgres.Tx, found string, ifListed func()) {
	var isListed bool
	tx.Each([]any{&isListed}, func() {
		if isListed {
			ifListed()
		}
	}, answerQuestion, r.Shorter, r.Longer, found)
	if found == r.Shorter {
		tx.Queue(dropLongerReading, r.Shorter, r.Longer)
	}
}

// DeleteOldQuestions queues the deletion of the answers that nobody waits for any more. Afterwards it calls
// visit for each listed text of which the registry knew no reading, since it may know one by now.
func DeleteOldQuestions(tx *postgres.Tx, visit func(Readings)) {
	const keep = 24 * time.Hour
	var (
		r        Readings
		isListed bool
	)
	tx.Each([]any{&r.Shorter, &r.Longer, &isListed}, func() {
		if isListed {
			visit(r)
		}
	}, deleteOldQuestions, keep)
}
