package cli

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"sverka/internal/report"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write a day's changes as a workbook",
		Long:  "Write what was sold though unfit, blocked, retired, changed hands or otherwise changed, by the checks of one day.",
		Example: `  sverka report
  sverka report --day 2026-12-24 --lang ru -o changes.csv`,
		Args: cobra.NoArgs,
	}
	out := a.newReportFile(cmd)
	dayText := cmd.Flags().String("day", "", "the `DATE` (default today)")
	account := onlyAccountFlag(cmd)

	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		day, err := a.parseTime("--day", *dayText)
		if err != nil {
			return err
		}
		day = cmp.Or(day, time.Now()).In(a.settings.Recheck.Timezone.Location)
		out.name = cmp.Or(out.name, "changes-"+day.Format(time.DateOnly)+".xlsx")
		if err := out.validate(nil); err != nil {
			return err
		}
		var t report.ChangeCounts
		err = out.write(func(w io.Writer, opts report.Options) (err error) {
			t, err = a.cases().ReportChanges(ctx, operator(), *account, day, w, opts)
			return err
		})
		if err != nil {
			return err
		}
		return a.printLine(t, "%s", a.lang.say("terminal.report.total",
			t.Total(), a.lang.Lang.Date(day), t.SoldUnfit, t.Blocked, t.Retired, t.OwnerChanged, t.Other))
	})
	return cmd
}
