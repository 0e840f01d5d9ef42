package check

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	findExpiredChecks = sql.Query("find_expired_checks")
	findHiddenChecks  = sql.Query("find_hidden_checks")
	deleteCheck       = sql.Query("delete_check")
	deletePages       = sql.Query("delete_pages")
	deleteScans       = sql.Query("delete_scans")
)

// Delete removes a check, with the hidden checks that served it. The codes that they added stay.
func (c *Checker) Delete(ctx context.Context, id string) error {
	return postgres.Transact(ctx, c.pool, func(tx *postgres.Tx) error {
		checks := []struct{ ID string }{{id}}
		postgres.Collect(tx, &checks, findHiddenChecks, id)
		return deleteFound(ctx, tx, &checks)
	})
}

// DeleteExpired deletes the checks that are older than the retention.
func DeleteExpired(ctx context.Context, pool *pgxpool.Pool, retention time.Duration) error {
	for {
		var old []struct{ ID string }
		err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
			postgres.Collect(tx, &old, findExpiredChecks, retention)
			return deleteFound(ctx, tx, &old)
		})
		if err != nil {
			return fmt.Errorf("delete old checks: %w", err)
		} else if len(old) == 0 {
			return nil
		}
	}
}

// deleteFound runs the queued query that finds the checks, and then deletes them.
func deleteFound(ctx context.Context, tx *postgres.Tx, checks *[]struct{ ID string }) error {
	err := tx.Flush(ctx)
	for _, check := range *checks {
		tx.Queue(deletePages, cis.Bucket(check.ID), check.ID, 0)
		tx.Queue(deleteScans, cis.Bucket(check.ID), check.ID)
		tx.Queue(deleteCheck, check.ID)
	}
	return err
}
