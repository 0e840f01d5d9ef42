package cli

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/report/words"
	"sverka/internal/usecase"
)

func (a *app) reconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile",
		Short: "Show where the stock and the registry disagree",
		Long: `Show which goods in stock must not be sold, and which codes the registry counts as ours though
they are in no place. It uses the stored answers, and does not ask the registry.

It exits with 3 if any discrepancy is open, or if many answers are too old to be trusted.
Sales since a place's last load do not count.`,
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
				return usagef("--codes needs one --reason")
			}
		}
		if err := out.validate(nil); err != nil {
			return err
		}
		err := a.cases().Reconcile(ctx, operator(), query, func(v *reconcile.View) error {
			return a.showDiscrepancies(ctx, v, out, *codesFile)
		})
		return asUsageIfNoPlace(err)
	})
	cmd.AddCommand(a.acceptCommand())
	return cmd
}

func (a *app) acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "accept FILE…",
		Short:   "Set known discrepancies aside, until their state changes",
		Example: `  sverka reconcile accept --note "samples for the laboratory" samples.txt`,
		Args:    needFiles,
	}
	in := a.newInput(cmd)
	reasons := reasonsFlag(cmd)
	account := onlyAccountFlag(cmd)
	note := cmd.Flags().String("note", "", "keep `TEXT` as the explanation")
	cmd.RunE = a.withCases(func(ctx context.Context, names []string) error {
		total, err := a.cases().Accept(ctx, operator(), usecase.AcceptRequest{
			Codes:   in.codes("accepting", names),
			Account: *account,
			Reasons: *reasons,
			Note:    *note,
		})
		if err != nil {
			return err
		}
		result := struct {
			Read int `json:"read"`
			reconcile.Accepted
			Rejected int `json:"rejected"`
		}{in.read, total, in.rejected}
		err = a.printLine(result, "Read %s: %d accepted, %d with nothing to accept, %d rejected.",
			count(in.read, "line"), total.Discrepancies, total.Skipped, in.rejected)
		return cmp.Or(err, in.findings())
	})
	return cmd
}

func reasonsFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("reason", nil, "only those of the reason `R`; repeat it for several")
}

// showDiscrepancies writes the files that the flags ask for, and prints the discrepancies.
// It returns errFindings if any is open.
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
		if err := a.writeCodes(ctx, v, codesFile); err != nil {
			return err
		}
	}
	if err := a.printDiscrepancies(ctx, v, summary, out.opts.Lang); err != nil {
		return err
	}
	if summary.Outage && a.json {
		a.note("%s", words.English.Say("stock.outage"))
	}
	if summary.Open > 0 || summary.Outage {
		return errFindings
	}
	return nil
}

func (a *app) writeCodes(ctx context.Context, v *reconcile.View, name string) error {
	format := report.CSV
	if strings.EqualFold(filepath.Ext(name), ".xlsx") {
		format = report.XLSX
	}
	if err := a.writeFile(name, func(w io.Writer) error { return report.Codes(ctx, w, v, format) }); err != nil {
		return err
	}
	a.note("Wrote %s.", name)
	return nil
}

func (a *app) printDiscrepancies(ctx context.Context, v *reconcile.View, summary reconcile.Summary, advice words.Lang) error {
	if !a.json {
		return a.print(nil, func(w io.Writer) { describeSummary(w, summary, advice) })
	}
	out := bufio.NewWriter(a.stdout)
	lines := jsonLines(out)
	return cmp.Or(v.Each(ctx, func(d reconcile.Discrepancy) error { return lines.Encode(d) }), out.Flush())
}
