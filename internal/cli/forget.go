package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/queue"
)

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "forget FILE…",
		Short:   "Stop checking codes",
		Long:    "Stop checking the codes in the files. Their history stays, and `add` brings them back.",
		Example: "  sverka forget sold-in-2025.txt",
		Args:    needFiles,
	}
	in := a.newInput(cmd)
	cmd.RunE = a.withSettings(func(ctx context.Context, names []string) error {
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		forgotten := 0
		err = in.chunks(ctx, "forgetting", names, func(codes []string) error {
			n, err := queue.Forget(ctx, pool, codes)
			forgotten += n
			return err
		})
		if err != nil {
			return err
		}
		result := struct {
			Read      int `json:"read"`
			Forgotten int `json:"forgotten"`
			Skipped   int `json:"skipped"`
			Rejected  int `json:"rejected"`
		}{in.read, forgotten, in.read - forgotten - in.rejected, in.rejected}
		err = a.printLine(result, "Read %s: %d forgotten, %d not on the schedule, %d rejected.",
			count(in.read, "line"), forgotten, result.Skipped, in.rejected)
		return cmp.Or(err, in.findings())
	})
	return cmd
}
