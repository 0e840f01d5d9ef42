package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/server/apikey"
)

func (a *app) keyCommand() *cobra.Command {
	cmd := group("key", "Make, list and revoke the keys of the HTTP API",
		a.keyAddCommand(), a.keyListCommand(), a.keyRevokeCommand())
	cmd.Aliases = []string{"keys"}
	return cmd
}

func (a *app) keyAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add NAME",
		Aliases: []string{"create"},
		Short:   "Make a key, and print it this once",
		Long: `Make a key, and print it this once. A read key may look; a write key may also add codes, start
checks, change the stock and consume the feed; an admin key may also pause, resume and retry.
From the first key on, every request needs one, on loopback too.`,
		Example: "  sverka key add warehouse --scope write",
		Args:    cobra.ExactArgs(1),
	}
	scope := cmd.Flags().String("scope", string(apikey.Read), "read, write or admin")
	accounts := cmd.Flags().StringSlice("account", nil, "limit the key to the account `NAME`; repeat it to allow several")
	cmd.RunE = a.withSettings(func(ctx context.Context, args []string) error {
		key := apikey.Key{Name: args[0], Scope: apikey.Scope(*scope), Accounts: *accounts}
		if err := key.Validate(); err != nil {
			return usageError{err}
		}
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		emptyFlag := len(key.Accounts) == 0 && cmd.Flags().Changed("account") // It must not give a key for all accounts.
		if emptyFlag || slices.Contains(key.Accounts, "") {
			return usagef("--account needs a name")
		}
		if err := a.service().Roster().Validate(ctx, key.Accounts...); err != nil {
			return err
		}
		secret, err := apikey.Add(ctx, pool, key, currentUser())
		if err != nil {
			return err
		}
		a.note("This %s key is not shown again. Send it as Authorization: Bearer KEY.", key.Scope)
		result := struct {
			Name     string       `json:"name"`
			Scope    apikey.Scope `json:"scope"`
			Key      string       `json:"key"`
			Accounts []string     `json:"accounts,omitempty"`
		}{key.Name, key.Scope, secret, key.Accounts}
		return a.printLine(result, "%s", secret)
	})
	return cmd
}

func (a *app) keyListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the keys, without their secrets",
		Example: "  sverka key list",
		Args:    cobra.NoArgs,
		RunE: a.withSettings(func(ctx context.Context, _ []string) error {
			pool, err := a.database(ctx)
			if err != nil {
				return err
			}
			keys, err := apikey.List(ctx, pool)
			if err != nil {
				return err
			}
			accountsOf := func(k apikey.Key) string { return strings.Join(k.Accounts, ",") }
			return accountTable(a, keys, accountsOf,
				"There are no keys, so the API serves this machine alone: `sverka key add NAME` makes one.",
				"NAME\tSCOPE\tMADE\tREVOKED", func(w io.Writer, k apikey.Key) {
					revoked := ""
					if k.RevokedAt != nil {
						revoked = a.formatTime(*k.RevokedAt)
					}
					fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", k.Name, k.Scope, a.formatTime(k.CreatedAt), revoked)
				})
		}),
	}
}

func (a *app) keyRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "revoke NAME",
		Short:   "End a key, at once and in every process",
		Example: "  sverka key revoke warehouse",
		Args:    cobra.ExactArgs(1),
		RunE: a.withSettings(func(ctx context.Context, args []string) error {
			pool, err := a.database(ctx)
			if err != nil {
				return err
			}
			if err := apikey.Revoke(ctx, pool, args[0], currentUser()); err != nil {
				return err
			}
			result := struct {
				Revoked string `json:"revoked"`
			}{args[0]}
			return a.printLine(result, "Revoked key %s.", args[0])
		}),
	}
}
