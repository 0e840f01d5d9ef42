package feed

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	disableConsumer = sql.Query("disable_consumer")
	enableConsumer  = sql.Query("enable_consumer")
	isDisabled      = sql.Query("is_disabled")
)

// Disable stops a webhook's delivery on every node, also after a restart. The consumer keeps its offsets.
func (r *Reader) Disable(ctx context.Context) error {
	return postgres.Send(ctx, r.pool, func(tx *postgres.Tx) { tx.Queue(disableConsumer, r.Name) })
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
		return ErrNoConsumer
	}
	return nil
}
