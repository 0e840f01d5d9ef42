package dispatcher

import "sync"

// So many batches must succeed for the size to grow by a quarter.
const successesToGrow = 3

// batchSize shrinks when a batch is too large for the registry, and grows back as batches succeed.
type batchSize struct {
	mu                  sync.Mutex
	now, max, successes int
}

func newBatchSize(size int) *batchSize { return &batchSize{now: size, max: size} }

func (s *batchSize) current() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

// succeeded notes that a batch of n codes was answered. One that was not full proves nothing.
func (s *batchSize) succeeded(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n < s.now {
		return
	}
	if s.successes++; s.successes == successesToGrow {
		s.now, s.successes = min(s.max, s.now+s.now/4+1), 0
	}
}

// shrink halves the size that failed, and returns the new size. Workers that fail together halve it once.
func (s *batchSize) shrink(failed int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now, s.successes = max(1, min(s.now, failed/2)), 0
	return s.now
}
