package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sverka/internal/queue"
	"sverka/internal/usecase"
)

func (a *app) errorsCommand() *cobra.Command {
	return group("errors", "List or retry the codes in ERROR", a.errorsListCommand(), a.errorsRetryCommand())
}

func (a *app) errorsListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the codes in ERROR, grouped by cause",
		Example: `  sverka errors list
  sverka errors list --cause forbidden --codes > forbidden.txt`,
		Args: cobra.NoArgs,
	}
	cause := cmd.Flags().String("cause", "", "only those of this `CAUSE`")
	account := onlyAccountFlag(cmd)
	codes := cmd.Flags().Bool("codes", false, "print every code, one per line")

	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		query := usecase.ErrorQuery{Account: *account, Cause: *cause}
		if *codes {
			return a.cases().EachError(ctx, operator(), query, func(code queue.FailedCode) error {
				return a.printLine(code, "%s", code.CIS)
			})
		}
		groups, err := a.cases().ErrorGroups(ctx, operator(), query)
		if err != nil {
			return err
		}
		return accountTable(a, groups, func(g queue.ErrorGroup) string { return g.Account }, "No such codes are in ERROR.",
			"CAUSE\tCODES\tATTEMPTS\tEARLIEST\tLATEST\tRETRIED\tEXAMPLE\tDETAIL", a.describeErrors)
	})
	return cmd
}

func (a *app) describeErrors(w io.Writer, g queue.ErrorGroup) {
	attempts := fmt.Sprint(g.MinAttempts)
	retried := "daily"
	if g.MaxAttempts > g.MinAttempts {
		attempts += fmt.Sprint("-", g.MaxAttempts)
	}
	if g.Permanent {
		retried = "never"
	}
	numbers.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s\n", g.Cause, g.Codes, attempts,
		a.formatTime(g.FirstFailedAt), a.formatTime(g.LastFailedAt), retried, g.Example, printable(g.Detail))
}

func (a *app) errorsRetryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry [FILE…]",
		Short: "Put codes in ERROR back in the queue",
		Long:  "Put the codes in ERROR back in the queue with fresh attempts: all, those of one cause, or those in the files.",
		Example: `  sverka errors retry
  sverka errors retry --cause timeout
  sverka errors retry fixed.txt`,
	}
	in := a.newInput(cmd)
	cause := cmd.Flags().String("cause", "", "only those of this `CAUSE`")
	account := onlyAccountFlag(cmd)

	cmd.RunE = a.withCases(func(ctx context.Context, names []string) error {
		var only usecase.Codes
		if len(names) > 0 {
			only = in.codes("retrying", names)
		}
		result, err := a.cases().RetryErrors(ctx, operator(), usecase.ErrorQuery{Account: *account, Cause: *cause}, only)
		if err != nil {
			return err
		}
		return cmp.Or(a.printLine(result, "Put %s back in the queue.", count(result.Retried, "code")), in.findings())
	})
	return cmd
}
