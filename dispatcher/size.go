package dispatcher

import "sync"

const (
	// So many batches must pass for the size to grow by a quarter.
	passesToGrow = 3
	// A registry that cannot answer for this many codes is down, not slow.
	smallestOnTimeout = 10
)

// batchSize shrinks when the registry cannot cope with a batch, and grows back as batches pass.
type batchSize struct {
	mu                sync.Mutex
	now, most, passes int
}

func (z *batchSize) current() int {
	z.mu.Lock()
	defer z.mu.Unlock()
	return z.now
}

// passed notes that a batch of n codes was answered. A small one proves nothing.
func (z *batchSize) passed(n int) {
	z.mu.Lock()
	defer z.mu.Unlock()
	if n < z.now {
		return
	}
	if z.passes++; z.passes == passesToGrow {
		z.now, z.passes = min(z.most, z.now+z.now/4+1), 0
	}
}

// shrink halves the size that failed, so workers that fail together halve it once.
func (z *batchSize) shrink(n int) int {
	z.mu.Lock()
	defer z.mu.Unlock()
	z.now, z.passes = max(1, min(z.now, n/2)), 0
	return z.now
}
