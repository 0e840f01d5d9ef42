package queue

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/queue/bucket"
)

// BacklogError says that too many codes wait for their first check.
type BacklogError struct{ Waiting int64 }

func (e BacklogError) Error() string { return fmt.Sprintf("%d codes are waiting", e.Waiting) }

// CheckBacklog returns a BacklogError if more than maxWaiting of the account's codes are waiting, so that codes of
// the given priority should not be added now. Urgent codes may always be added.
func CheckBacklog(ctx context.Context, pool *pgxpool.Pool, account string, priority uint8, maxWaiting int) error {
	if priority == UrgentPriority {
		return nil
	}
	total, err := bucket.TotalOf(ctx, pool, account)
	if err != nil {
		return err
	}
	if total.Waiting > int64(maxWaiting) {
		return BacklogError{total.Waiting}
	}
	return nil
}
