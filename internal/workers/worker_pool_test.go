package workers

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"sverka/internal/testkit/pgtest"
)

// hungry keeps asking for workers, as an account with a backlog does. Each worker that it gets is passed to use.
func hungry(ctx context.Context, s *workerShare, use func()) {
	go func() {
		for s.acquire(ctx) {
			use()
		}
	}()
	synctest.Wait()
}

func held(s *workerShare) (n int) {
	synctest.Wait()
	s.pool.update(func() { n = s.held })
	return n
}

func TestAFreeWorkerGoesToTheAccountThatHasFewest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := &workerPool{size: 10}
		large, small := pool.newShare(), pool.newShare()
		hungry(t.Context(), large, func() {})
		pgtest.Equal(t, "workers of an account that is alone", held(large), 10)
		hungry(t.Context(), small, func() {})
		for range 8 {
			large.release()
			synctest.Wait()
		}
		pgtest.Equal(t, "workers of each", [2]int{held(large), held(small)}, [2]int{5, 5})
	})
}

func TestAnAccountThatWaitsForItsRateLimiterHoldsNoWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := &workerPool{size: 10}
		slow, other := pool.newShare(), pool.newShare()
		hungry(t.Context(), slow, func() {
			slow.beginLookup()
			slow.beginWait()
		})
		hungry(t.Context(), other, func() {})
		pgtest.Equal(t, "batches of each", [2]int{held(slow), held(other)}, [2]int{maxWaitingBatches, 10})
	})
}

func TestAnAccountWhoseRequestsHangLosesItsWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := &workerPool{size: 10}
		hanging, other := pool.newShare(), pool.newShare()
		other.replied(time.Second)
		hungry(t.Context(), hanging, hanging.beginLookup)
		hungry(t.Context(), other, func() {})
		time.Sleep(2 * time.Second) // The clock of synctest passes at once.
		pgtest.Equal(t, "the other's workers while the replies are only slow", held(other), 0)
		time.Sleep(2 * time.Second)
		pgtest.Equal(t, "workers of each", [2]int{held(hanging), held(other)}, [2]int{10, 10})
	})
}
