package workers

import (
	"log/slog"
	"sync"
)

// successesToGrow is how many batches must succeed for the size to grow by a quarter.
const successesToGrow = 3

// batchSize shrinks when a batch is too large for the registry, and grows back as batches succeed.
type batchSize struct {
	log *slog.Logger

	mu                   sync.Mutex
	size, max, successes int
}

func newBatchSize(size int, log *slog.Logger) *batchSize {
	return &batchSize{size: size, max: size, log: log}
}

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
	s.successes++
	if s.successes == successesToGrow {
		s.size = min(s.max, s.size+s.size/4+1)
		s.successes = 0
	}
}

// shrink halves the size that failed. Workers that fail together halve it once.
func (s *batchSize) shrink(failed int, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size = max(1, min(s.size, failed/2))
	s.successes = 0
	s.log.Warn("sending smaller batches", "size", s.size, "cause", cause)
}
