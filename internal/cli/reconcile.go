package cli

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/usecase"
)

func (a *app) reconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile",
		Short: "Show where the stock and the registry disagree",
		Long: `Show which goods in stock must not be sold, and which codes the registry counts as ours though
they are in no place. It uses the stored answers, and does not ask the registry.

It exits with 3 if any alarm is open, or if many answers are too old to be trusted. The notices
in_transit, sold_since_load and expiring count only if --reason asks for them.

--codes leaves out goods that are under way. For several companies or product groups it writes a
file for each, such as write-off.for-retail-milk.xlsx, and it removes such files of an earlier run.`,
		Example: `  sverka reconcile
  sverka reconcile --place "Shop 12" --lang ru -o shop-12.xlsx
  sverka reconcile --reason expired --codes write-off.xlsx`,
		Args: cobra.NoArgs,
	}
	var query usecase.DiscrepancyQuery
	out := a.newReportFile(cmd)
	reasons := reasonsFlag(cmd)
	account := onlyAccountFlag(cmd)
	cmd.Flags().StringVar(&query.Place, "place", "", "only the place `NAME`")
	cmd.Flags().BoolVar(&query.Accepted, "accepted", false, "also list the accepted ones")
	cmd.Flags().StringVar(&query.OlderThan, "older-than", "",
		"only those that have been open for this `TIME`, such as 12h or 3d")
	codesFile := cmd.Flags().String("codes", "",
		"write only the codes of one --reason to `FILE`, to upload in the registry's cabinet")

	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		query.Reasons = *reasons
		query.Account = *account
		if *codesFile != "" {
			if parsed, _ := reconcile.ParseReasons(query.Reasons); len(parsed) != 1 {
				return usage("terminal.error.codes_reason")
			}
			if out.name != "" && isSameFile(out.name, *codesFile) {
				return usage("terminal.error.codes_file")
			}
		}
		if err := out.validate(nil); err != nil {
			return err
		}
		err := a.cases().Reconcile(ctx, operator(), query, func(v *reconcile.View) error {
			return a.showDiscrepancies(ctx, v, out, *codesFile)
		})
		return asUsageIfNoPlace("--place", err)
	})
	cmd.AddCommand(a.acceptCommand(), a.reopenCommand())
	return cmd
}

func reasonsFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("reason", nil, "only those of the reason `R`; repeat it for several")
}

// showDiscrepancies writes the files that the flags ask for, and prints the discrepancies.
// It returns errFindings if any alarm is open.
func (a *app) showDiscrepancies(ctx context.Context, v *reconcile.View, out *reportFile, codesFile string) error {
	summary, err := v.Summary(ctx)
	if err != nil {
		return err
	}
	if out.name != "" {
		fill := func(w io.Writer, opts report.Options) error { return report.Discrepancies(ctx, w, v, summary, opts) }
		if err := out.write(fill); err != nil {
			return err
		}
	}
	if codesFile != "" {
		if err := a.writeCodes(ctx, v, codesName(codesFile)); err != nil {
			return err
		}
	}
	if err := a.printDiscrepancies(ctx, v, summary); err != nil {
		return err
	}
	if summary.Outage && a.json {
		a.notify("stock.outage")
	}
	isNoticeAskedFor := summary.Notices > 0 && len(v.Reasons) > 0
	if summary.Open > 0 || summary.Outage || isNoticeAskedFor {
		return errFindings
	}
	return nil
}

func (a *app) printDiscrepancies(ctx context.Context, v *reconcile.View, summary reconcile.Summary) error {
	if !a.json {
		return a.print(nil, func(w io.Writer) { describeSummary(w, a.lang, summary) })
	}
	out := bufio.NewWriter(a.stdout)
	lines := jsonLines(out)
	return cmp.Or(v.Each(ctx, func(d reconcile.Discrepancy) error { return lines.Encode(d) }), out.Flush())
}
