package balance

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/api"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	openBalance = sql.Query("open_balance")
	startOrder  = sql.Query("start_order")
	saveTask    = sql.Query("save_task")
	dropOrder   = sql.Query("drop_order")
)

const (
	// orderTime is how long a task may take to show in the registry's list, after its order was recorded.
	orderTime = 10 * time.Second
	// maxOrderAge is the age at which an export is too old to be today's balance.
	maxOrderAge = 24 * time.Hour
)

var (
	errNotYet    = errors.New("the export is not ready")
	errOvertaken = errors.New("another process has taken this export in")
)

// An order is our record of an export. It is written before the request is sent, because
// the registry takes no idempotency key, and sends the company an e-mail for each export.
type order struct {
	at     *time.Time // nil if there is no order
	taskID string     // empty until the reply is stored
	// takenAt is when the balance was last taken in.
	takenAt *time.Time
}

// ensureTask finds the task of an earlier order, or else makes one.
func (p *pull) ensureTask(ctx context.Context) error {
	var (
		now  time.Time
		last = p.order
	)
	err := postgres.Send(ctx, p.Pool, func(tx *postgres.Tx) {
		tx.Scan([]any{&p.order.at, &p.order.taskID, &p.order.takenAt, &now}, openBalance, p.Account, p.Group)
	})
	if err != nil {
		return err
	}
	switch o := p.order; {
	case last.at != nil && o.at == nil && o.takenAt != nil && o.takenAt.After(*last.at):
		return errOvertaken
	case o.at == nil, now.Sub(*o.at) > maxOrderAge:
		return p.makeTask(ctx)
	case o.taskID != "":
		p.tell("goes on with the export that was ordered at " + o.at.UTC().Format(time.TimeOnly+" MST"))
		return nil
	}
	found, err := p.dispenser.findTask(ctx, *p.order.at, p.failedTask)
	switch {
	case err != nil:
		return err
	case found.ID != "":
		return p.saveTask(ctx, found.ID)
	case now.Sub(*p.order.at) < orderTime:
		return errNotYet
	}
	return p.makeTask(ctx)
}

func (p *pull) makeTask(ctx context.Context) error {
	recorded := false
	record := func(ctx context.Context) error {
		err := postgres.Send(ctx, p.Pool, func(tx *postgres.Tx) {
			tx.Scan([]any{&p.order.at}, startOrder, pgx.StrictNamedArgs{
				"account":       p.Account,
				"product_group": p.Group,
				"ordered_at":    p.order.at,
				"taken_at":      p.order.takenAt,
			})
		})
		recorded = err == nil
		p.order.taskID = ""
		if errors.Is(err, pgx.ErrNoRows) {
			return errNotYet // Another process was first, and its task will do.
		}
		return err
	}
	made, err := p.dispenser.order(ctx, p.packageTypes(), record)
	status := statusOf(err)
	if !p.onlyLevels && (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) {
		p.onlyLevels = true
		made, err = p.dispenser.order(ctx, p.packageTypes(), record)
	}
	if err == nil {
		p.ordered = true
		p.tell("ordered an export")
		return p.saveTask(ctx, made.ID)
	}
	if recorded && ctx.Err() == nil && !mayHaveMadeTask(err) {
		return errors.Join(err, p.dropOrder(ctx))
	}
	return err
}

func (p *pull) packageTypes() []string {
	if p.onlyLevels {
		return levels
	}
	return allTypes
}

// fallBack replaces a failed task with one for the levels only. A pull does that once, since each export may send an e-mail.
// The failed task stays on record until it is replaced, so a process that continues the pull falls back too.
func (p *pull) fallBack(ctx context.Context, why error) error {
	if p.onlyLevels && p.failedTask != p.order.taskID {
		return errors.Join(why, p.dropOrder(ctx))
	}
	p.onlyLevels = true
	p.failedTask = p.order.taskID
	p.tell(why.Error() + "; asking again without the package types GROUP, SET and BUNDLE")
	return cmp.Or(p.makeTask(ctx), errNotYet)
}

// mayHaveMadeTask reports whether the registry may have made a task although the request failed.
func mayHaveMadeTask(err error) bool {
	failure, wasSent := errors.AsType[*api.Error](err)
	if !wasSent {
		return false
	}
	wasRefused := failure.Status/100 == 4 && failure.Status != http.StatusRequestTimeout
	return !wasRefused
}

func (p *pull) saveTask(ctx context.Context, id string) error {
	p.order.taskID = id
	ctx = context.WithoutCancel(ctx)
	return postgres.Send(ctx, p.Pool, func(tx *postgres.Tx) {
		tx.Queue(saveTask, pgx.StrictNamedArgs{
			"account":       p.Account,
			"product_group": p.Group,
			"ordered_at":    p.order.at,
			"task_id":       id,
		})
	})
}

// dropOrder lets the next attempt order a new export.
func (p *pull) dropOrder(ctx context.Context) error {
	err := postgres.Send(ctx, p.Pool, func(tx *postgres.Tx) { tx.Queue(dropOrder, p.Account, p.Group, p.order.at) })
	p.order = order{}
	return err
}

// statusOf returns the HTTP status of the registry's error, or 0.
func statusOf(err error) int {
	if failure, ok := errors.AsType[*api.Error](err); ok {
		return failure.Status
	}
	return 0
}
