package workers

import (
	"context"

	"golang.org/x/sync/semaphore"
)

const (
	// freeBytes is what each batch may hold without using the budget: twice a usual reply.
	freeBytes = 2 << 20
	// budgetBytes is shared by all larger replies. On its way into the database a reply is
	// copied several times, so the process needs about ten times this.
	budgetBytes = 16 << 20
)

// memoryBudget limits how many bytes of the registry's replies all workers of a process hold at once.
type memoryBudget struct{ bytes *semaphore.Weighted }

func newMemoryBudget() *memoryBudget { return &memoryBudget{semaphore.NewWeighted(budgetBytes)} }

// A memoryShare is one batch's use of the budget. It is an api.Memory, for one goroutine at a time.
type memoryShare struct {
	budget *semaphore.Weighted
	read   int64 // bytes of replies
	held   int64 // bytes of the budget
}

// newShare returns a share that holds nothing. Release it once the batch's answers are no longer in memory.
func (b *memoryBudget) newShare() *memoryShare { return &memoryShare{budget: b.bytes} }

func (s *memoryShare) release() {
	s.budget.Release(s.held)
	s.held = 0
}

// Take accounts for n more bytes of a reply. If they do not fit, it reports false at once:
// the worker then asks about fewer codes.
func (s *memoryShare) Take(n int64) bool {
	if more := s.read + n - freeBytes - s.held; more > 0 {
		if !s.budget.TryAcquire(more) {
			return false
		}
		s.held += more
	}
	s.read += n
	return true
}

// Await accounts for n more bytes of the reply about a single code. If they do not fit, it waits
// until it has the whole budget, and then allows any size.
func (s *memoryShare) Await(ctx context.Context, n int64) error {
	if s.Take(n) {
		return nil
	}
	if s.held < budgetBytes {
		s.release() // Two batches that each kept their part while they waited would wait for each other.
		if err := s.budget.Acquire(ctx, budgetBytes); err != nil {
			return err
		}
		s.held = budgetBytes
	}
	s.read += n
	return nil
}
