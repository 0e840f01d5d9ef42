package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// A field that was not tracked is stored as first seen, such as a keg's count, however much was sold later.
func TestACheckDoesNotTrustAnAnswerFromBeforeTheUpgrade(t *testing.T) {
	url, registry := pgtest.EmptyURL(t), apitest.New(t, simulator.Options{})
	registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q, "status": "INTRODUCED"}}`, code)
	})
	env := clitest.Installed(url, registry.URL)
	lookupsAfterCheck := func() int {
		env.Start(t, simulator.Code(1), "check", "--max-age", "24h", "-").Exits(t, 0)
		return len(registry.Lookups())
	}
	pgtest.Equal(t, "look-ups for a new code", lookupsAfterCheck(), 1)
	pgtest.Exec(t, pgtest.Connect(t, url), "UPDATE sverka.versions SET tracked_fields = tracked_fields - 1")
	pgtest.Equal(t, "look-ups after the upgrade", lookupsAfterCheck(), 2)
	pgtest.Equal(t, "look-ups with a fresh answer", lookupsAfterCheck(), 2)
}

func releasedDatabase(t *testing.T) (*pgxpool.Pool, clitest.Env) {
	t.Helper()
	t.Parallel()
	url := pgtest.EmptyURL(t)
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, read(t, "testdata/schema-4.sql"))
	return pool, clitest.Env{"DATABASE_URL": url}
}

// distributeOnCitus spreads a restored dump's tables over the cluster, as its release would have.
func distributeOnCitus(t *testing.T, pool *pgxpool.Pool) {
	t.Helper()
	if pgtest.Citus == "" {
		return
	}
	pgtest.CopyingRoles.Lock()
	defer pgtest.CopyingRoles.Unlock()
	pgtest.Exec(t, pool, "SELECT create_reference_table(t) FROM to_regclass('sverka.base_answers') t WHERE t IS NOT NULL")
	for table := range strings.FieldsSeq(`buckets counters codes versions states batches events index_entries check_pages
		scans listed contents reviews review_times open_discrepancies`) {
		pgtest.Exec(t, pool, "SELECT create_distributed_table(t, 'bucket') FROM to_regclass($1) t WHERE t IS NOT NULL", "sverka."+table)
	}
}

func TestTheUpgradeConvertsWhatTheFirstReleaseLeft(t *testing.T) {
	pool, env := releasedDatabase(t)
	pgtest.Exec(t, pool, `
		UPDATE sverka.checks SET idempotency_key = id, digest = 'old';
		WITH claimed AS (
			UPDATE sverka.current_versions SET record_status = 'PROCESSING', batch_id = 7, priority = 0, scheduled_at = now()
			WHERE cis = (SELECT min(cis) FROM sverka.current_versions WHERE record_status = 'PROCESSED' AND NOT forgotten)
			RETURNING bucket, code_id
		), counted AS (
			UPDATE sverka.buckets SET waiting = waiting + 1, processed = processed - 1 WHERE bucket = (SELECT bucket FROM claimed)
		)
		INSERT INTO sverka.batches (id, expires_at, bucket, recheck, code_ids)
		SELECT 7, now(), bucket, false, ARRAY[code_id] FROM claimed`)
	distributeOnCitus(t, pool)
	const view = "SELECT string_agg(concat_ws(' ', cis, record_status, updated_at, info), '' ORDER BY cis) FROM sverka.current_codes"
	const imported = "SELECT count(*) FROM sverka.current_versions WHERE state_hash = 2"
	viewBefore := pgtest.Value[string](t, pool, view)
	importedBefore := pgtest.Value[int](t, pool, imported)

	env.Start(t, "", "migrate").Exits(t, 0)
	pgtest.Equal(t, "the view, in which the claimed code waits again", pgtest.Value[string](t, pool, view), strings.Replace(viewBefore, " PROCESSING ", " NEW ", 1))
	pgtest.Equal(t, "imported states", pgtest.Value[int](t, pool, imported), importedBefore)
	for rows, want := range map[string]int{
		"current_versions WHERE tracked_fields IS DISTINCT FROM 9":                      0,
		"current_versions WHERE record_status = 'PROCESSING'":                           0,
		"current_versions WHERE forgotten AND forgotten_at > now() - interval '1 hour'": 1,
		"current_versions WHERE forgotten IS DISTINCT FROM (forgotten_at IS NOT NULL)":  0,
		"checks WHERE idempotency_key IS NOT NULL":                                      0,
	} {
		pgtest.Equal(t, rows, pgtest.Value[int](t, pool, "SELECT count(*) FROM sverka."+rows), want)
	}
	pgtest.Audit(t, pool)
}

// A database of schema 12 may have codes that were last checked by the first release.
func TestTheUpgradeKeepsWhichHashesArePartial(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, read(t, "testdata/schema-12.sql"))
	pgtest.Exec(t, pool, "UPDATE sverka.current_versions SET full_hash_num = nullif(lifecycle_num - 1, 0) WHERE bucket < 100")
	distributeOnCitus(t, pool)

	clitest.Env{"DATABASE_URL": url}.Start(t, "", "migrate").Exits(t, 0)
	pgtest.Equal(t, "tracked fields", pgtest.Value[string](t, pool, `
		SELECT string_agg(DISTINCT concat(bucket < 100, tracked_fields), ' ') FROM sverka.current_versions WHERE state_hash IS NOT NULL`), "f13 t9")
}

func TestTheUpgradeWaitsForTheFirstReleasesNodes(t *testing.T) {
	pool, env := releasedDatabase(t)
	pgtest.Exec(t, pool, `INSERT INTO sverka.nodes (id, name, serving, workers, requests_per_second, expires_at)
		VALUES (1, 'warehouse:41', true, 10, 10, now() + interval '1 hour')`)
	refused := env.Start(t, "", "migrate")
	refused.Exits(t, 1)
	refused.Says(t, "warehouse:41")
	pgtest.Equal(t, "the version", pgtest.Value[int](t, pool, "SELECT max(version) FROM sverka.migrations"), 4)

	pgtest.Exec(t, pool, "UPDATE sverka.nodes SET expires_at = now()")
	env.Start(t, "", "migrate").Exits(t, 0)
}

func TestTheUpgradeRewritesNoTableAndKeepsUsersViews(t *testing.T) {
	pool, env := releasedDatabase(t)
	reader := "reader_" + strings.ToLower(rand.Text())
	pgtest.AddRole(t, pool, reader)
	pgtest.Exec(t, pool, `
		CREATE VIEW public.ours AS SELECT h.*, c.status AS status_now FROM sverka.code_history h JOIN sverka.current_codes c USING (cis);
		GRANT USAGE ON SCHEMA sverka TO `+reader+`;
		GRANT SELECT ON public.ours, sverka.code_history, sverka.states TO `+reader)
	const (
		rows  = "SELECT md5(string_agg(ours::text, '' ORDER BY cis, lifecycle_num)) FROM public.ours"
		files = "SELECT string_agg(relfilenode::text, ' ' ORDER BY relname) FROM pg_class WHERE relname IN ('states', 'current_versions', 'past_versions', 'codes')"
	)
	rowsBefore, filesBefore := pgtest.Value[string](t, pool, rows), pgtest.Value[string](t, pool, files)

	// An analyst's open transaction delays the upgrade. The upgrade gives up its place in the queue for the lock meanwhile.
	analyst, err := pool.Begin(t.Context())
	pgtest.Must(t, err)
	_, err = analyst.Exec(t.Context(), rows)
	pgtest.Must(t, err)
	migration := env.Start(t, "", "migrate")
	pgtest.Await(t, "the upgrade waits", func() bool {
		return pgtest.Value[bool](t, pool, "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
	})
	pgtest.Equal(t, "another query meanwhile", pgtest.Value[string](t, pool, rows), rowsBefore)
	pgtest.Must(t, analyst.Rollback(t.Context()))
	migration.Exits(t, 0)

	pgtest.Equal(t, "the tables' files", pgtest.Value[string](t, pool, files), filesBefore)
	pgtest.Equal(t, "the user's view", pgtest.Value[string](t, pool, rows), rowsBefore)
	pgtest.Exec(t, pool, "BEGIN; SET LOCAL ROLE "+reader+`;
		SELECT * FROM public.ours; SELECT * FROM sverka.codes_at(now()); SELECT * FROM sverka.base_answers; COMMIT`)
}

func TestARunningNodeStopsAtANewerSchemaAndWritesNothing(t *testing.T) {
	for _, command := range []string{"serve", "run"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			url, registry := pgtest.URL(t), apitest.New(t, simulator.Options{})
			pool, env := pgtest.Connect(t, url), clitest.Installed(url, registry.URL)
			registry.Intercept(func(http.ResponseWriter, *http.Request, []string) bool {
				_, err := pool.Exec(t.Context(), "INSERT INTO sverka.migrations (version) VALUES (999) ON CONFLICT DO NOTHING")
				return err != nil
			})
			env.Start(t, simulator.Code(1), "add", "-").Exits(t, 0)
			node := env.Start(t, "", command)
			node.Exits(t, 1)
			node.Says(t, "upgrade sverka")
			pgtest.Equal(t, "look-ups", len(registry.Lookups()), 1)
			pgtest.Equal(t, "states", pgtest.Value[int](t, pool, "SELECT count(*) FROM sverka.states"), 0)
		})
	}
}

func TestAReleasedDatabaseGoesOnWithItsStoredToken(t *testing.T) {
	pool, env := releasedDatabase(t)
	pgtest.Exec(t, pool, "UPDATE sverka.token SET value = $1, refresh_at = now() + interval '1 hour', expires_at = now() + interval '2 hours'",
		simulator.StaticToken+"_"+clitest.DefaultINN)
	registry := apitest.New(t, clitest.TwoCompanies())
	env = clitest.Installed(env["DATABASE_URL"], registry.URL).WithDairy()
	env.Start(t, simulator.FindItem(0, 0), "check", "--max-age", "0", "-").Exits(t, 0)
	pgtest.Equal(t, "the default account asks", registry.Participant(clitest.DefaultINN).Stats().Codes > 0, true)
	pgtest.Equal(t, "sign-ins", registry.Stats().SignIns, 0)
	pgtest.Equal(t, "versions of other accounts", pgtest.Value[int](t, pool, "SELECT count(*) FROM sverka.code_history WHERE account IS DISTINCT FROM 'default'"), 0)
}

func TestTheUpgradeFailsNoQueryOfAUser(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, read(t, "testdata/schema-12.sql"))
	var (
		readers errgroup.Group
		isDone  atomic.Bool
	)
	for _, view := range []string{"current_codes", "stock"} {
		readers.Go(func() (err error) {
			for err == nil && !isDone.Load() {
				_, err = pool.Exec(t.Context(), "SELECT cis FROM sverka."+view+" LIMIT 1", pgx.QueryExecModeSimpleProtocol)
			}
			return err
		})
	}
	clitest.Env{"DATABASE_URL": url}.Start(t, "", "migrate").Exits(t, 0)
	isDone.Store(true)
	pgtest.Must(t, readers.Wait())
}

// Those rows may be millions. A trigger holds the upgrade at the first of them.
func TestUsersCanReadWhileTheUpgradeRewritesRows(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"listed", "open_discrepancies"} {
		t.Run(table, func(t *testing.T) {
			t.Parallel()
			url := pgtest.EmptyURL(t)
			pool := pgtest.Connect(t, url)
			pgtest.Exec(t, pool, read(t, "testdata/schema-12.sql"))
			pgtest.Exec(t, pool, `
				CREATE FUNCTION public.wait() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
				CREATE TRIGGER wait BEFORE UPDATE ON sverka.`+table+` FOR EACH ROW EXECUTE FUNCTION public.wait()`)
			holder, err := pool.Begin(t.Context())
			pgtest.Must(t, err)
			defer holder.Rollback(t.Context()) //nolint:errcheck // It matters only if the test has failed.
			_, err = holder.Exec(t.Context(), "SELECT pg_advisory_xact_lock(1)")
			pgtest.Must(t, err)

			migration := clitest.Env{"DATABASE_URL": url}.Start(t, "", "migrate")
			var closedToReaders []string
			pgtest.Await(t, "the first row", func() bool {
				closedToReaders = pgtest.Column[string](t, pool, `
					WITH locks AS MATERIALIZED (SELECT l.* FROM pg_locks l JOIN pg_database d ON d.oid = l.database AND datname = current_database())
					SELECT relname FROM locks JOIN pg_class c ON c.oid = relation
					WHERE mode = 'AccessExclusiveLock' AND pid IN (SELECT pid FROM locks WHERE locktype = 'advisory' AND NOT granted)`)
				return len(closedToReaders) > 0
			})
			pgtest.Equal(t, "closed to readers", strings.Join(closedToReaders, " "), "migrations")
			pgtest.Must(t, holder.Rollback(t.Context()))
			migration.Exits(t, 0)
		})
	}
}
