package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"

	"sverka/internal/roster"
)

// onlyAccountFlag gives a command the flag that narrows it to one account.
func onlyAccountFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("account", "", "only the account `NAME` (default all)")
}

// databaseFor opens an existing database, and returns it with the accounts that the flag --account means.
func (a *app) databaseFor(ctx context.Context, account string) (*pgxpool.Pool, roster.Set, error) {
	pool, err := a.database(ctx)
	if err != nil {
		return nil, roster.Set{}, err
	}
	return pool, roster.OnlyOrEveryone(account), a.service().Roster().Validate(ctx, account)
}

// accountTable is table with the rows' accounts in a first column, if any row names one.
func accountTable[T any](a *app, rows []T, accountOf func(T) string, empty, header string, row func(io.Writer, T)) error {
	if !slices.ContainsFunc(rows, func(r T) bool { return accountOf(r) != "" }) {
		return table(a, rows, empty, header, row)
	}
	return table(a, rows, empty, a.lang.say("terminal.header.account")+"\t"+header, func(w io.Writer, r T) {
		fmt.Fprint(w, accountOf(r), "\t")
		row(w, r)
	})
}

// describeInStock returns a sentence that counts the codes that did not move, or "" if there are none.
func describeInStock(n int) string {
	if n == 0 {
		return ""
	}
	return " " + count(n, "code") + " stayed with another account, in its place."
}

// describeMoved returns a sentence that counts the moved codes, or "" if there are none.
func describeMoved(n int) string {
	if n == 0 {
		return ""
	}
	return " " + count(n, "code") + " moved from another account."
}
