package webhook

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	disableConsumer = sql.Query("disable_consumer")
	enableConsumer  = sql.Query("enable_consumer")
	isDisabled      = sql.Query("is_disabled")
)

// errGone means that the receiver wants no more requests. Standard Webhooks has the sender disable it.
var errGone = errors.New("the receiver answered 410 Gone")

// disable stops delivery on every node, also after a restart. The consumer keeps its place in the feed.
func (d *delivery) disable(ctx context.Context) error {
	return postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { tx.Queue(disableConsumer, d.opts.Name) })
}

// setDisabled notes what the database says, and logs a change.
func (d *delivery) setDisabled(disabled bool) {
	if disabled && !d.disabled {
		d.log.Error("the webhook is disabled, since its receiver answered 410 Gone; its events wait in the feed",
			"fix", "sverka feed enable --consumer "+d.opts.Name)
	} else if !disabled && d.disabled {
		d.log.Info("the webhook is enabled again")
	}
	d.disabled = disabled
}

// Enable lets delivery to a disabled webhook go on from where it stopped.
func Enable(ctx context.Context, pool *pgxpool.Pool, consumer string) error {
	parts := 0
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Count(&parts, enableConsumer, consumer)
		tx.Notify(postgres.Answers)
	})
	if err != nil {
		return fmt.Errorf("enable webhook %s: %w", consumer, err)
	}
	if parts == 0 {
		return feed.ErrNoConsumer
	}
	return nil
}
