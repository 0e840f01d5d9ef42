package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"sverka/internal/control"
)

func (a *app) runsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the daily runs, the newest first",
		Example: `  sverka runs --limit 7
  sverka runs --journal`,
		Args: cobra.NoArgs,
	}
	limit := cmd.Flags().Uint16("limit", 30, "list the last `N`")
	journal := cmd.Flags().Bool("journal", false, "list instead who paused, resumed or accepted what, and why")
	account := onlyAccountFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("journal", "account")

	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		if *journal {
			return a.printJournal(ctx, int(*limit))
		}
		runs, err := a.cases().Runs(ctx, operator(), *account, int(*limit))
		if err != nil {
			return err
		}
		return accountTable(a, runs, func(r control.Run) string { return r.Account }, "There has been no daily run yet.",
			"RUN\tSTARTED\tENDED\tDUE\tCHECKED\tCHANGED\tFAILED\tWINDOW\tOUTAGES\tPAUSES", a.describeRun)
	})
	return cmd
}

func (a *app) printJournal(ctx context.Context, limit int) error {
	pool, err := a.database(ctx)
	if err != nil {
		return err
	}
	entries, err := control.Journal(ctx, pool, limit)
	if err != nil {
		return err
	}
	return table(a, entries, "The journal is empty.", "TIME\tWHO\tWHAT\tWHY", func(w io.Writer, e control.JournalEntry) {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", a.formatTime(e.At), e.By, e.Action, e.Reason)
	})
}

func (a *app) describeRun(w io.Writer, r control.Run) {
	ended := "under way"
	due := ""
	window := "open"
	if r.Complete {
		ended = a.formatTime(*r.EndedAt)
	} else if r.EndedAt != nil {
		ended = "overtaken by the next"
	}
	if r.Due != nil {
		due = numbers.Sprint(*r.Due)
	}
	if r.MetWindow != nil {
		window = "missed"
		if *r.MetWindow {
			window = "met"
		}
	}
	lost := func(seconds float64) time.Duration { return time.Duration(seconds) * time.Second }
	numbers.Fprintf(w, "%s\t%s\t%s\t%s\t%d\t%d\t%d\t%s\t%v\t%v\n", fmt.Sprint(r.ID), a.formatTime(r.StartedAt), ended,
		due, r.Checked, r.Changed, r.Failed, window, lost(r.SecondsLostToOutages), lost(r.SecondsLostToPauses))
}
