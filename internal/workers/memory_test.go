package workers

import (
	"context"
	"testing"

	"sverka/internal/testkit/pgtest"
)

func TestLargeRepliesShareOneBudget(t *testing.T) {
	t.Parallel()
	budget := newMemoryBudget()
	first := budget.newShare()
	second := budget.newShare()
	pgtest.Equal(t, "the whole budget", first.Take(freeBytes+budgetBytes), true)
	pgtest.Equal(t, "a usual reply beside it", second.Take(freeBytes), true)
	pgtest.Equal(t, "a byte more", second.Take(1), false)

	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	pgtest.Equal(t, "a single code waits", second.Await(impatient, 1), context.Canceled)
	first.release()
	pgtest.Equal(t, "and may then be of any size", second.Await(t.Context(), 4*budgetBytes), nil)

	third := budget.newShare()
	pgtest.Equal(t, "beside it", third.Take(freeBytes+1), false)
	second.release()
	pgtest.Equal(t, "after it", third.Take(freeBytes+budgetBytes), true)
}
