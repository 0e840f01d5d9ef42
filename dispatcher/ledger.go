package dispatcher

import (
	"sync"

	"sverka/batch"
)

// ledger adds up a shift's results, and holds it to a limit on the number of codes.
type ledger struct {
	mu     sync.Mutex
	limit  int // 0 for none
	out    int // codes reserved or in hand
	result batch.Result
}

// reserve returns how many of n codes a claim may take.
func (l *ledger) reserve(n int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.limit > 0 {
		n = min(n, l.limit-l.out-l.result.Checked()-l.result.Failed)
	}
	l.out += n
	return n
}

// settle takes n reserved codes back, with what became of them.
func (l *ledger) settle(n int, result batch.Result) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.out -= n
	l.result.Add(result)
}

// total returns the results so far, and whether they have reached the limit.
func (l *ledger) total() (result batch.Result, spent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.result, l.limit > 0 && l.result.Checked()+l.result.Failed >= l.limit
}
