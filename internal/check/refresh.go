package check

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	reserveRefresh   = sql.Query("reserve_refresh")
	insertRefresh    = sql.Query("insert_refresh")
	findOldRefreshes = sql.Query("find_old_refreshes")
	adoptRefresh     = sql.Query("adopt_refresh")
)

// beforeInput is the depth of a refresh that has no lines yet.
const beforeInput = -1

// ReceivingAge returns how old an answer may be when goods are received against the check.
func (c *Check) ReceivingAge() time.Duration { return max(DefaultMaxAge, c.MaxAge()) }

// FreshForReceiving returns the age limit for goods that are received against the check at a time.
func (c *Check) FreshForReceiving(now time.Time) known.Fresh {
	return known.Fresh{After: now.Add(-c.ReceivingAge()), AskedAt: c.JudgedAt()}
}

// JudgedAt returns when the work on the check's present verdicts began.
func (c *Check) JudgedAt() time.Time {
	if c.judgedAt != nil {
		return *c.judgedAt
	}
	return c.CreatedAt
}

// WasRefreshed reports whether the check's verdicts are those of a refresh.
func (c *Check) WasRefreshed() bool { return c.judgedAt != nil }

// Refreshing returns the id of the check's refresh that is under way, or "".
func (c *Check) Refreshing() string { return c.refresh }

func (c *Check) isRefresh() bool { return c.acceptAfter != nil }

// Refresh has a finished check judged again, unless that is under way, and returns the refresh's id.
//
// A refresh is a hidden check of the same input. When it is done, its result replaces the check's in one
// step. It asks about answers before they are too old for receiving, so that scans seldom wait for one.
func (c *Checker) Refresh(ctx context.Context, check *Check) (id string, err error) {
	if check.refresh != "" {
		return check.refresh, nil
	}
	newID := newID()
	err = postgres.Transact(ctx, c.pool, func(tx *postgres.Tx) error {
		var judgedBy string
		tx.Scan([]any{&id, &judgedBy}, reserveRefresh, check.ID, newID)
		if err := tx.Flush(ctx); err != nil || id != newID {
			return err
		}
		// Earlier results were kept until now for those who were still reading them.
		if judgedBy != check.ID {
			tx.Queue(deletePages, cis.Bucket(check.ID), check.ID, 0)
		}
		var old []struct{ ID string }
		postgres.Collect(tx, &old, findOldRefreshes, check.ID, judgedBy)
		tx.Queue(insertRefresh, pgx.StrictNamedArgs{
			"id": id, "parent": check.ID, "depth": beforeInput,
			"ask_age": check.ReceivingAge() * 2 / 3, "max_age": check.ReceivingAge(),
		})
		return deleteFound(ctx, tx, &old)
	})
	if err != nil {
		return "", fmt.Errorf("refresh the check: %w", err)
	}
	c.wake()
	return id, nil
}

// copyInput gives a refresh the input lines of its check.
func (r *runner) copyInput(ctx context.Context) error {
	parent, err := r.Read(ctx, r.check.parent)
	if err != nil {
		return err
	}
	more := r.newAddition()
	defer more.close()
	err = r.Each(ctx, parent, func(item Item) error {
		if item.Depth == 0 {
			more.add(item.withoutVerdict())
		}
		return nil
	})
	if err != nil {
		return err
	}
	return more.save(ctx)
}

// withoutVerdict returns a line of the input as it was before it was judged.
func (i *Item) withoutVerdict() Item {
	input := Item{
		File: i.File, Sheet: i.Sheet, Line: i.Line, CIS: i.CIS, First: i.First,
		Goods: i.Goods, ExpectedOwner: i.ExpectedOwner, Repeated: i.Repeated, IsBox: i.IsBox,
		Buyer: i.Buyer, OtherBuyer: i.OtherBuyer, Miswritten: i.Miswritten,
	}
	detailIsOfVerdict := i.Has(rules.NotChecked) || i.Has(rules.WrongOwner) || i.Has(rules.ContentsUnknown) ||
		i.Has(rules.NotInPlace) || i.Has(rules.AlreadyInStock)
	if !detailIsOfVerdict {
		input.Detail = i.Detail
		input.Message = i.Message
	}
	switch {
	case i.Has(rules.Unreadable):
		input.Reasons = []rules.Reason{rules.Unreadable}
	case i.First != nil:
		input.Reasons = []rules.Reason{rules.Duplicate}
	}
	return input
}
