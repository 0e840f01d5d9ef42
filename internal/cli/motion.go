package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/known"
	"sverka/internal/usecase"
)

func (a *app) receiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "receive DOCUMENT…",
		Short: "Check goods that come in, and put them in a place",
		Long: `Check a delivery document or a list as check does, and then put in the place what is neither
bad nor unknown. With --scanned, that is only what was scanned. A box with a bad item is left
out whole, unless its items were scanned one by one.

It is for a supplier's goods, a return, and goods from a marketplace or from another of your
companies. Repeating it changes nothing. It exits as check does.`,
		Example: `  sverka receive upd.xml --place Warehouse
  sverka receive upd.xml --place "Shop 12" --scanned scans.txt -o differences.xlsx`,
		Args: needFiles,
	}
	job := a.newCheckJob(cmd)
	cmd.Flag("account").Usage = "the account `NAME` that the place belongs to"
	name := cmd.Flags().String("place", "", "the place's `NAME`")

	cmd.RunE = a.withCases(func(ctx context.Context, names []string) error {
		var (
			place known.PlaceID
			moved usecase.Moved
		)
		job.prepare = func(req check.Request) (_ check.Request, err error) {
			place, err = a.cases().ResolvePlace(ctx, operator(), known.PlaceID{Place: *name, Account: req.Account})
			req.Account, req.OpenBoxes, req.Side.Receiving = place.Account, true, true
			return req, err
		}
		job.move = func(ctx context.Context, desk *receipt.Desk, c *check.Check) (_ *check.Check, err error) {
			moved, err = a.cases().Receive(ctx, operator(), desk, c.ID, place)
			return moved.Check, err
		}
		err := job.run(ctx, names)
		if moved.Check != nil {
			a.notify("terminal.received", moved.Added+moved.Moved, printable(place.Place), moved.Kept)
		}
		return err
	})
	return cmd
}

func (a *app) shipCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ship FILE…",
		Short: "Check goods that go out, and take them out of their place",
		Long: `Check an outgoing document or list as check does, and see that each code is in the place.
If no line is bad or unknown, or with --force, the codes become shipped. Otherwise nothing changes.

It is for a sale, a return to a supplier, and goods for a marketplace or for another of your
companies. Repeating it changes nothing. It exits as check does.`,
		Example: `  sverka ship upd.xml --from Warehouse --scanned picked.txt
  sverka ship parcels.txt --from Warehouse --to 7700000003`,
		Args: needFiles,
	}
	job := a.newCheckJob(cmd)
	cmd.Flag("account").Usage = "the account `NAME` that the place belongs to"
	from := cmd.Flags().String("from", "", "the `NAME` of the place that the goods leave")
	to := cmd.Flags().String("to", "", "the tax number `INN` that a list's goods go to")
	force := cmd.Flags().Bool("force", false, "ship all the codes, whatever their verdicts")

	cmd.RunE = a.withCases(func(ctx context.Context, names []string) error {
		var (
			moved   usecase.Moved
			refusal error
		)
		job.prepare = func(req check.Request) (check.Request, error) {
			req, err := a.cases().PrepareShipment(ctx, operator(), req, *from, *to)
			return req, asUsageIfNoPlace("--from", err)
		}
		job.move = func(ctx context.Context, desk *receipt.Desk, c *check.Check) (_ *check.Check, err error) {
			moved, err = a.cases().Ship(ctx, operator(), desk, c, *force, false)
			if errors.Is(err, usecase.ErrNotShippable) {
				refusal, err = err, nil
			}
			return cmp.Or(moved.Check, c), err
		}
		err := job.run(ctx, names)
		for _, line := range moved.Rejected {
			a.note("%s: %s", a.lang.explain(line.Err), line.Text)
		}
		if refusal != nil {
			a.notify("terminal.not_shipped")
		} else if moved.Check != nil {
			a.notify("terminal.shipped", moved.Shipped)
		}
		return err
	})
	return cmd
}
