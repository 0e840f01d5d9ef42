package retention_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/internal/code/cis"
	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
	"sverka/internal/retention"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type world struct {
	*testing.T
	pool *pgxpool.Pool
}

func newWorld(t *testing.T) world {
	t.Helper()
	t.Parallel()
	return world{t, pgtest.New(t)}
}

// check adds the codes, and gives all codes the status. Each code is a product of its own, and lies in a box.
func (w world) check(status string, codes ...string) {
	w.Helper()
	pgtest.Must(w, histest.CheckJSON(w.Context(), w.pool, codes, func(code string) json.RawMessage {
		return histest.Long(fmt.Sprintf(`"status": %q, "gtin": %q, "parent": "box"`, status, code))
	}))
}

func (w world) forget(codes ...string) {
	w.Helper()
	_, err := queue.Forget(w.Context(), w.pool, codes)
	pgtest.Must(w, err)
}

func (w world) now() time.Time { return pgtest.Value[time.Time](w, w.pool, "SELECT now()") }

// purge also makes sure that a dry run counts the same, and changes nothing.
func (w world) purge(before time.Time) retention.Counts {
	w.Helper()
	opts, was := retention.PurgeOptions{Before: before, By: "test"}, w.history()
	counted, err := retention.Count(w.Context(), w.pool, opts)
	pgtest.Must(w, err)
	pgtest.Equal(w, "the history after a dry run", w.history(), was)
	done, err := retention.Purge(w.Context(), w.pool, opts)
	pgtest.Must(w, err)
	pgtest.Equal(w, "the dry run's counts", counted, done)
	pgtest.Audit(w, w.pool)
	return done
}

// history lists the versions whose answers can be read.
func (w world) history() string {
	return strings.Join(pgtest.Column[string](w, w.pool, "SELECT cis || lifecycle_num FROM sverka.code_history WHERE info ->> 'gtin' = cis ORDER BY 1"), " ")
}

func (w world) count(from string) int {
	return pgtest.Value[int](w, w.pool, "SELECT count(*) FROM sverka."+from)
}

func TestAPurgeKeepsTheHistoryFromItsTimeOn(t *testing.T) {
	w := newWorld(t)
	w.check("EMITTED", "a", "b", "c", "d")
	w.check("APPLIED")
	w.forget("b", "d")
	w.check("INTRODUCED")
	before := w.now()
	const atThatTime = "SELECT string_agg(cis || lifecycle_num, ' ' ORDER BY cis) FROM sverka.codes_at($1) WHERE cis IN ('a', 'c')"
	w.forget("c")
	w.check("RETIRED", "d")

	pgtest.Equal(t, "deleted", w.purge(before), retention.Counts{Versions: 6, Codes: 1})
	pgtest.Equal(t, "the history", w.history(), "a3 a4 c3 d2 d3")
	pgtest.Equal(t, "the states at that time", pgtest.Value[string](t, w.pool, atThatTime, before), "a3 c3")
	pgtest.Equal(t, "bases", w.count("base_answers"), 3)
	pgtest.Equal(t, "a second purge", w.purge(before), retention.Counts{})

	pgtest.Equal(t, "deleted before tomorrow", w.purge(before.AddDate(0, 0, 1)), retention.Counts{Versions: 2, Codes: 1})
	w.check("WRITTEN_OFF", "b")
	pgtest.Equal(t, "the history goes on", w.history(), "a4 a5 b1 d3 d4")
	x, err := index.Open(t.Context(), w.pool, "parent")
	pgtest.Must(t, err)
	compared, err := x.Verify(t.Context())
	pgtest.Must(t, err)
	pgtest.Equal(t, "the index", compared, index.Comparison{Codes: 3, Entries: 3})
}

func TestAPurgeKeepsWhatAConsumerHasYetToRead(t *testing.T) {
	w := newWorld(t)
	w.check("EMITTED", "a", "b")
	w.check("APPLIED")
	pgtest.Must(t, feed.Seek(t.Context(), w.pool, "shop", time.Now().Add(time.Hour)))
	w.forget("b")
	w.check("INTRODUCED")
	pgtest.Equal(t, "deleted", w.purge(w.now()), retention.Counts{Versions: 2, Held: 2})

	reader, err := feed.Consumer{Name: "shop", Part: 1, Parts: 1}.Open(t.Context(), w.pool, feed.Options{})
	pgtest.Must(t, err)
	defer reader.Close()
	page, err := reader.Fetch(t.Context(), 10)
	pgtest.Must(t, err)
	pgtest.Equal(t, "events", len(page.Events), 2)
	for _, e := range page.Events {
		pgtest.Equal(t, "the old status of "+e.CIS, e.Old.Status(), "APPLIED")
	}
	pgtest.Must(t, reader.Ack(t.Context(), page.Cursor))
	pgtest.Equal(t, "deleted once it has read", w.purge(w.now()), retention.Counts{Versions: 1, Codes: 1})
	pgtest.Equal(t, "the history", w.history(), "a3")
}

