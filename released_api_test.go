package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
	"sverka/sql"
	"sverka/token"
)

// The two programs in this file use every Go name that a released manual or example has shown.
// They stand for our users' programs, so do not edit them to fit a change: they must compile and work as they are.

// checkCodes is the released example.
func checkCodes(ctx context.Context, out io.Writer, databaseURL, apiURL string) error {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		return err
	}
	if err := sql.Configure(ctx, config); err != nil {
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	defer pool.Close()
	if _, err := sql.Migrate(ctx, pool); err != nil {
		return err
	}

	codes := []string{"0104609990000012215Ab3dE7gH9jKm", "0104609990000029215Qx7Lp\x1d93dGVz"} // A crypto tail is dropped.
	if _, err := batch.NewQueue(pool, batch.Options{}).Add(ctx, codes, batch.AddOptions{}); err != nil {
		return err
	}

	// The real registry needs a command that signs with your certificate.
	auth, err := api.NewAuth(api.Options{URL: apiURL})
	if err != nil {
		return err
	}
	signIn := token.SignIn(auth, token.SignInOptions{Command: []string{"base64"}})
	client, err := api.New(token.NewKeeper(pool, signIn, token.Options{}), api.Options{URL: apiURL})
	if err != nil {
		return err
	}

	// Run returns when all that is due is checked. Serve would go on until ctx ends.
	workers := dispatcher.New(pool, client, dispatcher.Options{RequestsPerSecond: 10})
	result, err := workers.Run(ctx, dispatcher.RunOptions{})
	fmt.Fprintln(out, "checked", result.Checked(), "codes")
	return err
}

// serveDairy follows what the released manual adds to the example: another account, and Serve.
func serveDairy(ctx context.Context, pool *pgxpool.Pool, apiURL string, codes []string) error {
	if _, err := batch.NewQueue(pool, batch.Options{Account: "dairy"}).Add(ctx, codes, batch.AddOptions{}); err != nil {
		return err
	}
	auth, err := api.NewAuth(api.Options{URL: apiURL})
	if err != nil {
		return err
	}
	signIn := token.SignIn(auth, token.SignInOptions{Command: []string{"base64"}})
	keeper := token.NewKeeper(pool, signIn, token.Options{Owner: token.Owner{Account: "dairy"}})
	client, err := api.New(keeper, api.Options{URL: apiURL})
	if err != nil {
		return err
	}
	return dispatcher.New(pool, client, dispatcher.Options{Account: "dairy", RequestsPerSecond: 10}).Serve(ctx)
}

func TestTheReleasedExampleWorks(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	pgtest.Must(t, checkCodes(t.Context(), &out, pgtest.EmptyURL(t), apitest.New(t, simulator.Options{}).URL))
	pgtest.Equal(t, "what it prints", out.String(), "checked 2 codes\n")
}

func TestAReleasedProgramServesAnotherAccount(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	registry := apitest.New(t, simulator.Options{})
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- serveDairy(ctx, pool, registry.URL, apitest.Codes(0, 3)) }()

	const checked = "SELECT count(*) FROM sverka.current_codes WHERE account = 'dairy' AND status IS NOT NULL"
	pgtest.Await(t, "the codes are checked", func() bool { return len(ended) > 0 || pgtest.Value[int](t, pool, checked) == 3 })
	stop()
	pgtest.Must(t, <-ended)
	pgtest.Equal(t, "checked codes", pgtest.Value[int](t, pool, checked), 3)
	signedIn := pgtest.Value[string](t, pool, "SELECT string_agg(account, ' ') FROM sverka.token WHERE value IS NOT NULL")
	pgtest.Equal(t, "the accounts with a token", signedIn, "dairy")
}
