package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	findChangedBuckets = sql.Query("find_changed_buckets")
	readChanges        = sql.Query("read_changes")
)

// Change is a code's step from one version to the next.
type Change struct {
	CIS, Product string
	// Version is the number of the new one.
	Version int32
	// At is the check that first saw the new state.
	At       time.Time
	Old, New *field.State
}

// Changes visits the accounts' changes that were first seen in a period, a bucket at a time.
func Changes(ctx context.Context, tx *postgres.Tx, accounts roster.Set, from, until time.Time, visit func(Change)) error {
	var (
		bucket  int16
		buckets []int16
	)
	tx.Each([]any{&bucket}, func() { buckets = append(buckets, bucket) }, findChangedBuckets, from, until)
	if err := tx.Flush(ctx); err != nil {
		return fmt.Errorf("find the changes: %w", err)
	}
	slices.Sort(buckets)
	for _, bucket := range buckets {
		var (
			c             Change
			before, after Stored
			parseErr      error
		)
		tx.Each([]any{&c.CIS, &c.Version, &c.At, &before.Status, &before.Info, &after.Status, &after.Info}, func() {
			if parseErr == nil {
				c.Old, parseErr = before.Parse()
			}
			if parseErr == nil {
				c.New, parseErr = after.Parse()
			}
			if parseErr == nil {
				c.Product = cmp.Or(c.New.Product(), c.Old.Product())
				visit(c)
			}
		}, readChanges, pgx.StrictNamedArgs{
			"bucket": bucket, "since": from, "until": until, "accounts": accounts,
		})
		if err := cmp.Or(tx.Flush(ctx), parseErr); err != nil {
			return fmt.Errorf("read the changes: %w", err)
		}
	}
	return nil
}
