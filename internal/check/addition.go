package check

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"sverka/internal/postgres"
	"sverka/sql"
)

var addLines = sql.Query("add_lines")

// An addition is the lines that a running check gains in one step, such as the contents of its boxes.
// They are stored in one transaction, and may be too many for memory.
type addition struct {
	runner  *runner
	intake  intake
	spooled pageSpool
}

func (r *runner) newAddition() *addition {
	check := *r.check
	fresh := r.fresh.Load()
	check.FreshAfter, check.CreatedAt = fresh.After, fresh.AskedAt
	return &addition{runner: r, intake: intake{pool: r.pool, check: &check, next: check.pages}}
}

func (a *addition) add(item Item) { a.intake.add(&item) }

func (a *addition) close() {
	a.intake.close()
	a.spooled.Close()
}

// save stores the lines, and takes the check one level deeper.
func (a *addition) save(ctx context.Context) error {
	if err := a.intake.judge(ctx); err != nil {
		return err
	}
	if err := a.intake.spoolPages(&a.spooled); err != nil {
		return err
	}
	check, n := a.runner.check, a.intake.given
	err := a.runner.saveIfUnchanged(ctx, func(tx *postgres.Tx, updated *int) {
		tx.Count(updated, addLines, pgx.StrictNamedArgs{
			"id": check.ID, "depth": check.depth, "lines": a.intake.lines, "pages": len(a.spooled.pages),
			"ok": n.OK, "warn": n.Warn, "unknown": n.Unknown, "bad": n.Bad,
		})
	}, func(tx *postgres.Tx) error {
		return a.spooled.send(ctx, tx, func(p page) { p.queueInsert(tx, check.ID) })
	})
	if err != nil {
		return fmt.Errorf("add lines to the check: %w", err)
	}
	return nil
}

// saveIfUnchanged updates the check's row and then its pages, in one transaction. If updateCheck
// matches no row, another node has done the same step already.
func (r *runner) saveIfUnchanged(
	ctx context.Context, updateCheck func(tx *postgres.Tx, updated *int), updatePages func(*postgres.Tx) error,
) error {
	return postgres.Transact(ctx, r.pool, func(tx *postgres.Tx) error {
		updated := 0
		updateCheck(tx, &updated)
		if err := tx.Flush(ctx); err != nil || updated == 0 {
			return cmp.Or(err, errTakenOver)
		}
		if err := updatePages(tx); err != nil {
			return err
		}
		r.check.read(tx, r.check.ID)
		tx.Notify(progressTopic(r.check.ID))
		return nil
	})
}
