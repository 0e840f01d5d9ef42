package cli

import (
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/feed/index"
	"sverka/internal/roster"
)

func (a *app) findCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "find INDEX VALUE",
		Short: "Print the codes whose field has a value",
		Long: `Print the codes whose parent, gtin or owner_inn has the value now. With no daemon
running, it first does the index's pending work.`,
		Example: `  sverka find parent 146099900000000019
  sverka find --json owner_inn 7700000001`,
		Args: firstIsIndex(cobra.ExactArgs(2)),
		RunE: a.withSettings(func(ctx context.Context, args []string) error {
			step, endProgress := a.stderr.progress("building", inCodes)
			x, behind, err := a.service().IndexForSearch(ctx, args[0], step)
			endProgress()
			switch {
			case err != nil:
				return err
			case behind != nil && behind.Building:
				a.note("Codes may be missing: index %s is still %s.", x.Name, describeBuild(*behind))
			case behind != nil:
				a.note("Codes may be missing: index %s is behind by %s.", x.Name, describeLag(behind.Lag))
			}
			return a.printHits(ctx, x, args[1])
		}),
	}
}

func (a *app) printHits(ctx context.Context, x index.Index, value string) error {
	var (
		from  int64
		found int
	)
	for {
		page, err := x.Find(ctx, roster.Everyone, value, from)
		if err != nil {
			return err
		}
		for _, hit := range page.Hits {
			if err := a.printLine(hit, "%s\t%s", hit.CIS, printable(string(hit.Status))); err != nil {
				return err
			}
		}
		found += len(page.Hits)
		if page.Next == 0 {
			break
		}
		from = page.Next
	}
	if found == 0 {
		a.note("No code has that %s.", x.Name)
	}
	return nil
}
