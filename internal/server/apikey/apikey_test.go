package apikey

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"sverka/internal/control"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAScopeIncludesThoseBeforeIt(t *testing.T) {
	t.Parallel()
	for scope, want := range map[Scope]string{
		Read:   "true false false",
		Write:  "true true false",
		Admin:  "true true true",
		"root": "false false false",
	} {
		pgtest.Equal(t, string(scope), fmt.Sprint(scope.Allows(Read), scope.Allows(Write), scope.Allows(Admin)), want)
	}
}

func TestValidNamesAndScopes(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{
		"склад-1":                true,
		"erp@host:1":             true,
		"":                       false,
		"two words":              false,
		"a\n":                    false,
		strings.Repeat("a", 101): false,
	} {
		pgtest.Equal(t, name, Key{Name: name, Scope: Read}.Validate() == nil, want)
	}
	pgtest.Equal(t, "an unknown scope is valid", Key{Name: "erp", Scope: "root"}.Validate() == nil, false)
}

func TestAKeyFromAddingToRevoking(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	pool := pgtest.New(t)
	find := func(secret string) string {
		key, required, err := NewFinder(pool).Find(ctx, secret)
		pgtest.Must(t, err)
		if key == nil {
			return fmt.Sprint("no key, required: ", required)
		}
		return key.Name + " " + string(key.Scope)
	}
	pgtest.Equal(t, "before the first key", find(""), "no key, required: false")

	secret, err := Add(ctx, pool, Key{Name: "erp", Scope: Write}, "ann")
	pgtest.Must(t, err)
	pgtest.Equal(t, "its secret", find(secret), "erp write")
	pgtest.Equal(t, "another secret", find(secret+"x"), "no key, required: true")
	_, err = Add(ctx, pool, Key{Name: "erp", Scope: Admin}, "ann")
	pgtest.Equal(t, "adding the name again fails", err != nil, true)

	pgtest.Must(t, Revoke(ctx, pool, "erp", "bob"))
	pgtest.Equal(t, "after the last key is revoked", find(secret), "no key, required: true")
	pgtest.Equal(t, "revoking it again fails", Revoke(ctx, pool, "erp", "bob") != nil, true)
	keys, err := List(ctx, pool)
	pgtest.Must(t, err)
	pgtest.Equal(t, "it is listed as revoked", len(keys) == 1 && keys[0].RevokedAt != nil, true)

	entries, err := control.Journal(ctx, pool, 10)
	pgtest.Must(t, err)
	var actions []string
	for _, entry := range entries {
		actions = append(actions, entry.By+": "+entry.Action)
	}
	pgtest.Equal(t, "the journal", strings.Join(actions, "; "), "bob: revoke key erp; ann: add write key erp")
}

func TestKeysThatAreLookedUpTogetherStayApart(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	finder := NewFinder(pool)
	want := map[string]string{"wrong": "<nil>"}
	for _, k := range []Key{
		{Name: "a", Scope: Admin},
		{Name: "b", Scope: Read, Accounts: []string{"dairy"}},
		{Name: "c", Scope: Write, Accounts: []string{"water"}},
	} {
		secret, err := Add(t.Context(), pool, k, "test")
		pgtest.Must(t, err)
		want[secret] = fmt.Sprint(&k)
	}
	var group sync.WaitGroup
	for range 50 {
		for secret, described := range want {
			group.Go(func() {
				if key, _, err := finder.Find(t.Context(), secret); err != nil || fmt.Sprint(key) != described {
					t.Errorf("got %v, %v, want %s", key, err, described)
				}
			})
		}
	}
	group.Wait()
}
