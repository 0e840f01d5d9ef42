package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/reconcile"
	"sverka/internal/retention"
)

func (a *app) purgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "purge --before TIME",
		Short: "Delete old history, for good",
		Long: `Delete the versions that were replaced before TIME, and the codes that were forgotten
before it. Delete the journal up to TIME too: ended stays, documents and closed discrepancies.
The history from TIME on stays whole. So does all that the present stock and discrepancies rest
on, and all that a consumer of the feed has yet to read. Workers can keep running.

It first says what it will delete, and asks.`,
		Example: `  sverka purge --before 2026-01-01 --dry-run
  sverka export --history --until 2026-01-01 -o before-2026.jsonl
  sverka purge --before 2026-01-01`,
		Args: cobra.NoArgs,
	}
	before := cmd.Flags().String("before", "", "keep the history from `TIME` on")
	dryRun := cmd.Flags().Bool("dry-run", false, "only count")
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	_ = cmd.MarkFlagRequired("before")

	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) (err error) {
		opts := retention.PurgeOptions{By: currentUser()}
		if opts.Before, err = a.parseTime("--before", *before); err != nil {
			return err
		}
		if opts.Before.IsZero() {
			return usagef("--before needs a time, such as 2026-01-01")
		}
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		withProgress := func(doing string, pass purgePass) (retention.Counts, error) {
			step, end := a.stderr.progress(doing, inBuckets)
			defer end()
			opts.Progress = step
			return pass(ctx, pool, opts)
		}
		if *dryRun || !*yes {
			counts, err := withProgress("counting", retention.Count)
			switch {
			case err != nil:
				return err
			case *dryRun || counts.Versions+counts.Codes+counts.OfJournal() == 0:
				return a.printPurge(counts, "A purge would delete")
			case !a.confirm("Delete " + describePurge(counts) + " from before " + a.formatTime(opts.Before) + ", for good?"):
				return usagef("nothing was deleted: answer yes, or give --yes")
			}
		}
		if err := a.review(ctx, reconcile.Changes); err != nil {
			return err
		}
		counts, err := withProgress("purging", retention.Purge)
		if err != nil {
			a.note("Deleted %s so far. Run the command again to go on.", describePurge(counts))
			return err
		}
		return a.printPurge(counts, "Deleted")
	})
	return cmd
}

// A purgePass goes through all buckets, and counts or deletes their old history.
type purgePass func(context.Context, *pgxpool.Pool, retention.PurgeOptions) (retention.Counts, error)

// confirm asks a question, and reads the answer from standard input. No answer means no.
func (a *app) confirm(question string) bool {
	fmt.Fprint(a.stderr, question+" [y/N] ")
	answer, err := bufio.NewReader(a.stdin).ReadString('\n')
	if err != nil {
		fmt.Fprintln(a.stderr)
	}
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

func describePurge(counts retention.Counts) string {
	versions, codes := count(counts.Versions, "past version"), count(counts.Codes, "forgotten code")
	if counts.OfJournal() == 0 {
		return versions + " and " + codes
	}
	return versions + ", " + codes + " and " + count(counts.OfJournal(), "row") + " of the journal"
}

func (a *app) printPurge(counts retention.Counts, verb string) error {
	if counts.Held > 0 {
		a.note("%d more must stay until their events are read: see `sverka feed list`.", counts.Held)
	}
	return a.printLine(counts, "%s %s.", verb, describePurge(counts))
}
