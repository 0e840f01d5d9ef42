package sql

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// ErrNoSchema means that sverka has never been set up in the database.
var ErrNoSchema = errors.New("the database has no sverka schema: check database.url, or run `sverka migrate`")

var (
	findSchema     = Query("find_schema")
	lockMigrations = Query("lock_migrations")
	trackSchema    = Query("track_schema")
	schemaVersion  = Query("schema_version")
	noteMigration  = Query("note_migration")
)

// Migration tells between which versions of the schema Migrate moved.
type Migration struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Migrate brings the schema up to date, and refuses one that is newer than this
// program. Any number of processes may call it at once.
//
// It is one transaction under a transaction-level lock. The migration libraries
// lock a session, which a pooler in transaction mode hands to someone else.
func Migrate(ctx context.Context, pool *pgxpool.Pool) (Migration, error) {
	migrations := read("migrations")
	done := Migration{From: len(migrations), To: len(migrations)}
	if Check(ctx, pool) == nil {
		return done, nil
	}
	err := pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) (err error) {
		if _, err = tx.Exec(ctx, lockMigrations); err != nil {
			return err
		}
		if done.From, err = version(ctx, tx); err != nil {
			return err
		}
		if done.From > done.To {
			return tooNew(done.From, done.To)
		}
		if done.From == 0 {
			if _, err = tx.Exec(ctx, trackSchema); err != nil {
				return err
			}
		}
		for n := done.From + 1; n <= done.To; n++ {
			if _, err = tx.Exec(ctx, migrations[n-1]); err != nil {
				return fmt.Errorf("step %d: %w", n, err)
			}
			if _, err = tx.Exec(ctx, noteMigration, n); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Migration{}, fmt.Errorf("migrate: %w", err)
	}
	return done, nil
}

// Check returns an error unless the schema is the one that this program expects.
func Check(ctx context.Context, pool *pgxpool.Pool) error {
	found, err := version(ctx, pool)
	switch known := len(read("migrations")); {
	case err != nil:
		return fmt.Errorf("read the schema's version: %w", err)
	case found == 0:
		return ErrNoSchema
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
