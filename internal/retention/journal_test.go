package retention_test

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/internal/known"
	"sverka/internal/retention"
	"sverka/internal/roster"
	"sverka/internal/stock"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

// Such a move has a time before the purge's, but the purge cannot see it yet, nor what it refers to.
func TestAPurgeWaitsForAMoveThatIsUnderWay(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	move := func(place, actor string) error {
		change := stock.Change{Accounts: roster.Roster{Pool: pool}, Within: roster.Everyone, List: new(stock.List), Actor: actor}
		if err := change.List.Put(apitest.Codes(0, 1)[0], known.PlaceID{Place: place}); err != nil {
			return err
		}
		_, err := change.Apply(t.Context())
		return err
	}
	awaitWaiting := func(n int) {
		pgtest.Await(t, "transactions wait", func() bool {
			return n == pgtest.Value[int](t, pool, `SELECT count(*) FROM pg_locks
				WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
		})
	}
	pgtest.Must(t, move("Depot", "first"))
	pgtest.Exec(t, pool, `
		CREATE FUNCTION public.wait() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
		CREATE TRIGGER wait BEFORE INSERT ON sverka.stock_changes FOR EACH ROW EXECUTE FUNCTION public.wait()`)
	holder, err := pool.Begin(t.Context())
	pgtest.Must(t, err)
	defer holder.Rollback(t.Context()) //nolint:errcheck // It matters only if the test has failed.
	_, err = holder.Exec(t.Context(), "SELECT pg_advisory_xact_lock(1)")
	pgtest.Must(t, err)

	var both errgroup.Group
	both.Go(func() error { return move("Shop", "second") })
	awaitWaiting(1)
	both.Go(func() error {
		_, err := retention.Purge(t.Context(), pool, retention.PurgeOptions{Before: time.Now().Add(time.Hour)})
		return err
	})
	awaitWaiting(2)
	pgtest.Must(t, holder.Rollback(t.Context()))
	pgtest.Must(t, both.Wait())

	stays := pgtest.Column[string](t, pool, `
		SELECT concat_ws(' by ', place, actor) FROM sverka.stock_history LEFT JOIN sverka.stock_changes ON at = since`)
	pgtest.Equal(t, "the stays", strings.Join(stays, ", "), "Shop by second")
}
