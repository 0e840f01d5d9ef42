package balance

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	lockBalanceCalls = sql.Query("lock_balance_calls")
	saveBalanceCalls = sql.Query("save_balance_calls")
)

// A method is one of the export's methods, with the calls that the registry allows a company in a minute.
type method struct {
	name      string
	perMinute int
}

var (
	createTask  = method{"create_task", 15}
	readTask    = method{"read_task", 5}
	listTasks   = method{"list_tasks", 5}
	listResults = method{"list_results", 12}
	readFile    = method{"read_file", 12}
)

// minute is the period of those limits, with a margin for the time that a call takes to arrive.
const minute = 65 * time.Second

var errNoTurn = errors.New("the method's calls for this minute are used up")

// A gate keeps an account's calls of a method within its limit, over all processes.
type gate struct {
	method
	pool    *pgxpool.Pool
	account string
	// optional makes Wait return errNoTurn in place of waiting.
	optional bool
	// onTurn, if set, is called once the turn has come.
	onTurn func(context.Context) error
}

// Wait implements api.Gate.
func (g gate) Wait(ctx context.Context) (sendBy time.Time, err error) {
	return time.Time{}, g.awaitTurn(ctx)
}

func (g gate) awaitTurn(ctx context.Context) error {
	for {
		delay, err := g.takeTurn(ctx)
		if err != nil {
			return err
		}
		if delay == 0 {
			break
		}
		if g.optional {
			return errNoTurn
		}
		if !wait.For(ctx, delay) {
			return ctx.Err()
		}
	}
	if g.onTurn == nil {
		return nil
	}
	return g.onTurn(ctx)
}

// takeTurn records a call, or returns how long to wait before trying again.
func (g gate) takeTurn(ctx context.Context) (delay time.Duration, err error) {
	err = postgres.Transact(ctx, g.pool, func(tx *postgres.Tx) error {
		var (
			times []time.Time
			now   time.Time
		)
		tx.Scan([]any{&times, &now}, lockBalanceCalls, g.account, g.name)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for i := range times {
			if times[i].After(now) { // The clock was set back, so the call may have been just now.
				times[i] = now
			}
		}
		times = slices.DeleteFunc(times, func(t time.Time) bool { return now.Sub(t) >= minute })
		if len(times) >= g.perMinute {
			delay = minute - now.Sub(times[0])
		} else {
			times = append(times, now)
		}
		tx.Queue(saveBalanceCalls, g.account, g.name, times)
		return nil
	})
	return delay, err
}
