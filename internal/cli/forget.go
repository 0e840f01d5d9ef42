package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/queue"
	"sverka/internal/usecase"
)

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "forget FILE…",
		Short:   "Stop checking codes",
		Long:    "Stop checking the codes in the files. Their history stays, and `add` brings them back.\nIt passes over the codes that are in a place.",
		Example: "  sverka forget sold-in-2025.txt",
	}
	misread := cmd.Flags().Bool("misread", false,
		"in place of files, take the codes that were stored with a crypto tail, and add their identities")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *misread {
			return cobra.NoArgs(cmd, args)
		}
		return needFiles(cmd, args)
	}
	in := a.newInput(cmd)
	cmd.RunE = a.withCases(func(ctx context.Context, names []string) error {
		if *misread {
			return a.replaceMisread(ctx)
		}
		done, err := a.cases().Forget(ctx, operator(), in.codes("forgetting", names))
		if err != nil {
			return err
		}
		if done.InStock > 0 {
			a.note("Passed over %s in stock: whatever is in a place stays on the schedule. `sverka stock remove` takes codes out.",
				count(done.InStock, "code"))
		}
		result := struct {
			Read int `json:"read"`
			usecase.ForgetResult
			Rejected int `json:"rejected"`
		}{in.read, done, in.rejected}
		err = a.printLine(result, "Read %s: %d forgotten, %d not on the schedule, %d rejected.",
			count(in.read, "line"), done.Forgotten, done.Skipped, in.rejected)
		return cmp.Or(err, in.findings())
	})
	return cmd
}

func (a *app) replaceMisread(ctx context.Context) error {
	pool, err := a.database(ctx)
	if err != nil {
		return err
	}
	forgotten, replaced, err := queue.ReplaceMisread(ctx, pool)
	if err != nil {
		return err
	}
	if forgotten > replaced {
		a.note("The identity of %s could not be told: add them again from their source.", count(forgotten-replaced, "code"))
	}
	result := struct {
		Forgotten int `json:"forgotten"`
		Replaced  int `json:"replaced"`
	}{forgotten, replaced}
	return a.printLine(result, "%s forgotten, %d replaced by the identity.", count(forgotten, "misread code"), replaced)
}
