package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"sverka/internal/config"
	"sverka/internal/feed"
	"sverka/internal/index"
	"sverka/internal/postgres"
	"sverka/internal/server"
	"sverka/internal/wait"
	"sverka/internal/webhook"
	"sverka/token"
)

const (
	// Events wait this long at most for others to share their transaction with.
	indexGather  = 50 * time.Millisecond
	tidyInterval = 10 * time.Minute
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
	hooks, err := a.webhooks()
	if err != nil {
		return err
	}
	if err := a.exportStatus(ctx, s); err != nil {
		return err
	}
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
	var hub postgres.Hub
	chores := []func(context.Context){
		func(ctx context.Context) { hub.Listen(ctx, s.pool) },
		index.Keeper{Pool: s.pool, Hub: &hub, Gather: indexGather, Log: a.log, Metrics: a.metrics}.Keep,
		func(ctx context.Context) {
			for ok := true; ok; ok = wait.For(ctx, tidyInterval) {
				a.tidy(ctx, s.pool)
			}
		},
	}
	if keeper, ok := s.tokens.(*token.Keeper); ok {
		chores = append(chores, keeper.Keep)
	}
	for _, hook := range hooks {
		chores = append(chores, func(ctx context.Context) { hook.Deliver(ctx, s.pool, &hub) })
	}
	for _, chore := range chores {
		group.Go(func() error {
			chore(a.vigilantly(ctx))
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

// vigilantly is for work that must outlast a connection that goes silent.
func (a *app) vigilantly(ctx context.Context) context.Context {
	return postgres.WithStallLimit(ctx, max(2*a.settings.Dispatcher.Lease, 5*time.Second))
}

// tidy deletes what has outlived its use.
func (a *app) tidy(ctx context.Context, pool *pgxpool.Pool) {
	_, err := feed.Retention{Least: a.settings.Feed.Retention, Most: a.settings.Feed.MaxRetention}.Trim(ctx, pool)
	if err = errors.Join(err, index.Sweep(ctx, pool)); err != nil && ctx.Err() == nil {
		a.log.Warn("could not tidy up", "error", err)
	}
}

// webhooks returns none while simulating: made-up events must not reach real systems.
func (a *app) webhooks() (hooks []*webhook.Hook, err error) {
	if a.simulate {
		return nil, nil
	}
	for name, c := range a.settings.Webhooks {
		hook, err := webhook.New(webhook.Options{
			Name: name, URL: string(c.URL), Secret: string(c.Secret), Headers: c.Headers.Reveal(), CAFile: c.CAFile,
			Kinds: c.Kinds, Fields: c.Fields, Stop: c.OnRefusal == "stop", BatchSize: c.BatchSize, Timeout: c.Timeout,
			Log: a.log, Metrics: a.metrics,
		})
		if err != nil {
			return nil, &config.Error{Key: "webhooks." + name + ":", Problem: err.Error()}
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}
