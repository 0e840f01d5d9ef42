package control_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"sverka/internal/control"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestHostOf(t *testing.T) {
	for url, want := range map[string]string{
		"https://Registry.Example.:443/api": "registry.example", "http://127.0.0.2:1": "localhost", "http://[::1]": "localhost", "": "", ":": "",
	} {
		pgtest.Equal(t, url, control.HostOf(url), want)
	}
}

func TestAnAccountsServingNodesOwnItsBuckets(t *testing.T) {
	both := map[string]control.NodeAccount{"default": {}, "dairy": {}}
	state := control.State{Nodes: []control.Node{
		{ID: 1, Serving: true, Accounts: both},
		{ID: 2, Accounts: both},
		{ID: 3, Serving: true, Accounts: map[string]control.NodeAccount{"dairy": {}}},
		{ID: 4, Serving: true, Accounts: both},
	}}
	for account, shares := range map[string]map[int64]string{
		"dairy":   {1: "0 85", 2: "0 0", 3: "85 170", 4: "170 256", 5: "0 0"},
		"default": {1: "0 128", 2: "0 0", 3: "0 0", 4: "128 256"},
	} {
		for id, want := range shares {
			pgtest.Equal(t, fmt.Sprint(account, " of node ", id), fmt.Sprint(state.Buckets(id, account)), want)
		}
	}
}

func TestAnOperatorsPauseDoesNotReplaceSverkasOwn(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: []string{"recheck"}, By: "sverka", Automatic: true}.Pause(t.Context(), pool))
	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: []string{"new", "recheck"}, By: "anna", For: time.Hour}.Pause(t.Context(), pool))
	state, err := control.Read(t.Context(), pool)
	pgtest.Must(t, err)
	pgtest.Equal(t, "lane new", state.Of("default").Paused("new").By, "anna")
	pgtest.Equal(t, "lane recheck", state.Of("default").Paused("recheck").String(), "lane recheck is paused by sverka")

	entries, err := control.Journal(t.Context(), pool, 1)
	pgtest.Must(t, err)
	pgtest.Equal(t, "the journal", entries[0].Action, "pause new, recheck")
}

func TestAMoveToAnotherHostDeletesTheToken(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	tokens := func() int { return pgtest.Value[int](t, pool, "SELECT count(value) FROM sverka.token") }
	pgtest.Must(t, control.BindHost(t.Context(), pool, "sandbox", ""))
	pgtest.Exec(t, pool, `
		UPDATE sverka.token SET value = 'for the sandbox';
		INSERT INTO sverka.states (bucket, code_id, lifecycle_num, first_seen_at, status) VALUES (0, 1, 1, now(), 'INTRODUCED')`)

	pgtest.Must(t, control.BindHost(t.Context(), pool, "sandbox", ""))
	_, refused := errors.AsType[*control.HostError](control.BindHost(t.Context(), pool, "live", ""))
	pgtest.Equal(t, "a move that nobody accepted is refused", refused, true)
	pgtest.Equal(t, "tokens so far", tokens(), 1)

	pgtest.Must(t, control.BindHost(t.Context(), pool, "live", "anna"))
	pgtest.Equal(t, "tokens after the move", tokens(), 0)
}
