package history

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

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
	bases map[int32]packed.Answer
}

// Want notes that the answer's base is needed.
func (u *Unpacker) Want(answer Packed) {
	if u.bases == nil {
		u.bases = map[int32]packed.Answer{}
	}
	u.bases[answer.BaseID.Int32] = packed.Answer{}
}

// ReadBases reads the bases that are needed.
func (u *Unpacker) ReadBases(ctx context.Context, tx *postgres.Tx) error {
	if len(u.bases) == 0 {
		return nil
	}
	var base packed.Answer
	missing := len(u.bases)
	tx.Each([]any{&base.BaseID, &base.Keys, &base.Values}, func() {
		u.bases[base.BaseID] = base
		missing--
	}, readBases, slices.Collect(maps.Keys(u.bases)))
	if err := tx.Flush(ctx); err != nil || missing == 0 {
		return err
	}
	return errNoBase
}

// Unpack returns the fields of an answer whose base has been read.
func (u *Unpacker) Unpack(answer Packed) Stored {
	if !answer.Diff.Valid {
		return Stored{}
	}
	return Stored{answer.Status, u.bases[answer.BaseID.Int32].Fields(answer.Diff.String)}
}
