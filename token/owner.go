package token

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/internal/config"
)

// Owner says whose token a process wants, so that it never works with the one that another
// company has left in the row. With no INN and no Source, it takes any token.
type Owner struct {
	// Account names the row: each account has its own. By default it is the account "default".
	Account string
	// INN is the tax number that the sign-in names, if any. A token for another is never used.
	INN string
	// Source is whatever else decides whose token comes, such as the sign command or the gateway's
	// address. Only its hash is stored. A process that starts with another Source signs in anew.
	// After that it shares tokens, as one company's machines may each sign in their own way.
	Source string
}

// label is an Owner as the row has it: both are nil if the Owner has neither, and for a token from
// before owners were stored.
type label struct{ inn, source *string }

func (o Owner) label() label {
	if o.INN == "" && o.Source == "" {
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

func (o Owner) row(pool *pgxpool.Pool) row {
	return row{pool: pool, account: cmp.Or(o.Account, config.DefaultAccount), label: o.label()}
}

// Stored returns the owner's token, or the zero value if the row has another's, or one that is due to be replaced.
func (o Owner) Stored(ctx context.Context, pool *pgxpool.Pool) (api.Token, error) {
	stored, err := o.row(pool).read(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		return api.Token{}, nil
	}
	if err != nil {
		return api.Token{}, err
	}
	if !stored.fresh() || !o.label().accepts(stored.label, true) {
		return api.Token{}, nil
	}
	return api.Token{Value: stored.value, Expires: stored.expiresAt}, nil
}
