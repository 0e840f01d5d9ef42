package token_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sverka/api"
	"sverka/internal/testkit/pgtest"
	"sverka/token"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// open is a gate that lets every request through at once.
var open = api.LocalGate(math.MaxFloat64)

// issuer hands out "token 1", "token 2" and so on.
type issuer struct {
	url    string
	issued atomic.Int32
	before func(ctx context.Context) error
}

func (i *issuer) source(ctx context.Context, _ api.Gate) (api.Token, error) {
	if i.before != nil {
		if err := i.before(ctx); err != nil {
			return api.Token{}, err
		}
	}
	return api.Token{Value: fmt.Sprint("token ", i.issued.Add(1)), Expires: time.Now().Add(10 * time.Hour)}, nil
}

// process returns a keeper with connections of its own.
func (i *issuer) process(t *testing.T) *token.Keeper {
	t.Helper()
	return token.NewKeeper(pgtest.Connect(t, i.url), i.source, token.Options{Log: slog.New(slog.DiscardHandler)})
}

func get(t *testing.T, tokens api.TokenSource) string {
	t.Helper()
	value, err := tokens.Token(t.Context(), open)
	if err != nil {
		t.Error(err)
	}
	return value
}

func TestManyFindItStaleAndOneSignsIn(t *testing.T) {
	t.Parallel()
	i := &issuer{url: pgtest.URL(t)}
	keepers := []*token.Keeper{i.process(t), i.process(t), i.process(t)}
	for round := 1; round <= 3; round++ {
		var workers sync.WaitGroup
		for n := range 30 {
			workers.Go(func() {
				keeper := keepers[n%3]
				if err := keeper.Reject(t.Context(), fmt.Sprint("token ", round-1)); err != nil {
					t.Error(err)
				}
				if got := get(t, keeper); got != fmt.Sprint("token ", round) {
					t.Errorf("round %d gave %s", round, got)
				}
			})
		}
		workers.Wait()
	}
}

func TestALate401LeavesTheNewTokenAlone(t *testing.T) {
	t.Parallel()
	i := &issuer{url: pgtest.URL(t)}
	quick, slow := i.process(t), i.process(t)
	old := get(t, slow)
	pgtest.Must(t, quick.Reject(t.Context(), get(t, quick)))
	pgtest.Equal(t, "the next", get(t, quick), "token 2")

	for _, keeper := range []*token.Keeper{slow, quick} {
		pgtest.Must(t, keeper.Reject(t.Context(), old))
		pgtest.Equal(t, "after a late 401", get(t, keeper), "token 2")
	}
}

func TestRefreshAheadHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	i := &issuer{url: pgtest.URL(t)}
	pool := pgtest.Connect(t, i.url)
	get(t, i.process(t))
	pgtest.Equal(t, "ahead by", pgtest.Value[time.Duration](t, pool, "SELECT expires_at - refresh_at FROM sverka.token"), 30*time.Minute)

	pgtest.Exec(t, pool, "UPDATE sverka.token SET refresh_at = now()")
	other := i.process(t)
	i.before = func(context.Context) error {
		pgtest.Equal(t, "meanwhile", get(t, other), "token 1")
		return nil
	}
	pgtest.Equal(t, "refreshed", get(t, i.process(t)), "token 2")
	pgtest.Await(t, "the other has it too", func() bool { return get(t, other) == "token 2" })
}

func TestAFailedRefreshKeepsTheOldTokenUntilItExpires(t *testing.T) {
	t.Parallel()
	i := &issuer{url: pgtest.URL(t)}
	pool := pgtest.Connect(t, i.url)
	get(t, i.process(t))
	down := &api.Error{Kind: api.Unavailable, Message: "down"}
	i.before = func(context.Context) error { return down }

	pgtest.Exec(t, pool, "UPDATE sverka.token SET refresh_at = now()")
	pgtest.Equal(t, "still valid", get(t, i.process(t)), "token 1")
	pgtest.Exec(t, pool, "UPDATE sverka.token SET expires_at = now(), signing_until = now()")
	if _, err := i.process(t).Token(t.Context(), open); !errors.Is(err, down) {
		t.Fatalf("an expired token gave %v", err)
	}
}

func TestASignerThatDiedIsReplaced(t *testing.T) {
	t.Parallel()
	i := &issuer{url: pgtest.URL(t)}
	pgtest.Exec(t, pgtest.Connect(t, i.url), "UPDATE sverka.token SET signer = 1, signing_until = now() + interval '200ms'")
	pgtest.Equal(t, "token", get(t, i.process(t)), "token 1")
}

func TestAnotherOwnersTokenIsNeverUsed(t *testing.T) {
	t.Parallel()
	i := &issuer{url: pgtest.URL(t)}
	pool := pgtest.Connect(t, i.url)
	start := func(inn, source string) *token.Keeper {
		return token.NewKeeper(pool, i.source, token.Options{Owner: token.Owner{INN: inn, Source: source}, Log: slog.New(slog.DiscardHandler)})
	}
	pgtest.Equal(t, "with no owner", get(t, i.process(t)), "token 1")
	pgtest.Equal(t, "the first owner adopts it", get(t, start("7700000001", "sign")), "token 1")
	pgtest.Equal(t, "another tax number", get(t, start("7700000002", "sign")), "token 2")
	pgtest.Equal(t, "no tax number", get(t, start("", "sign")), "token 3")
	running := start("", "sign")
	pgtest.Equal(t, "the same again", get(t, running), "token 3")
	pgtest.Equal(t, "another certificate", get(t, start("", "other")), "token 4")

	stored, err := token.Owner{Source: "sign"}.Stored(t.Context(), pool)
	pgtest.Must(t, err)
	pgtest.Equal(t, "what the doctor may borrow", stored.Value, "")

	// Two machines of one company must not cancel each other's tokens for ever.
	pgtest.Must(t, running.Reject(t.Context(), "token 3"))
	pgtest.Equal(t, "a running process shares", get(t, running), "token 4")
}
