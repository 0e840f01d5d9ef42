// Package index keeps the global indexes, which find codes by a field's value.
//
// A code's bucket comes from the code's hash, but an entry's bucket from the hash of its value. So a
// search reads the entries of one bucket.
//
// Entries are written from the feed, so workers do not wait for them.
// Each entry carries the number of the event that wrote it, and an older event never undoes a
// newer one. So events may be repeated or late, and a build may run beside them.
package index

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/field"
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readIndexes = sql.Query("read_indexes")
	addIndex    = sql.Query("add_index")
	beginBuild  = sql.Query("begin_build")
	dropIndex   = sql.Query("drop_index")
)

// Fields names the fields that can be indexed. An index has its field's name.
var Fields = field.Names(field.Indexable)

// MissingError means that there is no index of that name.
type MissingError struct{ Name string }

func (e MissingError) Error() string {
	if slices.Contains(Fields, e.Name) {
		return fmt.Sprintf("there is no index on %s: make one with `sverka index add %[1]s`", e.Name)
	}
	return fmt.Sprintf("%.50q cannot be indexed: choose one of %q", e.Name, Fields)
}

// Index is one index as it was when it was read.
type Index struct {
	ID      int32
	Name    string
	Offsets feed.Offsets
	// Built is the number of codes that its build has covered, or nil once that is done.
	Built *int64
	// Backlog is the number of codes that changed with no event and are not indexed yet.
	// A long backlog is counted only in part.
	Backlog int64

	pool *pgxpool.Pool
}

// value returns the value that a state has in the indexed field.
func (x Index) value(s *field.State) string { return s.Format(field.ByName(x.Name)) }

// All returns every index.
func All(ctx context.Context, pool *pgxpool.Pool) ([]Index, error) { return read(ctx, pool, "") }

// Open returns one index, or a MissingError.
func Open(ctx context.Context, pool *pgxpool.Pool, name string) (Index, error) {
	if !slices.Contains(Fields, name) {
		return Index{}, MissingError{name}
	}
	found, err := read(ctx, pool, name)
	if err != nil {
		return Index{}, err
	}
	if len(found) == 0 {
		return Index{}, MissingError{name}
	}
	return found[0], nil
}

func read(ctx context.Context, pool *pgxpool.Pool, name string) (indexes []Index, err error) {
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &indexes, readIndexes, name) })
	if err != nil {
		return nil, fmt.Errorf("read the indexes: %w", err)
	}
	for i := range indexes {
		indexes[i].pool = pool
	}
	return indexes, nil
}

// Add creates an index unless it exists. The index follows the feed from now on, and its build
// covers the older states.
func Add(ctx context.Context, pool *pgxpool.Pool, name string) (Index, error) {
	return Index{Name: name, pool: pool}.Renew(ctx)
}

// Renew replaces the index by an empty one, which is then built again.
func (x Index) Renew(ctx context.Context) (Index, error) {
	if !slices.Contains(Fields, x.Name) {
		return Index{}, MissingError{x.Name}
	}
	err := postgres.Transact(ctx, x.pool, func(tx *postgres.Tx) error {
		x.drop(tx)
		end := feed.End(tx)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		var added []struct{ ID int32 }
		postgres.Collect(tx, &added, addIndex, x.Name, end)
		if err := tx.Flush(ctx); err != nil || len(added) == 0 {
			return err
		}
		tx.Queue(beginBuild, added[0].ID)
		tx.Notify(postgres.Answers)
		return nil
	})
	if err != nil {
		return Index{}, fmt.Errorf("add index %s: %w", x.Name, err)
	}
	return Open(ctx, x.pool, x.Name)
}

// Drop removes the index. DeleteDeadEntries deletes its entries later.
func (x Index) Drop(ctx context.Context) error {
	if err := postgres.Send(ctx, x.pool, x.drop); err != nil {
		return fmt.Errorf("drop index %s: %w", x.Name, err)
	}
	return nil
}

func (x Index) drop(tx *postgres.Tx) {
	tx.Queue(dropIndex, x.ID)
	tx.Queue(endBuild, x.ID)
}
