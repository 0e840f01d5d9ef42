// Package inbox takes in the codes that other applications insert into sverka.inbox.
package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	takeInbox   = sql.Query("take_inbox")
	rejectInbox = sql.Query("reject_inbox")
	clearInbox  = sql.Query("clear_inbox")
)

const (
	batchSize = 20_000
	// Nothing announces a row: a trigger that notified would make the application's commits go one at a time.
	pollInterval = 750 * time.Millisecond
	faultWait    = 2 * time.Second
)

// Inbox empties the table. Any number of processes may do so at once.
type Inbox struct {
	Pool    *pgxpool.Pool
	Metrics *queue.Metrics
	Log     *slog.Logger
}

// Run takes rows in as they come, until ctx ends.
func (in Inbox) Run(ctx context.Context) {
	for ok := true; ok; ok = wait.For(ctx, pollInterval) {
		if _, err := in.Drain(ctx); err != nil && ctx.Err() == nil {
			in.Log.Warn("database fault; trying again", "error", err)
			wait.For(ctx, faultWait)
		}
	}
}

// Drain takes in the rows that are there, and returns how many of them it put aside.
func (in Inbox) Drain(ctx context.Context) (rejected int, err error) {
	for taken := batchSize; taken == batchSize; {
		var bad int
		if taken, bad, err = in.take(ctx); err != nil {
			return rejected, fmt.Errorf("take in the inbox: %w", err)
		}
		if rejected += bad; bad > 0 {
			in.Log.Warn("rows of the inbox were rejected; sverka.inbox_rejected has them with their causes", "rows", bad)
		}
	}
	return rejected, nil
}

type row struct {
	ID          int64
	Code        pgtype.Text
	Priority    pgtype.Int4
	ScheduledAt pgtype.Timestamptz
	Ref         string
}

// take deletes a batch of rows once their codes are in. After a crash in between, they
// are added again, which is harmless.
func (in Inbox) take(ctx context.Context) (taken, rejected int, err error) {
	var (
		rows  []row
		added queue.AddResult
		began = time.Now()
	)
	err = postgres.Transact(ctx, in.Pool, func(tx *postgres.Tx) (err error) {
		postgres.Collect(tx, &rows, takeInbox, batchSize)
		if err := tx.Flush(ctx); err != nil || len(rows) == 0 {
			return err
		}
		ids, termsOf := make([]int64, len(rows)), map[string]queue.AddOptions{}
		for i, r := range rows {
			ids[i] = r.ID
			code, terms, err := r.parse(tx.Now)
			if err != nil {
				r.Code.String = cis.Redact(r.Code.String)
				tx.Queue(rejectInbox, r.ID, r.Code, err.Error())
				rejected++
			} else if earlier, repeated := termsOf[code]; repeated {
				termsOf[code] = sooner(earlier, terms)
			} else {
				termsOf[code] = terms
			}
		}
		tx.Queue(clearInbox, ids)
		added, err = queue.AddEach(ctx, in.Pool, slices.Collect(maps.Keys(termsOf)), func(code string) queue.AddOptions { return termsOf[code] })
		return err
	})
	if err == nil && len(rows) > 0 {
		added.Known = len(rows) - rejected - added.Added
		in.Metrics.Observe(began, added, rejected)
	}
	return len(rows), rejected, err
}

func (r row) parse(now time.Time) (string, queue.AddOptions, error) {
	code, err := cis.Parser{}.Parse(r.Code.String)
	terms := queue.AddOptions{Priority: uint8(r.Priority.Int32), At: now, Ref: r.Ref}
	if r.ScheduledAt.Valid {
		terms.At = r.ScheduledAt.Time
	}
	if int32(terms.Priority) != r.Priority.Int32 {
		err = errors.New("priority must be from 0 to 255")
	} else if r.ScheduledAt.InfinityModifier != pgtype.Finite || terms.At.Unix() < 0 || queue.ValidateTime(terms.At) != nil {
		err = errors.New("scheduled_at must be a time between the years 1970 and 9999")
	} else if fault := queue.ValidateRef(r.Ref); fault != nil {
		err = fmt.Errorf("ref %w", fault)
	}
	return code.CIS, terms, err
}

// sooner gives a code that came twice the terms that adding it twice would.
func sooner(first, second queue.AddOptions) queue.AddOptions {
	return queue.AddOptions{
		Priority: max(first.Priority, second.Priority),
		At:       slices.MinFunc([]time.Time{first.At, second.At}, time.Time.Compare),
		Ref:      cmp.Or(first.Ref, second.Ref),
	}
}
