package check

import (
	"sync"
	"testing"
	"time"

	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// A node that was frozen runs its check at the same time as the node that took the check over.
func TestConcurrentRunnersCountEachVerdictOnce(t *testing.T) {
	t.Parallel()
	pool, codes := pgtest.New(t), apitest.Codes(0, 2500)
	pgtest.Must(t, histest.Check(t.Context(), pool, codes, histest.All(histest.Info{Status: "INTRODUCED"})))
	checker := New(pool, new(postgres.Hub), Options{Timeout: time.Minute})
	check, err := checker.Submit(t.Context(), Request{MaxAge: time.Hour}, files.List(codes, files.Options{}))
	pgtest.Must(t, err)

	var runners sync.WaitGroup
	for range 4 {
		runners.Go(func() { checker.runToEnd(t.Context(), check.ID) })
	}
	runners.Wait()
	check, err = checker.Read(t.Context(), check.ID)
	pgtest.Must(t, err)
	pgtest.Equal(t, "state", check.State, "done")
	pgtest.Equal(t, "counts", check.Counts, Counts{OK: len(codes)})
}
