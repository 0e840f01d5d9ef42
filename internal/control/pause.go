package control

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	pause          = sql.Query("pause")
	resume         = sql.Query("resume")
	probeNow       = sql.Query("probe_now")
	acceptNotFound = sql.Query("accept_not_found")
	acceptChanges  = sql.Query("accept_changes")
)

// acceptance is long enough for one daily run, and ends before it can be forgotten.
const acceptance = 24 * time.Hour

// Pause is a lane that no process works on.
type Pause struct {
	Lane   string `json:"lane"`
	By     string `json:"by"`
	Reason string `json:"reason"`
	// Automatic is set when sverka itself paused the lane.
	Automatic bool       `json:"automatic"`
	Since     time.Time  `json:"since"`
	Until     *time.Time `json:"until"`
}

func (p Pause) String() string {
	text := fmt.Sprintf("lane %s is paused by %s", p.Lane, p.By)
	if p.Until != nil {
		text += " until " + p.Until.Format(time.RFC3339)
	}
	if p.Reason != "" {
		text += ": " + p.Reason
	}
	return text
}

// An Request is someone's word to pause or resume lanes.
type Request struct {
	Lanes      []string
	By, Reason string
	// For ends a pause by itself; 0 is until it is resumed.
	For       time.Duration
	Automatic bool
	// AcceptNotFound, on resuming, lets known codes turn NOT_FOUND in bulk for a day.
	AcceptNotFound bool
	// AcceptChanges, on resuming, lets them change in bulk in any way for a day.
	AcceptChanges bool
}

// Pause stops the lanes in every process.
func (o Request) Pause(ctx context.Context, pool *pgxpool.Pool) error {
	var length *time.Duration
	if o.For > 0 {
		length = &o.For
	}
	return o.give(ctx, pool, "pause", func(tx *postgres.Tx) {
		tx.Queue(pause, o.Lanes, o.By, o.Reason, o.Automatic, length)
	})
}

// Resume lets the lanes work again, and has the registry probed at once if it is down.
func (o Request) Resume(ctx context.Context, pool *pgxpool.Pool) error {
	return o.give(ctx, pool, "resume", func(tx *postgres.Tx) {
		tx.Queue(resume, o.Lanes)
		tx.Queue(probeNow)
		if o.AcceptNotFound {
			tx.Queue(acceptNotFound, acceptance)
			AddJournalEntry(tx, o.By, "accept NOT_FOUND", o.Reason)
		}
		if o.AcceptChanges {
			tx.Queue(acceptChanges, acceptance)
			AddJournalEntry(tx, o.By, "accept changes", o.Reason)
		}
	})
}

func (o Request) give(ctx context.Context, pool *pgxpool.Pool, verb string, queue func(*postgres.Tx)) error {
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		queue(tx)
		AddJournalEntry(tx, o.By, verb+" "+strings.Join(o.Lanes, ", "), o.Reason)
		tx.Notify(postgres.Control)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", verb, err)
	}
	return nil
}
