package control

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/config"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/sql"
)

var (
	pause  = sql.Query("pause")
	resume = sql.Query("resume")
)

// acceptanceTime is long enough for one daily run, and too short to be left on by mistake.
const acceptanceTime = 24 * time.Hour

// Pause is an account's lane that no process works on.
type Pause struct {
	Account string `json:"account,omitempty"` // as roster.Labels gives it
	Lane    string `json:"lane"`
	By      string `json:"by"`
	Reason  string `json:"reason"`
	// Automatic is set when sverka itself paused the lane.
	Automatic bool       `json:"automatic"`
	Since     time.Time  `json:"since"`
	Until     *time.Time `json:"until"`
}

func (p Pause) String() string {
	text := fmt.Sprintf("%s is paused by %s", DescribeLane(p.Lane, p.Account), p.By)
	if p.Until != nil {
		text += " until " + p.Until.Format(time.RFC3339)
	}
	if p.Reason != "" {
		text += ": " + p.Reason
	}
	return text
}

// DescribeLane names a lane, and its account unless that is "".
func DescribeLane(lane, account string) string {
	if account == "" {
		return "lane " + lane
	}
	return "lane " + lane + " of account " + account
}

// ResumeCommand returns the command that resumes an account, or with "" every account.
func ResumeCommand(account string) string {
	if account == "" {
		return "sverka resume"
	}
	return "sverka resume --account " + account
}

// A Request asks to pause or resume some lanes of some accounts.
type Request struct {
	Accounts, Lanes []string
	By, Reason      string
	// For ends a pause by itself; 0 is until it is resumed.
	For       time.Duration
	Automatic bool
	// AcceptNotFound, on resuming, lets known codes turn NOT_FOUND in bulk for a day.
	AcceptNotFound bool
	// AcceptChanges, on resuming, lets them change in bulk in any way for a day.
	AcceptChanges bool
}

// Pause stops the lanes in every process.
func (r Request) Pause(ctx context.Context, pool *pgxpool.Pool) error {
	var length *time.Duration
	if r.For > 0 {
		length = &r.For
	}
	return r.send(ctx, pool, "pause", func(tx *postgres.Tx) {
		tx.Queue(pause, pgx.StrictNamedArgs{
			"accounts": r.Accounts, "lanes": r.Lanes, "by": r.By, "reason": r.Reason, "automatic": r.Automatic, "length": length,
		})
	})
}

// Resume lets the lanes work again, and has the registry probed at once if it is down.
func (r Request) Resume(ctx context.Context, pool *pgxpool.Pool) error {
	return r.send(ctx, pool, "resume", func(tx *postgres.Tx) {
		tx.Queue(resume, r.Lanes, r.Accounts)
		quota.ProbeNow(tx, r.Accounts)
		if r.AcceptNotFound {
			quota.AcceptNotFound(tx, r.Accounts, acceptanceTime)
			r.record(tx, "accept NOT_FOUND")
		}
		if r.AcceptChanges {
			quota.AcceptChanges(tx, r.Accounts, acceptanceTime)
			r.record(tx, "accept changes")
		}
	})
}

func (r Request) send(ctx context.Context, pool *pgxpool.Pool, verb string, queue func(*postgres.Tx)) error {
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		quota.Register(tx, r.Accounts)
		queue(tx)
		r.record(tx, verb+" "+strings.Join(r.Lanes, ", "))
		tx.Notify(postgres.Control)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", verb, err)
	}
	return nil
}

func (r Request) record(tx *postgres.Tx, action string) {
	if !config.OnlyDefault(r.Accounts) {
		action += " for " + strings.Join(r.Accounts, ", ")
	}
	AddJournalEntry(tx, r.By, action, r.Reason)
}
