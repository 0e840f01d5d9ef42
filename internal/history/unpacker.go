package history

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/code/field"
	"sverka/internal/code/packed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var readBases = sql.Query("read_bases")

var errNoBase = errors.New("the base of a packed answer is missing")

// Packed is the columns status, base_id and diff of {{states}}. The last two are null for an answer that is stored whole.
type Packed struct {
	Status *string
	BaseID pgtype.Int4
	Diff   pgtype.Text
}

// Unpacker reads many packed answers at the cost of reading each of their bases once. The bases must be
// read in the same snapshot as the answers. The zero value is ready to use.
type Unpacker struct {
	bases map[int32]*packed.Reader
}

// Want notes that the answer's base is needed.
func (u *Unpacker) Want(answer Packed) {
	if u.bases == nil {
		u.bases = map[int32]*packed.Reader{}
	}
	u.bases[answer.BaseID.Int32] = nil
}

// ReadBases reads the bases that are needed.
func (u *Unpacker) ReadBases(ctx context.Context, tx *postgres.Tx) (err error) {
	if len(u.bases) == 0 {
		return nil
	}
	var bases []packed.Answer
	postgres.Collect(tx, &bases, readBases, slices.Collect(maps.Keys(u.bases)))
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	if len(bases) < len(u.bases) {
		return errNoBase
	}
	for _, base := range bases {
		if u.bases[base.BaseID], err = base.Reader(); err != nil {
			return fmt.Errorf("parse a base answer: %w", err)
		}
	}
	return nil
}

// Unpack returns the state in a packed answer whose base has been read.
func (u *Unpacker) Unpack(answer Packed) (*field.State, error) {
	return u.bases[answer.BaseID.Int32].State(*answer.Status, answer.Diff.String)
}
