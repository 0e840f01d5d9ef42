package history

import (
	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/code/field"
	"sverka/internal/code/packed"
	"sverka/internal/code/rules"
)

// An Answer is ready to be stored.
type Answer struct {
	status  string
	json    []byte
	slots   packed.Answer
	canPack bool
	// The views read these in place of a packed answer. blocked is null for any other.
	expiresAt pgtype.Timestamptz
	blocked   pgtype.Bool
	noParent  bool
}

// A Packer makes answers ready. It needs no database, so that can be done before any lock is taken.
// The zero value is ready to use.
type Packer struct{ splitter packed.Splitter }

// Pack takes an answer about a code as JSON, or nothing if only the status is known.
func (p *Packer) Pack(code, status string, info []byte) *Answer {
	a := &Answer{status: status, json: info}
	if a.slots, a.canPack = p.splitter.Split(code, info); !a.canPack {
		return a
	}
	if head, err := a.slots.Head(status); err == nil {
		at := rules.ExpiresAt(head)
		a.expiresAt = pgtype.Timestamptz{Time: at, Valid: !at.IsZero()}
		a.blocked = pgtype.Bool{Bool: rules.IsBlocked(head), Valid: true}
		a.noParent = head.Text(field.Parent) == ""
	}
	return a
}

// HasNoParent reports whether the code is known to be in no box.
func (a *Answer) HasNoParent() bool { return a.noParent }

// columns returns the values that hold the answer in the table states. All are null if there is no answer.
func (a *Answer) columns(bases map[int32]packed.Answer) (whole pgtype.Text, baseID pgtype.Int4, diff pgtype.Text) {
	if a.canPack {
		if diff.String, diff.Valid = a.slots.Diff(bases[a.slots.BaseID]); diff.Valid {
			return whole, pgtype.Int4{Int32: a.slots.BaseID, Valid: true}, diff
		}
	}
	return pgtype.Text{String: string(a.json), Valid: len(a.json) > 0}, baseID, diff
}
