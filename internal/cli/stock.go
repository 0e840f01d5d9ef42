package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sverka/internal/known"
	"sverka/internal/reconcile"
	"sverka/internal/stock"
	"sverka/internal/usecase"
)

func (a *app) stockCommand() *cobra.Command {
	return group("stock", "Say which codes are in which warehouse, shop or shelf",
		a.stockLoadCommand(), a.stockAddCommand(), a.stockRemoveCommand(), a.stockListCommand(), a.stockAssignCommand())
}

func (a *app) stockLoadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "load FILE…",
		Short: "Make the files the whole contents of a place",
		Long: `Make the codes in the files the whole contents of a place; - is standard input. Codes
that are new to sverka are queued, and a box brings its contents.

It changes nothing if it would remove or take over half of a place of more than 100 codes, or
if it would remove any code while some line is unreadable. --force goes ahead.`,
		Example: `  sverka stock load --place "Shop 12" shop-12.xlsx
  sverka stock load --place-column 3 all-shops.csv
  sverka stock load --place "Shop 12" --dry-run -o stocktaking.xlsx scans.txt`,
		Args: needFiles,
	}
	job := a.newStockJob(cmd, usecase.LoadStock)
	job.placeFlags(cmd)
	cmd.Flags().BoolVar(&job.req.Force, "force", false, "load the files even if they look wrong")
	return cmd
}

func (a *app) stockAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add FILE…",
		Short:   "Put codes in a place",
		Long:    "Put the codes in the files in a place, and take them out of any other. Codes that are new to sverka are queued.",
		Example: "  sverka stock add --place Warehouse upd.xml",
		Args:    needFiles,
	}
	a.newStockJob(cmd, usecase.AddStock).placeFlags(cmd)
	return cmd
}

func (a *app) stockRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove FILE…",
		Short: "Take codes out of stock",
		Long: "Take the codes in the files off their places' lists. " +
			"Taking an item out of a box opens the box, whose other items stay. For goods that go to another company, use ship.",
		Example: "  sverka stock remove written-off.txt",
		Args:    needFiles,
	}
	a.newStockJob(cmd, usecase.RemoveStock)
	return cmd
}

func (a *app) stockAssignCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "assign",
		Short:   "Give a place, with its goods, to another account",
		Long:    "Give a place, with its goods, to another account. If that has a place of the same name, the two become one.",
		Example: `  sverka stock assign --place "Shop 12" --to retail`,
		Args:    cobra.NoArgs,
	}
	var place known.PlaceID
	cmd.Flags().StringVar(&place.Place, "place", "", "the place's `NAME`")
	cmd.Flags().StringVar(&place.Account, "account", "", "the account `NAME` that has it now, if several have such a place")
	to := cmd.Flags().String("to", "", "the account `NAME` that gets it")
	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		from, err := a.cases().AssignPlace(ctx, place, *to)
		if err != nil {
			return asUsageIfNoPlace("--place", err)
		}
		if err := a.review(ctx, reconcile.Changes); err != nil {
			return err
		}
		result := struct {
			Place  string `json:"place"`
			From   string `json:"from"`
			To     string `json:"to"`
			Listed int    `json:"listed"`
		}{from.Place, from.Account, *to, from.Listed}
		return a.printLine(result, "%s", a.lang.say("terminal.stock.assigned", printable(from.Place), from.Listed, *to))
	})
	return cmd
}

// asUsageIfNoPlace returns the error, as a wrong use of the flag if there is no such place.
func asUsageIfNoPlace(flag string, err error) error {
	if errors.Is(err, stock.ErrNoPlace) {
		return usage("terminal.error.no_place", worded("terminal.error.in_flag", flag, err))
	}
	return err
}

func (a *app) stockListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the places", Example: "  sverka stock list", Args: cobra.NoArgs}
	account := onlyAccountFlag(cmd)
	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		places, err := a.cases().Places(ctx, operator(), *account)
		if err != nil {
			return err
		}
		accountOf := func(p stock.Place) string { return p.Account }
		return accountTable(a, places, accountOf, a.lang.say("terminal.stock.none"), a.lang.say("terminal.header.places"), a.describePlace)
	})
	return cmd
}

func (a *app) describePlace(w io.Writer, p stock.Place) {
	loaded := a.lang.say("terminal.stock.never")
	if p.LoadedAt != nil {
		loaded = a.formatTime(*p.LoadedAt)
	}
	fmt.Fprintf(w, "%s\t%s\t%s\n", printable(p.Place), a.lang.Lang.Number(p.Listed), loaded)
}
