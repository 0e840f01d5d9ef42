package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the workers, the daily schedule and the HTTP server",
		Long: `Check new codes as they come, and the known ones in a daily run. Any number of
processes may serve one database. SIGTERM or Ctrl-C lets the claimed batches finish;
a second signal exits at once.`,
		Example: `  sverka serve
  SVERKA_HTTP_LISTEN=127.0.0.1:9000 sverka --simulate serve`,
		Args: cobra.NoArgs,
		RunE: a.withSettings(func(ctx context.Context, _ []string) error { return a.service().Serve(ctx) }),
	}
}
