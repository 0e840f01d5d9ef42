package cli

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"sverka/internal/postgres"
	"sverka/internal/server"
	"sverka/token"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the workers, the daily schedule and the HTTP server",
		Long: `Check new codes as they come, and the known ones in a daily run. Any number of
processes may serve one database. SIGTERM or Ctrl-C lets the batches in hand finish;
a second signal exits at once.`,
		Example: `  sverka serve
  SVERKA_HTTP_LISTEN=127.0.0.1:9000 sverka --simulate serve`,
		Args: cobra.NoArgs,
		RunE: a.configured(func(ctx context.Context, _ []string) error {
			s, err := a.service(ctx)
			if err != nil {
				return err
			}
			return a.serve(ctx, s)
		}),
	}
}

func (a *app) serve(ctx context.Context, s *service) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", a.settings.HTTP.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another http.listen", err)
	}
	next := "never: recheck.schedule is empty"
	if recheck := a.settings.Recheck; recheck.Schedule.Schedule != nil {
		next = a.clock(recheck.Schedule.Next(time.Now().In(recheck.Timezone.Location)))
	}
	a.log.Info("serving", "address", "http://"+listener.Addr().String(), "version", version(), "next_daily_run", next)

	stopped := ctx
	defer context.AfterFunc(ctx, func() { a.log.Info("stopping; a second signal exits at once") })()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.dispatcher.Serve(ctx) })
	group.Go(func() error { return server.Serve(ctx, listener, server.New(s.pool)) })
	if keeper, ok := s.tokens.(*token.Keeper); ok {
		group.Go(func() error {
			keeper.Keep(postgres.WithStallLimit(ctx, a.settings.Dispatcher.Lease))
			return nil
		})
	}
	if err := group.Wait(); err != nil && stopped.Err() == nil {
		return err
	} else if err != nil {
		a.log.Warn("stopped with work left", "error", err)
	}
	a.log.Info("stopped")
	return nil
}
