// Package inbox adds the codes that other applications insert into sverka.inbox.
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
	// The table is polled, because a trigger with NOTIFY would make the application's commits go one at a time.
	pollInterval = 750 * time.Millisecond
	errorWait    = 2 * time.Second
)

// Inbox empties the table. Any number of processes may do so at once.
type Inbox struct {
	Pool    *pgxpool.Pool
	Metrics *queue.Metrics
	Log     *slog.Logger
}

// Run drains the table again and again, until ctx ends.
func (in Inbox) Run(ctx context.Context) {
	for ok := true; ok; ok = wait.For(ctx, pollInterval) {
		if _, err := in.Drain(ctx); err != nil && ctx.Err() == nil {
			in.Log.Warn("database fault; trying again", "error", err)
			wait.For(ctx, errorWait)
		}
	}
}

// Drain adds the codes of all rows in the table, and returns how many rows it rejected.
func (in Inbox) Drain(ctx context.Context) (rejected int, err error) {
	for taken := batchSize; taken == batchSize; {
		var bad int
		if taken, bad, err = in.take(ctx); err != nil {
			return rejected, fmt.Errorf("drain the inbox: %w", err)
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

// take adds the codes of a batch of rows, and then deletes the rows. After a crash in between,
// the codes are added again, which is harmless.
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
		ids, optionsOf := make([]int64, len(rows)), map[string]queue.AddOptions{}
		for i, r := range rows {
			ids[i] = r.ID
			code, opts, err := r.parse(tx.Now)
			if err != nil {
				r.Code.String = cmp.Or(code, cis.Redact(r.Code.String))
				tx.Queue(rejectInbox, r.ID, r.Code, err.Error())
				rejected++
			} else if earlier, repeated := optionsOf[code]; repeated {
				optionsOf[code] = mergeOptions(earlier, opts)
			} else {
				optionsOf[code] = opts
			}
		}
		tx.Queue(clearInbox, ids)
		added, err = queue.AddEach(ctx, in.Pool, slices.Collect(maps.Keys(optionsOf)), func(code string) queue.AddOptions { return optionsOf[code] })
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
	opts := queue.AddOptions{Priority: uint8(r.Priority.Int32), At: now, Ref: r.Ref}
	if r.ScheduledAt.Valid {
		opts.At = r.ScheduledAt.Time
	}
	if int32(opts.Priority) != r.Priority.Int32 {
		err = fmt.Errorf("priority must be from 0 to %d", queue.UrgentPriority)
	} else if r.ScheduledAt.InfinityModifier != pgtype.Finite || opts.At.Unix() < 0 || queue.ValidateTime(opts.At) != nil {
		err = errors.New("scheduled_at must be a time between the years 1970 and 9999")
	} else if invalid := queue.ValidateRef(r.Ref); invalid != nil {
		err = fmt.Errorf("ref %w", invalid)
	}
	return code.CIS, opts, err
}

// mergeOptions gives a code that came twice the options that adding it twice would.
func mergeOptions(first, second queue.AddOptions) queue.AddOptions {
	return queue.AddOptions{
		Priority: max(first.Priority, second.Priority),
		At:       slices.MinFunc([]time.Time{first.At, second.At}, time.Time.Compare),
		Ref:      cmp.Or(first.Ref, second.Ref),
	}
}
