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
	runner *runner
	intake intake
}

func (r *runner) newAddition() *addition {
	check := *r.check
	fresh := r.fresh.Load()
	check.FreshAfter, check.CreatedAt = fresh.After, fresh.AskedAt
	return &addition{runner: r, intake: intake{pool: r.pool, check: &check, sorter: new(sorter)}}
}

func (a *addition) add(item Item) { a.intake.add(&item) }

func (a *addition) close() { a.intake.close() }

// save stores the lines, and takes the check one level deeper.
func (a *addition) save(ctx context.Context) error {
	if err := a.intake.judge(ctx); err != nil {
		return err
	}
	check, n := a.runner.check, a.intake.given
	err := a.runner.saveIfUnchanged(ctx, func(tx *postgres.Tx, updated *int) {
		tx.Count(updated, addLines, pgx.StrictNamedArgs{
			"id": check.ID, "depth": check.depth, "lines": a.intake.lines, "pages": pagesFor(a.intake.lines),
			"ok": n.OK, "warn": n.Warn, "unknown": n.Unknown, "bad": n.Bad,
		})
	}, func(tx *postgres.Tx) error { return a.insertPages(ctx, tx) })
	if err != nil {
		return fmt.Errorf("add lines to the check: %w", err)
	}
	return nil
}

func (a *addition) insertPages(ctx context.Context, tx *postgres.Tx) error {
	check := a.intake.check
	lines := a.intake.sorter.merge()
	for first := check.pages; lines.linesLeft > 0; first += pagesAtOnce {
		pages, err := lines.nextPages(first)
		if err != nil {
			return err
		}
		for _, p := range pages {
			p.queueInsert(tx, check.ID)
		}
		if err := tx.Flush(ctx); err != nil {
			return err
		}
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
