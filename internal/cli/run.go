package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sverka/batch"
	"sverka/internal/queue/bucket"
	"sverka/internal/service"
	"sverka/internal/usecase"
	"sverka/internal/workers"
)

// withLaneArgument lets a command have one lane as its argument.
func withLaneArgument(cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgs = usecase.Lanes
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 || len(args) == 1 && !slices.Contains(usecase.Lanes, args[0]) {
			return usagef("%q is not a lane: name new or recheck, or none for both", strings.Join(args, " "))
		}
		return nil
	}
	return cmd
}

func (a *app) runCommand() *cobra.Command {
	cmd := withLaneArgument(&cobra.Command{
		Use:   "run [new|recheck]",
		Short: "Check the codes that are due, then exit",
		Long: `Check the codes that are due, in both lanes unless one is named. The run ends when
each is checked or in ERROR. It does not wait for codes scheduled later.`,
		Example: `  sverka run
  sverka run new --limit 1000
  sverka run recheck --all --dry-run`,
	})
	var (
		opts   workers.RunOptions
		dryRun bool
	)
	cmd.Flags().BoolVar(&opts.All, "all", false, "re-check every code, due or not")
	cmd.Flags().IntVar(&opts.Limit, "limit", 0, "stop after `N` codes")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "count what is due, and ask nothing")
	cmd.Flags().DurationVar(&opts.Patience, "patience", 15*time.Minute, "give up after this long without progress")

	cmd.RunE = a.withSettings(func(ctx context.Context, lanes []string) error {
		for _, lane := range lanes {
			opts.Lanes = append(opts.Lanes, batch.Lane(lane))
		}
		switch {
		case opts.Limit < 1 && cmd.Flags().Changed("limit"):
			return usagef("--limit must be 1 or more")
		case opts.Patience <= 0:
			return usagef("--patience must be longer than 0s")
		case opts.All && slices.Contains(opts.Lanes, batch.New):
			return usagef("--all re-checks known codes, which `run new` leaves alone: use `run --all`")
		case dryRun:
			return a.dryRun(ctx, opts)
		}
		return a.run(ctx, opts)
	})
	return cmd
}

func (a *app) run(ctx context.Context, opts workers.RunOptions) error {
	step, endProgress := a.stderr.progress("checking", inCodes)
	opts.Progress = step
	result, err := a.service().Run(ctx, opts)
	endProgress()
	done := result.Checked() + result.Failed
	if err != nil && done == 0 {
		return err
	}
	if done == 0 {
		a.explainIdle(ctx)
	}
	summary := struct {
		Checked int `json:"checked"`
		batch.Result
	}{result.Checked(), result.Result}
	printErr := a.printLine(summary, "Checked %s.", describeResult(result))
	if err := cmp.Or(err, printErr); err != nil {
		return err
	}
	if result.Failed > 0 {
		a.note("`sverka errors list` shows why %s went to ERROR.", count(result.Failed, "code"))
	}
	if result.Failed+result.RejectedRows > 0 {
		return errFindings
	}
	return nil
}

func describeResult(r service.RunResult) string {
	if r.Checked()+r.Failed == 0 {
		return "no codes"
	}
	return numbers.Sprintf("%s: %d first seen, %d unchanged, %d changed, %d failed",
		describeRate(r.Checked(), r.Elapsed), r.FirstSeen, r.Unchanged, r.Changed, r.Failed)
}

func describeRate(codes int, elapsed time.Duration) string {
	return numbers.Sprintf("%s in %v (%.0f a second)", count(codes, "code"),
		roundDuration(elapsed), float64(codes)/elapsed.Seconds())
}

func (a *app) dryRun(ctx context.Context, opts workers.RunOptions) error {
	plan, err := a.service().Plan(ctx, opts)
	if err != nil {
		return err
	}
	if plan.Due == 0 {
		a.explainIdle(ctx)
	}
	return a.printLine(plan, "Due: %d new, %d to re-check. A run would check %s in %s, which the quota allows in %v.",
		plan.New, plan.Recheck, count(plan.Due, "code"), count(plan.Requests, "request"), roundDuration(plan.AtLeast))
}

// explainIdle says why a run had nothing to do.
func (a *app) explainIdle(ctx context.Context) {
	pool, err := a.database(ctx)
	if err != nil {
		return
	}
	total, _ := bucket.Total(ctx, pool)
	var why []string
	for _, part := range []struct {
		n    int64
		what string
	}{
		{total.Processed, "checked recently enough"},
		{total.Waiting, "waiting for a later time or another lane"},
		{total.Errors, "in ERROR (see `sverka errors list`)"},
		{total.Forgotten, "forgotten"},
	} {
		if part.n > 0 {
			why = append(why, count(part.n, "code")+" "+part.what)
		}
	}
	if len(why) == 0 {
		why = []string{"there are no codes yet, so start with `sverka add FILE`"}
	}
	a.note("Nothing is due: %s. `sverka run --all` re-checks every known code now.", strings.Join(why, "; "))
}
