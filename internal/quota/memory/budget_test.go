package memory

import (
	"context"
	"errors"
	"testing"
)

func TestLargeRepliesShareOneBudget(t *testing.T) {
	budget := NewBudget()
	first, releaseFirst := budget.Open(t.Context())
	second, releaseSecond := budget.Open(t.Context())
	want := func(what string, got, want error) {
		t.Helper()
		if !errors.Is(got, want) {
			t.Fatalf("%s: got %v, want %v", what, got, want)
		}
	}
	want("the whole budget", Take(first, freeBytes+budgetBytes), nil)
	want("a usual reply beside it", Take(second, freeBytes), nil)
	want("a byte more", Take(second, 1), ErrFull)

	impatient, cancel := context.WithCancel(second)
	cancel()
	want("a single code waits", TakeOrWait(impatient, 1), context.Canceled)
	releaseFirst()
	want("and may then be of any size", TakeOrWait(second, 4*budgetBytes), nil)

	third, _ := budget.Open(t.Context())
	want("beside it", Take(third, freeBytes+1), ErrFull)
	releaseSecond()
	want("after it", Take(third, freeBytes+budgetBytes), nil)
	want("with no budget", Take(t.Context(), 1<<40), nil)
}
