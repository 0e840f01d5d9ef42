package workers

import (
	"sync"

	"sverka/batch"
)

// runBudget adds up a session's results, and limits the number of codes that the session checks.
type runBudget struct {
	mu       sync.Mutex
	limit    int // 0 for none
	reserved int // codes that are being claimed or worked on
	result   batch.Result
}

// reserve returns how many of n codes a claim may take.
func (b *runBudget) reserve(n int) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.limit > 0 {
		n = min(n, b.limit-b.reserved-b.result.Checked()-b.result.Failed)
	}
	b.reserved += n
	return n
}

// release ends the reservation of n codes, and adds their result to the total.
func (b *runBudget) release(n int, result batch.Result) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved -= n
	b.result.Add(result)
}

// total returns the results so far, and whether they have reached the limit.
func (b *runBudget) total() (result batch.Result, spent bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.result, b.limit > 0 && b.result.Checked()+b.result.Failed >= b.limit
}
