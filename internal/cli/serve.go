package cli

import (
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/config"
	"sverka/internal/service"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the workers, the daily schedule and the HTTP server",
		Long: `Check new codes as they come, and the known ones in a daily run. Any number of
processes may serve one database. SIGTERM or Ctrl-C lets the claimed batches finish;
a second signal exits at once. SIGHUP reloads the secrets, the rate limits and the
TLS certificate.`,
		Example: `  sverka serve
  SVERKA_HTTP_LISTEN=127.0.0.1:9000 sverka --simulate serve`,
		Args:   cobra.NoArgs,
		PreRun: func(*cobra.Command, []string) { a.reloadOnHangup() },
		RunE: a.withSettings(func(ctx context.Context, _ []string) error {
			return a.service().Serve(ctx, service.Reloads{Requests: a.hangups, Load: a.loadAgain})
		}),
	}
}

// loadAgain reads the settings for a reload, and hides their secrets too from now on.
func (a *app) loadAgain() (config.Config, error) {
	settings, err := config.Load(a.configFile, a.environ)
	if err == nil {
		a.stderr.hide(settings.Redactor())
	}
	return settings, err
}
