package control

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/sql"
)

var (
	deleteFutureNodes   = sql.Query("delete_future_nodes")
	endFutureRuns       = sql.Query("end_future_runs")
	advanceFuturePauses = sql.Query("advance_future_pauses")
)

// MendFuture lets an account's work go on after the database's clock was set back.
// No node, daily run, pause or outage then lasts longer for that.
func MendFuture(ctx context.Context, pool *pgxpool.Pool, account string) error {
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Queue(deleteFutureNodes, postgres.ClockSlack)
		tx.Queue(endFutureRuns, postgres.ClockSlack, account)
		tx.Queue(advanceFuturePauses, postgres.ClockSlack, account)
		quota.AdvanceFutureProbe(tx, account)
	})
	if err != nil {
		return fmt.Errorf("mend the times that lie in the future: %w", err)
	}
	return nil
}
