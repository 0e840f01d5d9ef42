package sql_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"sverka/internal/postgres"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
	"sverka/sql"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestManyMigrateAtOnceAndOneDoesIt(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	first := pgtest.Connect(t, url)
	if err := sql.Check(t.Context(), first); err == nil || !strings.Contains(err.Error(), "has no sverka schema") {
		t.Fatalf("an empty database passed with %v", err)
	}

	var (
		group    errgroup.Group
		migrated atomic.Int32
	)
	for range 8 {
		pool := pgtest.Connect(t, url)
		group.Go(func() error {
			done, err := sql.Migrate(t.Context(), pool)
			if done.From < done.To {
				migrated.Add(1)
			}
			return err
		})
	}
	pgtest.Must(t, group.Wait())
	pgtest.Equal(t, "processes that migrated", migrated.Load(), 1)
	pgtest.Must(t, sql.Check(t.Context(), first))
	pgtest.Equal(t, "token rows", pgtest.Value[int](t, first, "SELECT count(*) FROM sverka.token"), 1)
}

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	pgtest.Exec(t, pool, "INSERT INTO sverka.migrations (version) VALUES (999)")
	_, migrateErr := sql.Migrate(t.Context(), pool)
	for _, err := range []error{migrateErr, sql.Check(t.Context(), pool)} {
		if err == nil || !strings.Contains(err.Error(), "upgrade sverka") {
			t.Errorf("got %v", err)
		}
	}
}

func TestOneCurrentVersionPerCode(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	const insert = "INSERT INTO sverka.versions (bucket, code_id, cis, lifecycle_num, record_status) VALUES (1, 1, 'a', $1, $2)"
	pgtest.Exec(t, pool, insert, 1, "ERROR")
	if _, err := pool.Exec(t.Context(), insert, 2, "NEW"); err == nil || !strings.Contains(err.Error(), "versions_current") {
		t.Fatalf("a second current version went in with %v", err)
	}
}

func TestALaterMigrationWorksOnData(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	pgtest.Must(t, histest.Check(t.Context(), pool, apitest.Codes(0, 50), histest.All(histest.Info{Status: "INTRODUCED"})))
	done, err := sql.MigrateWith(t.Context(), pool, `
		ALTER TABLE sverka.checks ADD COLUMN note text;
		ALTER TABLE sverka.versions ADD COLUMN note text;
		CREATE INDEX ON sverka.states (bucket, status);
		UPDATE sverka.versions SET note = 'migrated'`)
	pgtest.Must(t, err)
	pgtest.Equal(t, "steps", done.To-done.From, 1)
	pgtest.Equal(t, "distributed", done.Distributed, pgtest.Citus != "")
	pgtest.Equal(t, "rows migrated", pgtest.Value[int](t, pool, "SELECT count(note) FROM sverka.versions"), 50)
}

func TestTransactionsKnowTheLatestSchema(t *testing.T) {
	t.Parallel()
	pgtest.Equal(t, "postgres.SchemaVersion", postgres.SchemaVersion, pgtest.Value[int](t, pgtest.New(t), "SELECT max(version) FROM sverka.migrations"))
}
