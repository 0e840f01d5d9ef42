package reconcile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/sql"
)

var (
	acceptDiscrepancies = sql.Query("accept_discrepancies")
	findAccepted        = sql.Query("find_accepted")
	reopenDiscrepancies = sql.Query("reopen_discrepancies")
)

// An Acceptance sets a known discrepancy aside. It is the zero value for one that is not accepted.
type Acceptance struct {
	AcceptedAt    *time.Time `json:"accepted_at,omitempty"`
	AcceptedBy    string     `json:"accepted_by,omitempty"`
	Note          string     `json:"note,omitempty"`
	AcceptedUntil *time.Time `json:"accepted_until,omitempty"`
}

// ValidateNote checks the note for Accept. The caller puts the name of the flag or field before the error's text.
func ValidateNote(note string) error {
	const maxLength = 500
	if strings.TrimSpace(note) == "" || !utf8.ValidString(note) || utf8.RuneCountInString(note) > maxLength || strings.ContainsFunc(note, unicode.IsControl) {
		return message.New("needs_note", "must say why, in one line of at most %d characters", maxLength)
	}
	return nil
}

// Accepted counts what Accept did.
type Accepted struct {
	Discrepancies int `json:"accepted" doc:"A code may have several"`
	Already       int `json:"already_accepted,omitempty" doc:"Discrepancies whose earlier acceptance stands. Reopen them to give another"`
	Skipped       int `json:"skipped" doc:"Codes with no discrepancy to accept"`
}

// Accept sets the codes' discrepancies aside until their states or places change, or the acceptance ends. One of sold_unfit
// never ends. It leaves an earlier acceptance as it is. Of the filter, it uses the reasons and the accounts.
func Accept(ctx context.Context, pool *pgxpool.Pool, codes []string, f Filter, a Acceptance) (result Accepted, err error) {
	result.Skipped, err = changeAcceptances(ctx, pool, codes, f, func(tx *postgres.Tx, args pgx.StrictNamedArgs, each eachCode) {
		result = Accepted{}
		each(&result.Already, findAccepted, args)
		args = maps.Clone(args)
		args["accepted_at"], args["accepted_by"], args["note"] = tx.Now, a.AcceptedBy, a.Note
		args["until"], args["lasting_reason"] = a.AcceptedUntil, string(rules.SoldUnfit)
		each(&result.Discrepancies, acceptDiscrepancies, args)
	})
	return result, err
}

// Reopened counts what Reopen did.
type Reopened struct {
	Discrepancies int `json:"reopened" doc:"A code may have several"`
	Skipped       int `json:"skipped" doc:"Codes with no accepted discrepancy"`
}

// Reopen takes acceptances back. It uses the filter as Accept does.
func Reopen(ctx context.Context, pool *pgxpool.Pool, codes []string, f Filter) (result Reopened, err error) {
	result.Skipped, err = changeAcceptances(ctx, pool, codes, f, func(_ *postgres.Tx, args pgx.StrictNamedArgs, each eachCode) {
		result = Reopened{}
		each(&result.Discrepancies, reopenDiscrepancies, args)
	})
	return result, err
}

// eachCode queues a statement that returns a code for each discrepancy, and counts them.
type eachCode func(count *int, statement string, args pgx.StrictNamedArgs)

// changeAcceptances runs some statements while no review runs, and returns for how many of the texts they found nothing.
func changeAcceptances(
	ctx context.Context, pool *pgxpool.Pool, texts []string, f Filter, change func(*postgres.Tx, pgx.StrictNamedArgs, eachCode),
) (skipped int, err error) {
	codes, err := known.SpellStored(ctx, pool, texts)
	if err != nil {
		return 0, err
	}
	isFound := map[string]bool{}
	err = postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		tx.Queue(lockReviewer)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		var code string
		args := pgx.StrictNamedArgs{"codes": codes, "reasons": f.reasonNames(), "accounts": f.Accounts}
		change(tx, args, func(count *int, statement string, args pgx.StrictNamedArgs) {
			tx.Each([]any{&code}, func() {
				isFound[code] = true
				*count++
			}, statement, args)
		})
		err := tx.Flush(ctx)
		review.Add(tx, 0, slices.Collect(maps.Keys(isFound))) // The review notes when an acceptance ends.
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("change the acceptances: %w", err)
	}
	return len(slices.DeleteFunc(slices.Clone(codes), func(code string) bool { return isFound[code] })), nil
}
