// Package apikey makes, revokes and recognises the keys of the HTTP API.
//
// Only a key's SHA-256 is stored. A key is 130 random bits, so a slow hash would add nothing.
package apikey

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/jackc/pgx/v5"

	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/usecase"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	insertKey = sql.Query("insert_key")
	revokeKey = sql.Query("revoke_key")
	listKeys  = sql.Query("list_keys")
	findKeys  = sql.Query("find_keys")
	anyKey    = sql.Query("any_key")
)

// A Scope says what a key may do. Each includes those before it.
type Scope string

// The scopes.
const (
	Read  Scope = "read"
	Write Scope = "write"
	Admin Scope = "admin"
)

var scopes = []Scope{Read, Write, Admin}

// Allows reports whether s includes the needed scope.
func (s Scope) Allows(needed Scope) bool {
	return slices.Index(scopes, s) >= slices.Index(scopes, needed)
}

// Key describes a key. It does not hold the secret.
type Key struct {
	Name  string `json:"name"`
	Scope Scope  `json:"scope"`
	// Accounts are the only accounts that the key may use, sorted by name. Nil means all.
	Accounts  []string   `json:"accounts,omitempty"`
	CreatedAt time.Time  `json:"created_at"`
	RevokedAt *time.Time `json:"revoked_at"`
}

// Caller returns the key's holder as the use cases know it.
func (k *Key) Caller() usecase.Caller {
	return usecase.Caller{Name: k.Name + " over HTTP", Accounts: k.Within()}
}

// Within returns the accounts that the key may use.
func (k *Key) Within() roster.Set {
	if k.Accounts == nil {
		return roster.Everyone
	}
	return roster.SetOf(k.Accounts...)
}

// MayWrite reports whether the key's requests may change anything.
func (k *Key) MayWrite() bool { return k.Scope.Allows(Write) }

var validName = regexp.MustCompile(`^[\p{L}\p{N}_.:@-]+$`)

// Validate returns what is wrong with the name and scope that a user gave.
func (k Key) Validate() error {
	switch {
	case !validName.MatchString(k.Name) || utf8.RuneCountInString(k.Name) > 100:
		return errors.New("a key's name is 1 to 100 letters, digits and _.:@-")
	case !slices.Contains(scopes, k.Scope):
		return fmt.Errorf("a key's scope is one of %q", scopes)
	}
	return nil
}

// Add stores a new key, records the actor in the journal, and returns the key's secret.
func Add(ctx context.Context, pool *pgxpool.Pool, k Key, actor string) (secret string, err error) {
	secret = "sverka_" + rand.Text()
	action := fmt.Sprintf("add %s key %s", k.Scope, k.Name)
	taken := fmt.Errorf("there is a key named %s: revoke it, or choose another name", k.Name)
	err = change(ctx, pool, actor, action, taken, func(tx *postgres.Tx, written *int) {
		tx.Count(written, insertKey, pgx.StrictNamedArgs{
			"hash":     hash(secret),
			"name":     k.Name,
			"scope":    k.Scope,
			"accounts": slices.Compact(slices.Sorted(slices.Values(k.Accounts))),
		})
	})
	return secret, err
}

// Revoke ends a key, and records the actor in the journal. Every daemon refuses the key from its next request on.
func Revoke(ctx context.Context, pool *pgxpool.Pool, name, actor string) error {
	missing := fmt.Errorf("no key in use is named %.100q: `sverka key list` shows them", name)
	return change(ctx, pool, actor, "revoke key "+name, missing, func(tx *postgres.Tx, written *int) {
		tx.Count(written, revokeKey, name)
	})
}

// change runs write and records the action in the journal. If write changes no row, it returns refusal.
func change(ctx context.Context, pool *pgxpool.Pool, actor, action string, refusal error, write func(*postgres.Tx, *int)) error {
	return postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		written := 0
		write(tx, &written)
		control.AddJournalEntry(tx, actor, action, "")
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if written == 0 {
			return refusal
		}
		return nil
	})
}

// List returns every key, the revoked too.
func List(ctx context.Context, pool *pgxpool.Pool) (keys []Key, err error) {
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &keys, listKeys) }); err != nil {
		return nil, fmt.Errorf("list keys: %w", err)
	}
	return keys, nil
}

// A Finder reads keys from the database for every request, so that a revoked key is refused at once.
// Requests that come together share a round trip.
type Finder struct{ batcher wait.Batcher[[]byte, found] }

type found struct {
	byHash   map[string]*Key
	required bool
}

// NewFinder returns a Finder. It does not contact the database.
func NewFinder(pool *pgxpool.Pool) *Finder {
	return &Finder{wait.Batcher[[]byte, found]{
		MaxWait: postgres.QuickRead,
		Call:    func(ctx context.Context, hashes [][]byte) (found, error) { return readKeys(ctx, pool, hashes) },
	}}
}

// readKeys returns the keys in use that have the given hashes.
func readKeys(ctx context.Context, pool *pgxpool.Pool, hashes [][]byte) (found, error) {
	var (
		keys = found{byHash: map[string]*Key{}}
		hash []byte
		k    Key
	)
	keep := func() { keys.byHash[string(hash)] = new(k) }
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&hash, &k.Name, &k.Scope, &k.Accounts}, keep, findKeys, hashes)
		tx.Scan([]any{&keys.required}, anyKey)
	})
	return keys, err
}

// Find returns the key in use that has the secret, or nil, and whether any key was ever made.
func (f *Finder) Find(ctx context.Context, secret string) (key *Key, required bool, err error) {
	sum := hash(secret)
	keys, err := f.batcher.Do(ctx, sum)
	if err != nil {
		return nil, true, fmt.Errorf("read the key: %w", err)
	}
	return keys.byHash[string(sum)], keys.required, nil
}

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
