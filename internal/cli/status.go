package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the backlog, the daily run's ETA, and what limits it",
		Example: `  sverka status
  watch -n 5 sverka status
  sverka status --json`,
		Args: cobra.NoArgs,
	}
	account := onlyAccountFlag(cmd)
	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		status, err := a.cases().Status(ctx, operator(), *account)
		if err != nil {
			return err
		}
		return a.print(status, func(w io.Writer) {
			s := screen{Status: status, w: w, zone: a.settings.Recheck.Timezone.Location}
			s.draw()
		})
	})
	return cmd
}
