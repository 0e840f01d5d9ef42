package cli

import (
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/sql"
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
	moved := cmd.Flags().Bool("accept-api-host", false, "go on with this history although api.url names another host than before")

	cmd.RunE = a.configured(func(ctx context.Context, _ []string) error {
		host := control.HostOf(a.settings.API.URL)
		if *moved && (host == "" || a.simulate) {
			return &config.Error{Key: "api.url", Problem: "must name the host to accept"}
		}
		pool, err := a.connect(ctx, creating)
		if err != nil {
			return err
		}
		migrate := sql.Migrate
		if *citus {
			migrate = sql.Distribute
		}
		done, err := migrate(ctx, pool)
		if err != nil {
			return err
		}
		if *moved {
			if err := control.BindHost(ctx, pool, host, operator()); err != nil {
				return err
			}
			a.note("The registry's host is now %s.", host)
		}
		if done.Distributed {
			a.note("The large tables are spread over the cluster; `sverka status` shows how.")
		}
		if done.From == done.To {
			return a.say(done, "The schema is up to date, at version %d.", done.To)
		}
		return a.say(done, "Migrated the schema from version %d to %d.", done.From, done.To)
	})
	return cmd
}
