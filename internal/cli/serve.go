package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"sverka/internal/check"
	"sverka/internal/config"
	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/feed/webhook"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/inbox"
	"sverka/internal/server"
	"sverka/internal/wait"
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
	listener, address, err := a.listen(ctx)
	if err != nil {
		return err
	}
	if err := a.sharedSettings().Publish(ctx, s.pool); err != nil {
		listener.Close()
		return err
	}
	next := "never: recheck.schedule is empty"
	if recheck := a.settings.Recheck; recheck.Schedule.Schedule != nil {
		next = a.clock(recheck.Schedule.Next(time.Now().In(recheck.Timezone.Location)))
	}
	a.log.Info("serving", "address", address, "version", version(), "next_daily_run", next)

	stopped := ctx
	defer context.AfterFunc(ctx, func() { a.log.Info("stopping; a second signal exits at once") })()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.dispatcher.Serve(ctx) })
	var hub postgres.Hub
	checker := a.checker(s.pool, &hub)
	handler := server.New(ctx, server.Options{
		Pool: s.pool, Hub: &hub, Checks: checker, Status: a.statusOptions(), Sample: a.sample,
		MaxBacklog: a.settings.HTTP.MaxBacklog, MaxWaiting: a.settings.HTTP.MaxWaiting,
		Version: version(), Metrics: a.metrics, Log: a.log,
	})
	group.Go(func() error { return server.Serve(ctx, listener, handler, a.log) })
	chores := []func(context.Context){
		func(ctx context.Context) { hub.Listen(ctx, s.pool) },
		func(ctx context.Context) { checker.Run(ctx, "") },
		a.inbox(s.pool).Run,
		index.Updater{Pool: s.pool, Hub: &hub, BatchDelay: indexGather, Log: a.log, Metrics: a.metrics}.Run,
		func(ctx context.Context) {
			for ok := true; ok; ok = wait.For(ctx, tidyInterval) {
				a.deleteExpired(ctx, s.pool)
			}
		},
	}
	if keeper, ok := s.tokens.(*token.Keeper); ok {
		chores = append(chores, keeper.Keep)
	}
	for _, hook := range hooks {
		chores = append(chores, func(ctx context.Context) { hook.Run(ctx, s.pool, &hub) })
	}
	runChores(a.withStatementTimeout(ctx), group, chores...)
	if err := group.Wait(); err != nil && stopped.Err() == nil {
		return err
	} else if err != nil {
		a.log.Warn("stopped with work left", "error", err)
	}
	a.log.Info("stopped")
	return nil
}

// listen returns the listener for http.listen, and its URL.
func (a *app) listen(ctx context.Context) (net.Listener, string, error) {
	c := a.settings.HTTP
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return nil, "", fmt.Errorf("%w: choose another http.listen", err)
	} else if c.TLSCertFile == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	certificate, err := tls.LoadX509KeyPair(c.TLSCertFile, cmp.Or(c.TLSKeyFile, c.TLSCertFile))
	if err != nil {
		listener.Close()
		return nil, "", &config.Error{Key: "http.tls_cert_file", Problem: fmt.Sprintf("and http.tls_key_file must hold a certificate and its key in PEM (%v)", err)}
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), "https://" + listener.Addr().String(), nil
}

// runChores adds to a group the work that ends only with its context.
func runChores(ctx context.Context, group *errgroup.Group, chores ...func(context.Context)) {
	for _, chore := range chores {
		group.Go(func() error {
			chore(ctx)
			return nil
		})
	}
}

func (a *app) inbox(pool *pgxpool.Pool) inbox.Inbox {
	return inbox.Inbox{Pool: pool, Metrics: queue.NewMetrics(a.metrics, "inbox"), Log: a.log}
}

// withStatementTimeout is for work that must outlast a connection that goes silent.
func (a *app) withStatementTimeout(ctx context.Context) context.Context {
	return postgres.WithStatementTimeout(ctx, max(2*a.settings.Dispatcher.Lease, 5*time.Second))
}

// deleteExpired deletes what has outlived its use.
func (a *app) deleteExpired(ctx context.Context, pool *pgxpool.Pool) {
	_, err := feed.Retention{Min: a.settings.Feed.Retention, Max: a.settings.Feed.MaxRetention}.Trim(ctx, pool)
	if err = errors.Join(err, index.DeleteDeadEntries(ctx, pool), check.DeleteExpired(ctx, pool, a.settings.Check.Retention)); err != nil && ctx.Err() == nil {
		a.log.Warn("could not tidy up", "error", err)
	}
}

// webhooks returns none while simulating: made-up events must not reach real systems.
func (a *app) webhooks() (hooks []*webhook.Sender, err error) {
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
