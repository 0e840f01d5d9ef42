package sql

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/wait"
)

var errNoSchema = errors.New("the database has no sverka schema: check database.url, or run `sverka migrate`")

var errNoCitus = errors.New("the database has no Citus: " +
	"have a superuser run CREATE EXTENSION citus in it on every node, and add the nodes")

var (
	findCitus             = Query("find_citus")
	isDistributed         = Query("is_distributed")
	distribute            = Query("distribute")
	findSchema            = Query("find_schema")
	lockMigrations        = Query("lock_migrations")
	createMigrationsTable = Query("create_migrations_table")
	schemaVersion         = Query("schema_version")
	recordMigration       = Query("record_migration")
	lockSchema            = Query("lock_schema")
	findLiveNodes         = Query("find_live_nodes")
)

const (
	// From this version on, the schema lists the running nodes.
	versionWithNodes = 2
	// From this version on, a running node stops when the schema changes.
	versionWithGuard = 8
	// A migration that cannot get its locks is tried again, after a pause that lets other queries through.
	lockAttempts = 20
	lockPause    = time.Second
	// An upgrade commits before a migration that starts with this line. Readers then do not wait for that slow migration.
	ownTransaction = "-- In a transaction of its own."
)

// Migration tells between which versions of the schema Migrate moved.
type Migration struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Distributed is set if the tables were spread over a Citus cluster, or new ones added to it.
	Distributed bool `json:"distributed,omitempty"`
}

// Migrate brings the schema up to date, and refuses one that is newer than this
// program. Any number of processes may call it at once. It refuses to run beside a
// node of the first release, which would not notice the change.
//
// It works under a transaction-level lock. The migration libraries lock a session,
// which a pooler in transaction mode hands to someone else.
func Migrate(ctx context.Context, pool *pgxpool.Pool) (Migration, error) {
	if Check(ctx, pool) == nil {
		known := len(read("migrations"))
		return Migration{From: known, To: known}, nil
	}
	return migrate(ctx, pool, read("migrations"), false)
}

// Distribute is Migrate, and also spreads the bucketed tables over a Citus cluster, with any
// data that they hold. Later migrations keep them so.
func Distribute(ctx context.Context, pool *pgxpool.Pool) (Migration, error) {
	return migrate(ctx, pool, read("migrations"), true)
}

func migrate(ctx context.Context, pool *pgxpool.Pool, migrations []string, distributeTables bool) (Migration, error) {
	done, err := migrateWithRetries(ctx, pool, migrations, distributeTables)
	if err != nil || done.To == len(migrations) {
		return done, err
	}
	rest, err := migrate(ctx, pool, migrations, distributeTables)
	rest.From = done.From
	return rest, err
}

func migrateWithRetries(ctx context.Context, pool *pgxpool.Pool, migrations []string, distributeTables bool) (Migration, error) {
	for attempt := 1; ; attempt++ {
		done, err := migrateInOneTransaction(ctx, pool, migrations, distributeTables)
		if !postgres.IsLockFailure(err) {
			return done, err
		}
		if attempt == lockAttempts || !wait.For(ctx, lockPause) {
			return done, fmt.Errorf("%w: a long transaction uses sverka's tables or views; end it, and try again", err)
		}
	}
}

func migrateInOneTransaction(
	ctx context.Context, pool *pgxpool.Pool, migrations []string, distributeTables bool,
) (done Migration, err error) {
	err = pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) (err error) {
		if _, err = tx.Exec(ctx, lockMigrations); err != nil {
			return err
		}
		done.From, err = version(ctx, tx)
		if err != nil {
			return err
		}
		if done.From > len(migrations) {
			return tooNew(done.From, len(migrations))
		}
		done.To = nextCommit(migrations, done.From)
		if err := apply(ctx, tx, migrations[:done.To], done.From); err != nil {
			return err
		}
		if done.To < len(migrations) {
			return nil // Some of the tables to distribute may not exist yet.
		}
		done.Distributed, err = keepDistributed(ctx, tx, distributeTables)
		return err
	})
	if err != nil {
		return Migration{}, fmt.Errorf("migrate: %w", err)
	}
	return done, nil
}

