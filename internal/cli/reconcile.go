package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"

	"sverka/internal/calendar"
	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/report/words"
	"sverka/internal/stock"
)

func (a *app) reconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile",
		Short: "Show where the stock and the registry disagree",
		Long: `Show which goods in stock must not be sold, and which codes the registry counts as ours though
they are in no place. It uses the stored answers, and does not ask the registry.

It exits with 3 if any discrepancy is open. Sales since a place's last load do not count.`,
		Example: `  sverka reconcile
  sverka reconcile --place "Shop 12" --lang ru -o shop-12.xlsx
  sverka reconcile --reason expired --codes write-off.xlsx`,
		Args: cobra.NoArgs,
	}
	var f reconcile.Filter
	out, scope := a.newReportFile(cmd), newReconcileScope(cmd)
	cmd.Flags().StringVar(&f.Place, "place", "", "only the place `NAME`")
	cmd.Flags().BoolVar(&f.Accepted, "accepted", false, "also list the accepted ones")
	olderThan := cmd.Flags().String("older-than", "", "only those that have been open for this `TIME`, such as 12h or 3d")
	codesFile := cmd.Flags().String("codes", "", "write only the codes of one --reason to `FILE`, to upload in the registry's cabinet")

	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) (err error) {
		if f.OlderThan, err = calendar.ParseAge(*olderThan); err != nil {
			return usagef("--older-than %w", err)
		} else if reasons, _ := reconcile.ParseReasons(*scope.reasons); *codesFile != "" && len(reasons) != 1 {
			return usagef("--codes needs one --reason")
		} else if err := out.validate(nil); err != nil {
			return err
		}
		pool, err := a.openDiscrepancies(ctx, scope, &f)
		if err != nil {
			return err
		}
		return reconcile.Read(ctx, pool, f, func(v *reconcile.View) error {
			summary, err := v.Summary(ctx)
			if err == nil && out.name != "" {
				err = out.write(func(w io.Writer, opts report.Options) error { return report.Discrepancies(ctx, w, v, summary, opts) })
			}
			if err == nil && *codesFile != "" {
				err = a.writeCodes(ctx, v, *codesFile)
			}
			if err == nil {
				err = a.printDiscrepancies(ctx, v, summary, out.opts.Lang)
			}
			if err == nil && summary.Open > 0 {
				return errFindings
			}
			return err
		})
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
	in, scope := a.newInput(cmd), newReconcileScope(cmd)
	note := cmd.Flags().String("note", "", "keep `TEXT` as the explanation")
	cmd.RunE = a.withSettings(func(ctx context.Context, names []string) error {
		if err := reconcile.ValidateNote(*note); err != nil {
			return usagef("--note %w", err)
		}
		var (
			f     reconcile.Filter
			total reconcile.Accepted
		)
		pool, err := a.openDiscrepancies(ctx, scope, &f)
		if err != nil {
			return err
		}
		err = in.chunks(ctx, "accepting", names, func(codes []string) error {
			n, err := reconcile.Accept(ctx, pool, codes, f, currentUser(), *note)
			total = reconcile.Accepted{Discrepancies: total.Discrepancies + n.Discrepancies, Skipped: total.Skipped + n.Skipped}
			return err
		})
		if err != nil {
			return err
		}
		result := struct {
			Read int `json:"read"`
			reconcile.Accepted
			Rejected int `json:"rejected"`
		}{in.read, total, in.rejected}
		err = a.printLine(result, "Read %s: %d accepted, %d with nothing to accept, %d rejected.", count(in.read, "line"), total.Discrepancies, total.Skipped, in.rejected)
		return cmp.Or(err, in.findings())
	})
	return cmd
}

// reconcileScope is the flags that both commands have.
type reconcileScope struct {
	reasons *[]string
	account *string
}

func newReconcileScope(cmd *cobra.Command) reconcileScope {
	return reconcileScope{cmd.Flags().StringArray("reason", nil, "only those of the reason `R`; repeat it for several"), onlyAccountFlag(cmd)}
}

// openDiscrepancies completes the filter, and brings the discrepancies up to date.
func (a *app) openDiscrepancies(ctx context.Context, scope reconcileScope, f *reconcile.Filter) (pool *pgxpool.Pool, err error) {
	if f.Reasons, err = reconcile.ParseReasons(*scope.reasons); err != nil {
		return nil, usagef("--reason %w", err)
	} else if _, err := a.settings.TaxNumbers(); err != nil {
		return nil, err
	}
	if pool, f.Accounts, err = a.databaseFor(ctx, *scope.account); err != nil {
		return nil, err
	}
	if f.Place, err = stock.StoredName(ctx, pool, f.Place); errors.Is(err, stock.ErrNoPlace) {
		return nil, usagef("--place %w: `sverka stock list` has their names", err)
	} else if err != nil {
		return nil, err
	}
	return pool, a.review(ctx, reconcile.Always)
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
