package queue_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/internal/queue"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func add(t *testing.T, pool *pgxpool.Pool, codes []string, opts queue.AddOptions) queue.AddResult {
	t.Helper()
	added, err := queue.Add(t.Context(), pool, codes, opts)
	pgtest.Must(t, err)
	return added
}

func TestRepeatingChangesNothing(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	const digest = `SELECT md5(string_agg(v::text, '' ORDER BY cis)) FROM sverka.versions v`
	codes := append(apitest.Codes(0, 5000), apitest.Codes(0, 10)...)

	pgtest.Equal(t, "first", add(t, pool, codes, queue.AddOptions{}), queue.AddResult{Added: 5000, Known: 10})
	before := pgtest.Value[string](t, pool, digest)
	pgtest.Equal(t, "second", add(t, pool, codes, queue.AddOptions{}), queue.AddResult{Known: 5010})
	pgtest.Equal(t, "table", pgtest.Value[string](t, pool, digest), before)
	pgtest.Audit(t, pool)
}

func TestOverlappingListsAtOnce(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	var group errgroup.Group
	added := make([]queue.AddResult, 4)
	for i := range added {
		group.Go(func() (err error) {
			added[i], err = queue.Add(t.Context(), pool, apitest.Codes(i*1000, i*1000+3000), queue.AddOptions{})
			return err
		})
	}
	pgtest.Must(t, group.Wait())
	pgtest.Equal(t, "added", added[0].Added+added[1].Added+added[2].Added+added[3].Added, 6000)
	pgtest.Audit(t, pool)
}

func TestAWaitingCodeGetsTheHigherPriorityAndEarlierTime(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	code, tomorrow := apitest.Codes(0, 1), time.Now().Add(24*time.Hour)
	const schedule = "SELECT format('%s %s', priority, scheduled_at > now()) FROM sverka.versions"

	add(t, pool, code, queue.AddOptions{Priority: 9, At: tomorrow})
	pgtest.Equal(t, "as added", pgtest.Value[string](t, pool, schedule), "9 t")
	add(t, pool, code, queue.AddOptions{Priority: 3})
	pgtest.Equal(t, "sooner", pgtest.Value[string](t, pool, schedule), "9 f")
	add(t, pool, code, queue.AddOptions{Priority: 200, At: tomorrow})
	pgtest.Equal(t, "higher", pgtest.Value[string](t, pool, schedule), "200 f")
}

func TestForgetAndRestore(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	add(t, pool, apitest.Codes(0, 100), queue.AddOptions{})
	for _, want := range []int{50, 0} {
		forgotten, err := queue.Forget(t.Context(), pool, apitest.Codes(50, 150))
		pgtest.Must(t, err)
		pgtest.Equal(t, "forgotten", forgotten, want)
	}
	pgtest.Audit(t, pool)
	pgtest.Equal(t, "again", add(t, pool, apitest.Codes(40, 60), queue.AddOptions{}), queue.AddResult{Known: 20, Restored: 10})
	pgtest.Audit(t, pool)
}

func TestChunksDoNotWaitForASlowSource(t *testing.T) {
	codes := make(chan string, 1)
	codes <- "only one so far"
	err := queue.Chunks(t.Context(), codes, func(chunk []string) error {
		pgtest.Equal(t, "chunk", len(chunk), 1)
		return context.Canceled
	})
	pgtest.Equal(t, "error", err, context.Canceled)
}