// nextCommit returns the version at which a transaction that starts from the given one ends. A new database takes only one.
func nextCommit(migrations []string, from int) int {
	if from == 0 {
		return len(migrations)
	}
	for to := from + 1; to < len(migrations); to++ {
		if strings.HasPrefix(migrations[to], ownTransaction) {
			return to
		}
	}
	return len(migrations)
}

var statementEnd = regexp.MustCompile(`(?m);( +--.*)?$`)

// statements splits a migration, since Citus hands its workers the whole text that it was sent. No statement ends between $$ and $$.
func statements(migration string) (list []string) {
	start := 0
	for _, end := range statementEnd.FindAllStringIndex(migration, -1) {
		text := migration[start:end[0]]
		if strings.Count(text, "$$")%2 == 0 {
			list = append(list, text)
			start = end[1]
		}
	}
	return append(list, migration[start:])
}

func apply(ctx context.Context, tx pgx.Tx, migrations []string, from int) error {
	if from == len(migrations) {
		return nil
	}
	if err := prepare(ctx, tx, from); err != nil {
		return err
	}
	for n := from + 1; n <= len(migrations); n++ {
		for _, statement := range statements(migrations[n-1]) {
			if _, err := tx.Exec(ctx, statement); err != nil {
				return fmt.Errorf("step %d: %w", n, err)
			}
		}
		if _, err := tx.Exec(ctx, recordMigration, n); err != nil {
			return err
		}
	}
	return nil
}

// prepare makes sure that no running sverka can work on the schema while it changes, or misread it afterwards.
func prepare(ctx context.Context, tx pgx.Tx, from int) error {
	if from == 0 {
		_, err := tx.Exec(ctx, createMigrationsTable)
		return err
	}
	if _, err := tx.Exec(ctx, lockSchema); err != nil {
		return err
	}
	if from < versionWithNodes || from >= versionWithGuard {
		return nil
	}
	var nodes string
	if err := tx.QueryRow(ctx, findLiveNodes).Scan(&nodes); err != nil || nodes == "" {
		return err
	}
	return fmt.Errorf("an older sverka is still running, as %s: stop it first. "+
		"If it was killed, wait until its dispatcher.lease has run out", nodes)
}

// keepDistributed spreads the bucketed tables over a Citus cluster, if that is wanted or was done before.
func keepDistributed(ctx context.Context, tx pgx.Tx, wanted bool) (distributed bool, err error) {
	var hasCitus, doneBefore bool
	if err := tx.QueryRow(ctx, findCitus).Scan(&hasCitus); err != nil {
		return false, err
	}
	if !hasCitus {
		if wanted {
			return false, errNoCitus
		}
		return false, nil
	}
	if err := tx.QueryRow(ctx, isDistributed).Scan(&doneBefore); err != nil {
		return false, err
	}
	if !doneBefore && !wanted {
		return false, nil
	}
	_, err = tx.Exec(ctx, distribute)
	return true, err
}

// Check returns an error unless the schema is the one that this program expects.
func Check(ctx context.Context, pool *pgxpool.Pool) error {
	found, err := version(ctx, pool)
	known := len(read("migrations"))
	switch {
	case err != nil:
		return fmt.Errorf("read the schema's version: %w", err)
	case found == 0:
		return errNoSchema
	case found < known:
		return fmt.Errorf("the schema is at version %d and this sverka needs %d: run `sverka migrate`", found, known)
	case found > known:
		return tooNew(found, known)
	}
	return nil
}

func tooNew(found, known int) error {
	return fmt.Errorf("the schema (version %d) is newer than this sverka (version %d): upgrade sverka", found, known)
}

type querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

func version(ctx context.Context, db querier) (n int, err error) {
	var exists bool
	if err = db.QueryRow(ctx, findSchema).Scan(&exists); err != nil || !exists {
		return 0, err
	}
	err = db.QueryRow(ctx, schemaVersion).Scan(&n)
	return n, err
}
