// Package memory limits how many bytes of the registry's replies a process holds at once.
package memory

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"
)

const (
	// freeBytes is what each batch may hold without using the budget: twice a usual reply.
	freeBytes = 2 << 20
	// budgetBytes is shared by all larger replies. On its way into the database a reply is
	// copied several times, so the process needs about ten times this.
	budgetBytes = 16 << 20
)

// ErrFull means that the reply does not fit beside those that other batches hold.
var ErrFull = errors.New("no memory is left for the reply")

// Budget is shared by all workers of a process.
type Budget struct{ bytes *semaphore.Weighted }

// NewBudget returns a budget of which nothing is used.
func NewBudget() *Budget { return &Budget{semaphore.NewWeighted(budgetBytes)} }

// share is what one batch has read, and how much of the budget it holds for that.
type share struct {
	budget     *Budget
	read, held int64
}

type shareKey struct{}

// Open returns a context under which Take draws on the budget, from one goroutine at a time.
// Call release once the answers are no longer in memory.
func (b *Budget) Open(ctx context.Context) (_ context.Context, release func()) {
	s := &share{budget: b}
	return context.WithValue(ctx, shareKey{}, s), func() { b.bytes.Release(s.held) }
}

// Take accounts for n more bytes of a reply. If they do not fit, it returns ErrFull at once:
// the caller then asks about fewer codes. A context that Open did not make has no limit.
func Take(ctx context.Context, n int64) error {
	s, limited := ctx.Value(shareKey{}).(*share)
	if !limited {
		return nil
	}
	if more := s.read + n - freeBytes - s.held; more > 0 {
		if !s.budget.bytes.TryAcquire(more) {
			return ErrFull
		}
		s.held += more
	}
	s.read += n
	return nil
}

// TakeOrWait is Take for the reply about a single code, which cannot be made smaller. If the
// bytes do not fit, it waits until it has the whole budget, and then allows any size.
func TakeOrWait(ctx context.Context, n int64) error {
	if Take(ctx, n) == nil {
		return nil
	}
	s := ctx.Value(shareKey{}).(*share)
	if s.held < budgetBytes {
		// Two batches that each kept their part while they waited would wait for each other.
		s.budget.bytes.Release(s.held)
		s.held = 0
		if err := s.budget.bytes.Acquire(ctx, budgetBytes); err != nil {
			return err
		}
		s.held = budgetBytes
	}
	s.read += n
	return nil
}
