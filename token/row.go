package token

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/internal/postgres"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	insertRow      = sql.Query("insert_token_row")
	readToken      = sql.Query("read_token")
	beginSigning   = sql.Query("begin_signing")
	abandonSigning = sql.Query("abandon_signing")
	storeToken     = sql.Query("store_token")
	deleteTokens   = sql.Query("delete_tokens")
	labelToken     = sql.Query("label_token")
	discardToken   = sql.Query("discard_token")
)

const (
	// A token whose expiry is unknown, or past by our clock, is used for this long or until a 401.
	assumedLife = time.Hour
	// The next token is fetched this long before the expiry, or at four fifths of a shorter life.
	refreshAhead = 30 * time.Minute
)

// row is the token's row. Signing in happens under a lease and not under a lock, so
// no connection is held meanwhile, and a frozen process holds up nobody for long.
type row struct {
	pool    *pgxpool.Pool
	account string
	lease   time.Duration
	label   label // of the tokens that this process stores
}

func (r row) read(ctx context.Context) (*storedToken, error) {
	var (
		stored               storedToken
		refreshIn, expiresIn time.Duration
	)
	now := time.Now()
	err := postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		columns := []any{&stored.value, &stored.generation, &refreshIn, &expiresIn, &stored.label.inn, &stored.label.source}
		tx.Scan(columns, readToken, r.account)
	})
	if err != nil {
		return nil, fmt.Errorf("read the token: %w", err)
	}
	stored.refreshAt = now.Add(refreshIn)
	stored.expiresAt = now.Add(expiresIn)
	return &stored, nil
}

// create gives a new account its row, which holds no token yet.
func (r row) create(ctx context.Context) (*storedToken, error) {
	if err := postgres.Send(ctx, r.pool, func(tx *postgres.Tx) { tx.Queue(insertRow, r.account) }); err != nil {
		return nil, fmt.Errorf("create the token's row: %w", err)
	}
	return r.read(ctx)
}

// adopt marks a token that names no owner as this process's.
func (r row) adopt(ctx context.Context, generation int64) error {
	err := postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		tx.Queue(labelToken, pgx.StrictNamedArgs{
			"account": r.account, "generation": generation, "inn": r.label.inn, "source": r.label.source,
		})
	})
	if err != nil {
		return fmt.Errorf("note whose token it is: %w", err)
	}
	return nil
}

// replace gets and stores the successor of old. It returns nil if that is another
// process's job.
func (r row) replace(ctx context.Context, old *storedToken, signIn func() (api.Token, error)) (*storedToken, error) {
	signer := rand.Int64()
	ours, err := r.takeLease(ctx, old.generation, signer)
	if err != nil || !ours {
		return nil, err
	}

	token, err := func() (api.Token, error) {
		// If a renewal fails, at worst a second process signs in too.
		stopRenewing := wait.Every(r.lease/3, func() { _, _ = r.takeLease(ctx, old.generation, signer) })
		defer stopRenewing()
		return signIn()
	}()

	// Even when stopping, leave the row ready for the next process.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err != nil {
		var pause time.Duration
		if old.valid() {
			pause = min(r.lease, time.Until(old.expiresAt)/2) // The old token still works, so the next try can wait.
		}
		_ = postgres.Send(ctx, r.pool, func(tx *postgres.Tx) { tx.Queue(abandonSigning, r.account, signer, pause) })
		return nil, err
	}
	return r.store(ctx, signer, old.generation+1, token)
}

// takeLease takes or renews the signer's lease for replacing the token of that generation.
func (r row) takeLease(ctx context.Context, generation, signer int64) (ours bool, err error) {
	var taken int
	err = postgres.Send(ctx, r.pool, func(tx *postgres.Tx) {
		tx.Count(&taken, beginSigning, pgx.StrictNamedArgs{
			"account": r.account, "generation": generation, "signer": signer, "lease": r.lease,
		})
	})
	return taken > 0, err
}

// store writes the signer's token to the row. It returns nil if the signer has lost its lease.
func (r row) store(ctx context.Context, signer, generation int64, token api.Token) (*storedToken, error) {
	var (
		stored  = storedToken{value: token.Value, generation: generation}
		written int
	)
	err := postgres.Transact(ctx, r.pool, func(tx *postgres.Tx) error {
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		life := token.Expires.Sub(tx.Now)
		if life <= 0 {
			life = assumedLife
		}
		useful := life - min(refreshAhead, life/5)
		stored.refreshAt = time.Now().Add(useful)
		stored.expiresAt = time.Now().Add(life)
		tx.Count(&written, storeToken, pgx.StrictNamedArgs{
			"account": r.account, "signer": signer, "value": token.Value, "inn": r.label.inn, "source": r.label.source,
			"refresh_at": tx.Now.Add(useful), "expires_at": tx.Now.Add(life),
		})
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("store the token: %w", err)
	}
	if written == 0 {
		return nil, nil
	}
	return &stored, nil
}

func (r row) discard(ctx context.Context, generation int64) error {
	if err := postgres.Send(ctx, r.pool, func(tx *postgres.Tx) { tx.Queue(discardToken, r.account, generation) }); err != nil {
		return fmt.Errorf("discard the token: %w", err)
	}
	return nil
}

// Delete removes every account's stored token, so that the next process which needs one signs in.
func Delete(ctx context.Context, pool *pgxpool.Pool) error {
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Queue(deleteTokens) }); err != nil {
		return fmt.Errorf("delete the token: %w", err)
	}
	return nil
}
