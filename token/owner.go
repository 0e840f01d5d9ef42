package token

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
)

// Owner says whose token a process wants, so that it never works with the one that another
// company has left in the row. The zero value takes any token.
type Owner struct {
	// INN is the tax number that the sign-in names, if any. A token for another is never used.
	INN string
	// Source is whatever else decides whose token comes, such as the sign command or the gateway's
	// address. Only its hash is stored. A process that starts with another Source signs in anew.
	// After that it shares tokens, as one company's machines may each sign in their own way.
	Source string
}

// label is an Owner as the row has it: both are nil for the zero Owner, and for a token from
// before owners were stored.
type label struct{ inn, source *string }

func (o Owner) label() label {
	if o == (Owner{}) {
		return label{}
	}
	return label{&o.INN, new(fmt.Sprintf("%x", sha256.Sum256([]byte(o.Source))))}
}

// accepts reports whether a process with this label may use a token with the other.
func (l label) accepts(stored label, starting bool) bool {
	if l.inn == nil || stored.inn == nil {
		return true
	}
	return *l.inn == *stored.inn && (!starting || *l.source == *stored.source)
}

// Stored returns the token in the row, or the zero value if that is due to be replaced.
func Stored(ctx context.Context, pool *pgxpool.Pool) (api.Token, error) {
	return Owner{}.Stored(ctx, pool)
}

// Stored is the function Stored, but also returns the zero value for another owner's token.
func (o Owner) Stored(ctx context.Context, pool *pgxpool.Pool) (api.Token, error) {
	h, err := row{pool: pool}.read(ctx)
	if !h.fresh() || !o.label().accepts(h.label, true) {
		return api.Token{}, err
	}
	return api.Token{Value: h.value, Expires: h.expiresAt}, nil
}
