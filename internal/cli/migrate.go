package cli

import (
	"context"

	"sverka/internal/service"

	"github.com/spf13/cobra"
)

func (a *app) migrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Bring the database's schema up to date",
		Long:  "Bring the schema up to date. Other commands do so too, unless database.migrate is false.",
		Example: `  sverka migrate
  sverka migrate --citus               on a Citus coordinator, with every sverka stopped
  sverka migrate --accept-api-host     after api.url has moved to another host`,
		Args: cobra.NoArgs,
	}
	citus := cmd.Flags().Bool("citus", false, "spread the large tables over a Citus cluster, with the data that they hold")
	moved := cmd.Flags().Bool("accept-api-host", false,
		"go on with this history although api.url names another host than before")

	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		opts := service.MigrateOptions{Citus: *citus}
		if *moved {
			opts.AcceptHostBy = currentUser()
		}
		done, err := a.service().Migrate(ctx, opts)
		if err != nil {
			return err
		}
		if done.Distributed {
			a.note("The large tables are spread over the cluster; `sverka status` shows how.")
		}
		if done.From == done.To {
			return a.printLine(done, "The schema is up to date, at version %d.", done.To)
		}
		return a.printLine(done, "Migrated the schema from version %d to %d.", done.From, done.To)
	})
	return cmd
}