func TestAPurgeOfMoreThanOneTransaction(t *testing.T) {
	w := newWorld(t)
	const versions = 1234
	w.check("EMITTED", "a")
	pgtest.Exec(t, w.pool, "UPDATE sverka.current_versions SET lifecycle_num = $1", versions)
	pgtest.Exec(t, w.pool, `
		INSERT INTO sverka.past_versions (bucket, code_id, lifecycle_num, cis, state_hash, record_status, is_current)
		SELECT bucket, code_id, n, '', n, 'PROCESSED', false FROM sverka.current_versions, generate_series(1, $1::int - 1) n`, versions)
	pgtest.Exec(t, w.pool, `
		INSERT INTO sverka.states (bucket, code_id, lifecycle_num, first_seen_at, status, base_id, diff)
		SELECT bucket, code_id, n, first_seen_at, status, base_id, diff FROM sverka.states, generate_series(2, $1::int) n`, versions)
	pgtest.Equal(t, "deleted", w.purge(w.now()), retention.Counts{Versions: versions - 1})
	pgtest.Equal(t, "the history", w.history(), fmt.Sprint("a", versions))
}

// unusedBase returns a world whose only base no state uses, and a function that makes a state use it.
func unusedBase(t *testing.T) (w world, use func(*postgres.Tx) error) {
	t.Helper()
	w = newWorld(t)
	w.check("EMITTED", "a")
	pgtest.Exec(t, w.pool, "DELETE FROM sverka.states")
	return w, func(tx *postgres.Tx) error {
		var states history.Writer
		key := history.VersionKey{Bucket: bucket.Lock(tx, cis.Bucket("a")).ID, CodeID: 1, Number: 1, CIS: "a"}
		answer, err := histest.AnswerOf(key.CIS, histest.Long(`"status": "EMITTED", "gtin": "a"`))
		pgtest.Must(t, err)
		states.AddState(key, time.Now(), answer.Status, answer.Info)
		return states.Write(t.Context(), tx)
	}
}

func TestAPurgeWaitsForAWorkerThatHasReadAnUnusedBase(t *testing.T) {
	w, use := unusedBase(t)
	var purge errgroup.Group
	pgtest.Must(t, postgres.Transact(t.Context(), w.pool, func(tx *postgres.Tx) error {
		err := use(tx)
		purge.Go(func() error {
			_, err := retention.Purge(t.Context(), w.pool, retention.PurgeOptions{Before: time.Now()})
			return err
		})
		pgtest.Await(t, "the base is marked", func() bool { return w.count("base_answers WHERE purge_id IS NOT NULL") == 1 })
		return err
	}))
	pgtest.Must(t, purge.Wait())
	pgtest.Equal(t, "the history", w.history(), "a1")
}

func TestAWorkerTakesTheMarkOffABase(t *testing.T) {
	w, use := unusedBase(t)
	// The state is hidden from the second search, as if the worker had come just after that.
	pgtest.Must(t, history.DeleteUnusedBases(t.Context(), w.pool, func(ctx context.Context) error {
		defer pgtest.Exec(t, w.pool, "DELETE FROM sverka.states")
		return postgres.Transact(ctx, w.pool, use)
	}))
	pgtest.Equal(t, "bases", w.count("base_answers"), 1)
}

func TestOnlyOldStatesOfTheNamedStatusAreForgotten(t *testing.T) {
	w := newWorld(t)
	statuses := map[string]string{"old": "RETIRED", "in stock": "INTRODUCED", "imported": "RETIRED", "lately": "INTRODUCED"}
	check := func(codes ...string) {
		pgtest.Must(t, histest.Check(t.Context(), w.pool, codes, func(code string) histest.Info { return histest.Info{Status: statuses[code]} }))
	}
	check("old", "in stock", "imported", "lately")
	pgtest.PassDays(t, w.pool, 10)
	statuses["lately"] = "RETIRED"
	check()
	pgtest.PassDays(t, w.pool, 85)
	pgtest.Exec(t, w.pool, "UPDATE sverka.current_versions SET state_hash = $1 WHERE cis = 'imported'", history.Unconfirmed)

	f := retention.Forgetter{Pool: w.pool, After: map[string]time.Duration{"RETIRED": 90 * 24 * time.Hour}, Log: slog.New(slog.DiscardHandler)}
	pgtest.Must(t, f.ForgetOld(t.Context()))
	pgtest.Equal(t, "forgotten", pgtest.Value[string](t, w.pool, "SELECT string_agg(cis, ' ') FROM sverka.current_codes WHERE forgotten"), "old")
	pgtest.Equal(t, "events", w.count("events WHERE kind = 'forgotten'"), 1)
	pgtest.Audit(t, w.pool)
}
