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
	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		_, accounts, err := a.databaseFor(ctx, *account)
		if err != nil {
			return err
		}
		s, err := a.service().Status(ctx, accounts)
		if err != nil {
			return err
		}
		return a.print(s, func(w io.Writer) { (&screen{Status: s, w: w, zone: a.settings.Recheck.Timezone.Location}).draw() })
	})
	return cmd
}
