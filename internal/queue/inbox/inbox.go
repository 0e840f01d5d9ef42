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
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/internal/stock"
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
	Pool *pgxpool.Pool
	// Accounts are those in the settings, as roster.Roster takes them.
	Accounts []string
	Metrics  *queue.Metrics
	Log      *slog.Logger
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
	for {
		taken, bad, err := in.take(ctx)
		if err != nil {
			return rejected, fmt.Errorf("drain the inbox: %w", err)
		}
		rejected += bad
		if bad > 0 {
			in.Log.Warn("rows of the inbox were rejected; sverka.inbox_rejected has them with their causes", "rows", bad)
		}
		if taken < batchSize {
			return rejected, nil
		}
	}
}

type row struct {
	ID           int64
	Code         pgtype.Text
	Priority     pgtype.Int4
	ScheduledAt  pgtype.Timestamptz
	Ref, Account string
	Place        pgtype.Text // null leaves the code where it is, and an empty text takes it out of stock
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
		lines, err := in.parse(ctx, rows, tx.Now)
		if err != nil {
			return err
		}
		moves, err := in.listMoves(ctx, rows, lines)
		if err != nil {
			return err
		}
		if moves != nil {
			defer moves.List.Close()
		}
		ids := make([]int64, len(rows))
		options := map[string]queue.AddOptions{}
		for i, l := range lines {
			ids[i] = rows[i].ID
			if l.err != nil {
				rows[i].reject(tx, l)
				rejected++
				continue
			}
			if rows[i].Place.Valid {
				l.code = moves.List.CodeToQueue(l.code)
			}
			if earlier, repeated := options[l.code]; repeated {
				options[l.code] = mergeOptions(earlier, l.opts)
			} else if l.code != "" {
				options[l.code] = l.opts
			}
		}
		tx.Queue(clearInbox, ids)
		codes := slices.Collect(maps.Keys(options))
		added, err = queue.AddEach(ctx, in.Pool, codes, func(code string) queue.AddOptions { return options[code] })
		if err != nil || moves == nil {
			return err
		}
		return moves.Write(ctx, tx)
	})
	if err != nil || len(rows) == 0 {
		return 0, 0, err
	}
	added.Known = len(rows) - rejected - added.Added
	in.Metrics.Observe(began, added, rejected)
	if added.Moved > 0 {
		in.Log.Info("rows of the inbox moved codes to another account", "codes", added.Moved)
	}
	return len(rows), rejected, nil
}

// reject queues a copy of the row for the table inbox_rejected, without any crypto tail.
func (r row) reject(tx *postgres.Tx, l line) {
	r.Code.String = cmp.Or(l.code, cis.Redact(r.Code.String))
	r.Place.String = cis.RedactWords(r.Place.String)
	tx.Queue(rejectInbox, pgx.StrictNamedArgs{"id": r.ID, "code": r.Code, "place": r.Place, "cause": l.err.Error()})
}

// listMoves returns the moves that the rows ask for, in their order, or nil if there are none.
func (in Inbox) listMoves(ctx context.Context, rows []row, lines []line) (*stock.Change, error) {
	var list *stock.List
	for i, l := range lines {
		place := rows[i].Place
		if l.err != nil || !place.Valid {
			continue
		}
		if list == nil {
			list = new(stock.List)
		}
		list.Ref = l.opts.Ref
		if strings.TrimSpace(place.String) == "" {
			list.Remove(l.code)
		} else if err := list.Put(l.code, known.PlaceID{Place: place.String, Account: l.opts.Account}); err != nil {
			return nil, err
		}
	}
	if list == nil {
		return nil, nil
	}
	return stock.Prepare(ctx, in.roster(), list, "the inbox")
}

func (in Inbox) roster() roster.Roster { return roster.Roster{Pool: in.Pool, Configured: in.Accounts} }

// A line is what a row asks for, or why the row is rejected.
type line struct {
	code string
	opts queue.AddOptions
	err  error
}

// giveTo makes the line's code go to the account of its place, or rejects the line if it is unclear whose place that is.
func (l *line) giveTo(place known.PlaceID, err error) {
	if err != nil {
		l.err = fmt.Errorf("account %w", err)
	}
	l.opts.Account, l.opts.Move = place.Account, true
}

// parse returns a line for each row. It rejects the rows of unknown accounts, and those of new codes that would have no account.
func (in Inbox) parse(ctx context.Context, rows []row, now time.Time) ([]line, error) {
	accounts := in.roster()
	names, err := accounts.All(ctx)
	if err != nil {
		return nil, err
	}
	places, err := stock.LoadDirectory(ctx, accounts, roster.Everyone)
	if err != nil {
		return nil, err
	}
	lines := make([]line, len(rows))
	var unnamed []string // codes that have no account unless they are known
	for i, r := range rows {
		l := &lines[i]
		l.code, l.opts, l.err = r.parse(now)
		if l.err != nil {
			continue
		}
		switch {
		case r.Account != "" && !slices.Contains(names, r.Account):
			l.err = roster.UnknownError{Name: r.Account, Known: names}
		case strings.TrimSpace(r.Place.String) != "":
			l.giveTo(places.Resolve(accounts, r.Account, r.Place.String))
		case r.Account == "" && !accounts.HasDefault():
			unnamed = append(unnamed, l.code)
		}
	}
	accountOf, err := queue.FindAccounts(ctx, in.Pool, unnamed)
	if err != nil {
		return nil, err
	}
	for i := range lines {
		l := &lines[i]
		if l.err == nil && l.opts.Account == "" && !accounts.HasDefault() && accountOf[l.code] == "" {
			l.err = roster.ErrNeedsAccount
		}
	}
	return lines, nil
}

func (r row) parse(now time.Time) (string, queue.AddOptions, error) {
	code, err := cis.Parser{}.Parse(r.Code.String)
	opts := queue.AddOptions{Account: r.Account, Move: r.Account != "", Priority: uint8(r.Priority.Int32), At: now, Ref: r.Ref}
	if r.ScheduledAt.Valid {
		opts.At = r.ScheduledAt.Time
	}
	if int32(opts.Priority) != r.Priority.Int32 {
		err = fmt.Errorf("priority must be from 0 to %d", queue.UrgentPriority)
	} else if r.ScheduledAt.InfinityModifier != pgtype.Finite || opts.At.Unix() < 0 || queue.ValidateTime(opts.At) != nil {
		err = errors.New("scheduled_at must be a time between the years 1970 and 9999")
	} else if invalid := queue.ValidateRef(r.Ref); invalid != nil {
		err = fmt.Errorf("ref %w", invalid)
	} else if err == nil && strings.TrimSpace(r.Place.String) != "" {
		_, err = stock.ParsePlace(r.Place.String)
	}
	return code.CIS, opts, err
}

// mergeOptions gives a code that came twice the options that adding it twice would.
func mergeOptions(first, second queue.AddOptions) queue.AddOptions {
	return queue.AddOptions{
		Account:  cmp.Or(second.Account, first.Account),
		Move:     first.Move || second.Move,
		Priority: max(first.Priority, second.Priority),
		At:       slices.MinFunc([]time.Time{first.At, second.At}, time.Time.Compare),
		Ref:      cmp.Or(first.Ref, second.Ref),
	}
}
