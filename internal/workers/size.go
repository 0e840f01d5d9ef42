package workers

import "sync"

// successesToGrow is how many batches must succeed for the size to grow by a quarter.
const successesToGrow = 3

// batchSize shrinks when a batch is too large for the registry, and grows back as batches succeed.
type batchSize struct {
	mu                   sync.Mutex
	size, max, successes int
}

func newBatchSize(size int) *batchSize { return &batchSize{size: size, max: size} }

func (s *batchSize) current() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size
}

// succeeded notes that a batch of n codes was answered. Only full batches count.
func (s *batchSize) succeeded(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n < s.size {
		return
	}
	if s.successes++; s.successes == successesToGrow {
		s.size, s.successes = min(s.max, s.size+s.size/4+1), 0
	}
}

// shrink halves the size that failed, and returns the new size. Workers that fail together halve it once.
func (s *batchSize) shrink(failed int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size, s.successes = max(1, min(s.size, failed/2)), 0
	return s.size
}
