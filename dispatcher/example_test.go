package dispatcher_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/batch"
	"sverka/dispatcher"
	"sverka/sql"
	"sverka/token"
)

// A program adds codes and checks them, on its own pool. Its requests keep to the rate limit that
// it shares with every other process on the database.
func Example() {
	databaseURL, apiURL, stop := startTestServers() // Yours come from your own settings.
	defer stop()
	if err := checkCodes(context.Background(), databaseURL, apiURL); err != nil {
		log.Print(err)
	}
	// Output: checked 2 codes
}

func checkCodes(ctx context.Context, databaseURL, apiURL string) error {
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
	fmt.Println("checked", result.Checked(), "codes")
	return err
}
